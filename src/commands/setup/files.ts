import { lstatSync, readFileSync } from 'node:fs';
import { errorCode, UserError } from '../../system/errors.ts';
import { writeAtomic } from '../../system/files.ts';
import { packagePath } from '../../system/package.ts';

export interface CreatedFile {
  path: string;
  /** `current` is what would have been written; `kept` is the user's own. */
  outcome: 'written' | 'updated' | 'current' | 'kept';
}

/** Writes a file unless the path exists, even as a dangling link. */
export function createFile(path: string, text: string): CreatedFile {
  try {
    if (lstatSync(path, { throwIfNoEntry: false })) return { path, outcome: 'kept' };
    writeAtomic(path, text);
    return { path, outcome: 'written' };
  } catch (cause) {
    if (!['ENOTDIR', 'EEXIST'].includes(errorCode(cause) ?? '')) throw cause;
    const hint = 'Move that file away, then run this again.';
    const message = 'Part of this path is a file, where a folder is needed.';
    throw new UserError('usage', { file: path, message, hint }, { cause });
  }
}

/** A file of the package's `skills/` folder, whole. */
export function shipped(...name: string[]): string {
  return readFileSync(packagePath('skills', ...name), 'utf8').replaceAll('\r\n', '\n');
}
