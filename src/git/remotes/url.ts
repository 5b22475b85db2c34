import { resolve } from 'node:path';
import { realOrSame } from '../../project/folders.ts';

const WITH_HOST = /^(?:[a-z+]+:\/\/(?:[^/]*@)?([^/:]+)(?::\d*)?\/|(?:[^/@]+@)?([^/:]+):(?!\/\/))(.*)$/i;

/** The same text for every way to write one repository's address: over SSH or HTTPS, with or without `.git`. */
export function repositoryName(url: string): string {
  const [, urlHost, sshHost, path = ''] = WITH_HOST.exec(url) ?? [];
  const host = urlHost ?? sshHost;
  const name = host ? `${host.toLowerCase()}/${path.replace(/^\//, '')}` : absoluteUrl(url.replace(/^file:\/\//, ''));
  return name.replace(/\/+$/, '').replace(/\/?\.git$/, '');
}

/** An address that means the same in any folder. */
export function absoluteUrl(url: string): string {
  return /^[^/]+:/.test(url) ? url : realOrSame(resolve(url));
}

/** An HTTP address may carry a token in place of the user's name too. */
export function withoutPassword(url: string): string {
  return url.replace(/^(https?:\/\/)[^/]*@/i, '$1').replace(/^([a-z+]+:\/\/[^/:]*):[^/]*@/i, '$1@');
}

/** A command's arguments as they may be stored and shown. */
export function withoutRepoPassword(args: string[]): string[] {
  return args.map((arg, at) =>
    args[at - 1] === '--repo' ? withoutPassword(arg) : arg.replace(/(?<=^--repo=).*/, withoutPassword),
  );
}
