import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { errorMessage } from '../system/errors.ts';
import { readHead } from './head.ts';
import { readObjects } from './objects.ts';
import { porcelain } from './porcelain.ts';
import type { Repo } from './repo.ts';
import { gitBytes, gitLine } from './run.ts';
import type { Change, TreeEntry } from './work-tree.ts';

/** The file as it is `now`, with an earlier change taken out. Undefined if the two collide. `dir` is for scratch files. */
export async function withoutChange(
  repo: Repo,
  { before, after }: Change,
  now: TreeEntry | null,
  dir: string,
): Promise<TreeEntry | null | undefined> {
  if (now?.id === after?.id || now?.id === before?.id) return before;
  if (!before || !after || !now || [before, after, now].some(({ mode }) => !mode.startsWith('100'))) return undefined;
  const files = ['now', 'after', 'before'].map((name) => join(dir, name));
  const objects = await readObjects(repo, [now.id, after.id, before.id]);
  for (const [at, file] of files.entries()) writeFileSync(file, objects[at]?.content ?? '');
  // merge-file exits with the number of conflicts, and refuses binary files.
  if (!(await gitBytes(repo.root, ['merge-file', '-q', ...files]).catch(() => null))) return undefined;
  const id = await gitLine(repo.root, ['hash-object', '-w', '--no-filters', files[0] as string]);
  return { id, mode: now.mode === after.mode ? before.mode : now.mode };
}

/** Reverts the commits after `from` up to `to`, all or none. Returns git's words if it cannot. */
export async function revertRange(repo: Repo, from: string, to: string): Promise<string | null> {
  const git = porcelain(repo.root);
  const { head } = await readHead(repo);
  try {
    await git.raw(['revert', '--no-edit', `${from}..${to}`]);
    return null;
  } catch (error) {
    const now = await readHead(repo);
    // With nothing begun, only the sequencer's to-do list is left to drop.
    await git.raw(['revert', now.operation || now.head !== head ? '--abort' : '--quit']);
    return errorMessage(error);
  }
}
