import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { UserError } from '../system/errors.ts';
import { onDisk, readIfExists, writeAtomic } from '../system/files.ts';

const PAGE_START = /^\s*(?:<(?:!--|\?xml)[^>]*>\s*)*<(?:!doctype html|html)\b/i;

/** Where a command writes its output. */
export interface Output {
  /** A file's name, or `-` for stdout. */
  name: string;
  /** The flag that names it, and what it is, for the messages. */
  flag: string;
  what: string;
  /** Why the regular file at `path`, which holds `old`, must not be replaced. */
  refusal(old: Buffer, path: string): string | undefined;
}

let held: object | undefined;

/** Prints `content`, or writes it to a file and returns that file's path. */
export function writeOutput(content: Buffer, { name, flag, what, refusal }: Output): string | null {
  if (name === '')
    throw new UserError('usage', { message: `${flag} needs a file name.`, hint: 'Name a file, or - to print.' });
  if (name === '-') {
    process.stdout.write(content);
    return null;
  }
  const file = resolve(name);
  const verb = `write ${what}`;
  const refuse = (why: string): never => {
    const hint = `Name another file with ${flag}, or print with ${flag} -.`;
    throw new UserError('usage', { file, message: `Cannot ${verb}. ${why}`, hint });
  };
  const hint = `Check that the folder is writable and the disk has room, or name another file with ${flag}.`;
  const disk = <T>(act: () => T): T => onDisk(file, { verb, hint }, act);

  const existing = disk(() => statSync(file, { throwIfNoEntry: false }));
  if (existing && !existing.isFile()) refuse('This is not a regular file.');
  const old = existing && disk(() => readIfExists(file));
  const why = old && refusal(old, file);
  if (why) refuse(why);
  if (!old?.equals(content)) disk(() => writeAtomic(file, content));
  return file;
}

/** A page replaces only a page, or an empty file such as `mktemp` makes. */
export function unlessPage(old: Buffer): string | undefined {
  const isFree = old.length === 0 || PAGE_START.test(old.toString('utf8', 0, 4096));
  return isFree ? undefined : 'This file exists, and is not HTML.';
}

/** Prints a run's JSON object. In a worktree run it is held until `releaseJson`, since a merge may add fields. */
export function printRunJson(json: object, flags: object): void {
  if ('worktree' in flags && flags.worktree) held = json;
  else process.stdout.write(`${JSON.stringify(json)}\n`);
}

/** Prints the held object, if any, with these fields added. */
export function releaseJson(fields: object = {}): void {
  if (held) process.stdout.write(`${JSON.stringify({ ...held, ...fields })}\n`);
  held = undefined;
}
