import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Repo } from '../repo.ts';
import { directBytes, directGit } from '../run/direct.ts';
import { listChanges, overlayTree } from '../snapshots/diff.ts';
import { readObjects } from '../snapshots/objects.ts';
import type { Change, TreeEntry } from '../snapshots/work-tree.ts';
import type { Files } from './restore.ts';
import { revertLines } from './revert-lines.ts';

export interface Reversal {
  tree: string;
  /** Each path of the change, as `tree` has it. */
  files: Files;
  /** The paths where later edits collide. If there are any, `tree` is of no use. */
  conflicts: string[];
}

/**
 * The tree `onto` with what changed between `from` and `to` reverted, except at the `skipped` paths.
 * In the `lists`, each line stands for itself, so changes to neighbouring lines do not collide.
 */
export async function reverseChanges(
  repo: Repo,
  dir: string,
  onto: string,
  [from, to]: [string, string],
  skipped: string[] = [],
  lists: string[] = [],
): Promise<Reversal> {
  const later = new Map((await listChanges(repo, to, onto)).map(({ path, after }) => [path, after]));
  const files: Files = new Map();
  const conflicts: string[] = [];
  const changes: Change[] = [];
  for (const change of await listChanges(repo, from, to)) {
    if (skipped.includes(change.path)) continue;
    const now = later.has(change.path) ? (later.get(change.path) ?? null) : change.after;
    let entry = await withoutChange(repo, change, now, dir);
    if (entry === undefined && now && lists.includes(change.path)) entry = await withoutLines(repo, change, now, dir);
    if (entry === undefined) conflicts.push(change.path);
    else {
      files.set(change.path, entry);
      changes.push({ ...change, before: now, after: entry });
    }
  }
  const tree = await overlayTree(repo, join(dir, 'reversed'), onto, changes);
  // Restoring a file would remove a newer folder of the same name, or the reverse. Both are conflicts.
  for (const { path } of await listChanges(repo, onto, tree)) if (!files.has(path)) conflicts.push(path);
  return { tree, files, conflicts };
}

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
  if (!(await directBytes(repo.root, ['merge-file', '-q', ...files]).catch(() => null))) return undefined;
  const id = await directGit(repo.root, ['hash-object', '-w', '--no-filters', files[0] as string]);
  return { id, mode: now.mode === after.mode ? before.mode : now.mode };
}

async function withoutLines(repo: Repo, change: Change, now: TreeEntry, dir: string): Promise<TreeEntry | undefined> {
  if (!change.after) return undefined;
  const ids = [now.id, change.after.id, ...(change.before ? [change.before.id] : [])];
  // Latin-1 keeps every byte, whatever the encoding.
  const [current = '', after = '', before = ''] = (await readObjects(repo, ids)).map((object) =>
    object?.content.toString('latin1'),
  );
  const text = revertLines(before, after, current);
  if (text === undefined) return undefined;
  const file = join(dir, 'now');
  writeFileSync(file, text, 'latin1');
  return { id: await directGit(repo.root, ['hash-object', '-w', '--no-filters', file]), mode: now.mode };
}
