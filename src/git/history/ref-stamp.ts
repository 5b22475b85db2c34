import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Repo } from '../repo.ts';

const COMMIT = /^[0-9a-f]{40,64}\n$/;

/**
 * A text that changes whenever HEAD, its branch or a remote-tracking ref does, read without starting git.
 * Null where the files do not tell: a detached HEAD, a branch with no file of its own, or a reftable.
 */
export function refStamp({ gitDir, commonDir }: Repo): string | null {
  try {
    const branch = /^ref: (refs\/heads\/.+)\n$/.exec(readFileSync(join(gitDir, 'HEAD'), 'utf8'))?.[1];
    const commit = branch && readFileSync(join(commonDir, branch), 'utf8');
    if (!commit || !COMMIT.test(commit)) return null;
    const remotes = join(commonDir, 'refs', 'remotes');
    const loose = statSync(remotes, { throwIfNoEntry: false }) ? looseRefs(remotes) : [];
    if (!loose.every(([, value]) => COMMIT.test(value) || value.startsWith('ref: refs/remotes/'))) return null;
    // Git replaces this file as a whole, and it may be large.
    const packed = statSync(join(commonDir, 'packed-refs'), { bigint: true, throwIfNoEntry: false });
    return [branch, commit, packed?.ino, packed?.size, packed?.mtimeNs, packed?.ctimeNs, ...loose].join('\0');
  } catch {
    return null;
  }
}

function looseRefs(folder: string): [path: string, value: string][] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry): [string, string][] => {
    const path = join(folder, entry.name);
    return entry.isDirectory() ? looseRefs(path) : [[path, readFileSync(path, 'utf8')]];
  });
}
