import type { Repo } from '../git/repo.ts';
import { readTexts } from '../git/snapshots/objects.ts';
import type { Change, TreeEntry } from '../git/snapshots/work-tree.ts';
import type { FileChange } from './integrity/flag.ts';

/**
 * The old and new text of each changed file. A version that is binary, huge or a link counts as absent,
 * so a test file that was made unreadable counts as deleted.
 */
export async function changedTexts(repo: Repo, changes: Change[]): Promise<FileChange[]> {
  const idOf = (entry: TreeEntry | null): string[] => (entry?.mode.startsWith('100') ? [entry.id] : []);
  const ids = [...new Set(changes.flatMap(({ before, after }) => [...idOf(before), ...idOf(after)]))];
  const read = await readTexts(repo, ids);
  const texts = new Map(ids.map((id, at) => [id, read[at]]));
  const textOf = (entry: TreeEntry | null): string | null => texts.get(idOf(entry)[0] ?? '') ?? null;
  return changes
    .map(({ path, before, after }) => ({ path, before: textOf(before), after: textOf(after) }))
    .filter(({ before, after }) => before !== after);
}
