import * as fs from 'node:fs';
import { closeSync, openSync, readSync } from 'node:fs';
import { dirname, isAbsolute, relative, sep } from 'node:path';
import { errorCode, errorMessage, UserError } from './errors.ts';
import { shellQuote } from './text.ts';

/** Ends the name of a file that is still being written. The name is fixed, so the next write clears up after a kill. */
export const DRAFT_SUFFIX = '.phase-run-draft';

/**
 * Replaces a file in one step, keeping its mode and owner and following a symlink.
 * (write-file-atomic ignores a short write, so on a full disk it would put half a plan in place.)
 */
export function writeAtomic(path: string, data: string | Buffer): void {
  const old = fs.statSync(path, { throwIfNoEntry: false });
  const target = old ? fs.realpathSync(path) : path;
  const draft = target + DRAFT_SUFFIX;
  fs.mkdirSync(dirname(target), { recursive: true });
  try {
    fs.rmSync(draft, { force: true });
    fs.writeFileSync(draft, data, { flag: 'wx', flush: true });
    if (old && process.getuid?.() === 0) fs.chownSync(draft, old.uid, old.gid);
    if (old) fs.chmodSync(draft, old.mode);
    fs.renameSync(draft, target);
  } catch (error) {
    fs.rmSync(draft, { force: true });
    throw error;
  }
}

/** The file's bytes, or null where there is no such file. */
export function readIfExists(path: string): Buffer | null {
  try {
    return fs.readFileSync(path);
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'EISDIR'].includes(errorCode(error) ?? '')) return null;
    throw error;
  }
}

/** Runs `act` on a file, and makes any failure a disk error that reads "Cannot <verb>: <cause>." */
export function onDisk<T>(file: string, { verb, hint }: { verb: string; hint: string }, act: () => T): T {
  try {
    return act();
  } catch (cause) {
    throw new UserError('disk', { file, message: `Cannot ${verb}: ${errorMessage(cause)}.`, hint }, { cause });
  }
}

/** `path` relative to `from`, with forward slashes as git writes them. */
export function relativePath(from: string, path: string): string {
  return relative(from, path).split(sep).join('/');
}

export function isInside(folder: string, path: string): boolean {
  const rest = relativePath(folder, path);
  return rest !== '..' && !rest.startsWith('../') && !isAbsolute(rest);
}

/** A path as one word of a command. */
export function typedPath(path: string, cwd = process.cwd()): string {
  return shellQuote(pathArgument(path, cwd));
}

/** A path relative to `cwd` that cannot be taken for a flag. */
export function pathArgument(path: string, cwd: string): string {
  return (relativePath(cwd, path) || '.').replace(/^-/, './-');
}

/** Up to `length` bytes of a file. None when it cannot be read. */
export function readPart(path: string, from: number, length: number): Buffer {
  let fd: number | undefined;
  try {
    fd = openSync(path, 'r');
    const buffer = Buffer.allocUnsafe(length);
    return buffer.subarray(0, readSync(fd, buffer, 0, length, from));
  } catch {
    return Buffer.alloc(0);
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}
