import { createReadStream, createWriteStream, existsSync, renameSync } from 'node:fs';
import { dirname } from 'node:path';
import { orElse } from './errors.ts';

const MASK = '[masked]';
const SHORTEST = 8;

const SECRET_NAME =
  /(?:TOKEN|SECRETS?|PASSWORD|PASSWD|PASSPHRASE|CREDENTIALS?|(?:API|ACCESS|SECRET|PRIVATE)KEY|(?:^|_)(?:KEYS?|PASS|AUTH|AUTHORIZATION|PAT|JWT|COOKIE|DSN)|_PWD)\d*(?:_|$)/;
/** These describe a secret, or are meant to be seen. */
const HARMLESS_NAME =
  /_(?:FILE|PATH|DIR|SOCK|URL|URI|ENDPOINT|HOST|DOMAIN|NAME|USER|USERNAME|EMAIL|TYPE|METHOD|MODE|PROVIDER|PREFIX|TTL|MS|LIMIT)$|PUBLIC_KEY|^GIT_CONFIG_KEY_/;
/** Masking these would blot out ordinary words. */
const TRIVIAL_VALUE =
  /^(?:password|postgres|changeme|disabled|required|optional|undefined|localhost|development|production|placeholder|(.)\1*)$/i;

type Environment = Record<string, string | undefined>;

let current: string[] | undefined;

/** Replaces the values of secret-looking environment variables. */
export function mask(text: string): string {
  if (!current) {
    // Reading the environment costs far more than masking a line, so a burst of calls shares one reading.
    current = secretValues(process.env);
    queueMicrotask(() => {
      current = undefined;
    });
  }
  return maskUpTo(text, current, text.length).masked;
}

/** The start of a text. It is masked before it is cut, or half a secret would get through. */
export function clipped(text: string, length: number): string {
  return text.length <= length ? text : mask(text.slice(0, length + 4096)).slice(0, length);
}

/** Masks bytes as they come, holding back only what may be the start of a secret. */
export function maskStream(secrets: string[]): { push(chunk: Buffer): Buffer; flush(): Buffer } {
  // Latin-1 is one character for each byte, so output that is not UTF-8 passes unchanged.
  const needles = secrets.map((secret) => Buffer.from(secret).toString('latin1'));
  let held = '';
  function release(text: string, limit: number): Buffer {
    const { masked, used } = maskUpTo(text, needles, limit);
    held = text.slice(used);
    return Buffer.from(masked, 'latin1');
  }
  return {
    push(chunk) {
      if (needles.length === 0) return chunk;
      const text = held + chunk.toString('latin1');
      return release(text, Math.min(...needles.map((needle) => unfinishedAt(text, needle))));
    },
    flush: () => release(held, held.length),
  };
}

/** Masks a file of any size in place. */
export async function maskFile(path: string): Promise<void> {
  const secrets = secretValues(process.env);
  if (secrets.length === 0) return;
  const masker = maskStream(secrets);
  async function* masked(chunks: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
    for await (const chunk of chunks) yield masker.push(chunk);
    yield masker.flush();
  }
  // Loaded here, since `--help` needs this file and no streams.
  const { pipeline } = await import('node:stream/promises');
  await pipeline(createReadStream(path), masked, createWriteStream(`${path}.masked`));
  renameSync(`${path}.masked`, path);
}

/** Every secret in these environments, in each form that it is likely to be printed in. */
export function secretValues(...environments: Environment[]): string[] {
  const secrets = environments.flatMap(Object.entries).flatMap(([name, value]) => secretsOf(name, value?.trim() ?? ''));
  const escaped = (text: string): string => JSON.stringify(text).slice(1, -1);
  return [...new Set(secrets.flatMap((secret) => [secret, escaped(secret), escaped(escaped(secret))]))];
}

function secretsOf(name: string, value: string): string[] {
  if (value.length < SHORTEST) return [];
  const found: string[] = [];
  const upper = name.toUpperCase().replaceAll('-', '_');
  const isWebhook = upper.includes('WEBHOOK') && value.startsWith('https://');
  if (isWebhook || (SECRET_NAME.test(upper) && !HARMLESS_NAME.test(upper) && !isPath(value))) {
    // A key of several lines is often printed with an indent or other line endings.
    const lines = value.split('\n').map((line) => line.trim());
    found.push(value, ...lines.filter((line) => line.length >= 20 && !line.startsWith('-----')));
  }
  const [, user, password] = /:\/\/([^\s:/@]*):([^\s/]+)@/.exec(value) ?? [];
  if (password) found.push(...(isWorthMasking(password) ? [password, decoded(password)] : [`${user}:${password}`]));
  return found.filter(isWorthMasking);
}

function isWorthMasking(value: string): boolean {
  return value.length >= SHORTEST && !TRIVIAL_VALUE.test(value);
}

/** A base64 key may begin with a slash too, but its folder does not exist. */
function isPath(value: string): boolean {
  if (/^(?:~|\.{1,2})\/|^[A-Za-z]:\\/.test(value)) return true;
  if (!value.startsWith('/')) return false;
  return (
    /^[\w./-]+\.\w{1,5}$/.test(value) || existsSync(value) || (dirname(value) !== '/' && existsSync(dirname(value)))
  );
}

function decoded(text: string): string {
  return orElse(() => decodeURIComponent(text), text);
}

/** Masks the secrets that start before `limit`, and says how much of the text that used. */
function maskUpTo(text: string, needles: string[], limit: number): { masked: string; used: number } {
  const spans: [number, number][] = [];
  for (const needle of needles) {
    for (let at = text.indexOf(needle); at !== -1 && at < limit; at = text.indexOf(needle, at + needle.length)) {
      spans.push([at, at + needle.length]);
    }
  }
  let masked = '';
  let used = 0;
  for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
    if (start >= used) masked += text.slice(used, start) + MASK;
    used = Math.max(used, end);
  }
  return { masked: masked + text.slice(used, limit), used: Math.max(used, limit) };
}

/** Where the text ends in the first part of the needle, else the text's length. */
function unfinishedAt(text: string, needle: string): number {
  const first = needle.charAt(0);
  let at = text.indexOf(first, text.length - needle.length + 1);
  while (at !== -1 && !needle.startsWith(text.slice(at))) at = text.indexOf(first, at + 1);
  return at === -1 ? text.length : at;
}
