import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Repo } from '../repo.ts';
import { directBytes, directGit } from '../run/direct.ts';
import type { TreeEntry } from '../snapshots/work-tree.ts';

// A working file and its blob differ by the filters and line endings that git applies at that path.

/** Stores these bytes as `git add` would at `path`. `dir` is for a scratch file. */
export async function storeFile(repo: Repo, path: string, bytes: Buffer, dir: string): Promise<TreeEntry> {
  const file = join(dir, 'content');
  writeFileSync(file, bytes);
  return { mode: '100644', id: await directGit(repo.root, ['hash-object', '-w', `--path=${path}`, '--', file]) };
}

/** The bytes that a checkout of this entry would write at `path`. */
export function fileBytes(repo: Repo, path: string, { id }: TreeEntry): Promise<Buffer> {
  return directBytes(repo.root, ['cat-file', '--filters', `--path=${path}`, id]);
}
