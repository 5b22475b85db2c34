import { mkdirSync, readFileSync } from 'node:fs';
import { dirname, isAbsolute, relative, sep } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { errorCode } from './errors.ts';

/** Replaces a file in one step, keeping its mode and owner and following a symlink. */
export function writeAtomic(path: string, data: string | Buffer): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileAtomic.sync(path, data);
}

/** The file's bytes, or null where there is no such file. */
export function readIfExists(path: string): Buffer | null {
  try {
    return readFileSync(path);
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'EISDIR'].includes(errorCode(error) ?? '')) return null;
    throw error;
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
