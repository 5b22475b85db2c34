import { join } from 'node:path';
import { HARNESS_DOC } from '../../gates/scope/kinds.ts';
import type { Repo } from '../../git/repo.ts';
import { overlayTree } from '../../git/snapshots/diff.ts';
import type { MergedTree } from '../../git/snapshots/merge-trees.ts';
import { readObjects, storeFile } from '../../git/snapshots/objects.ts';
import type { Run } from '../run.ts';

/** A conflict, with the common ancestor's lines if the user's `merge.conflictStyle` shows them. */
const CONFLICT = /^<{7} .*\r?\n([\s\S]*?)(?:^\|{7}.*\r?\n[\s\S]*?)?^={7}\r?\n([\s\S]*?)^>{7} .*\r?\n/gm;

/** Testers that run at once all add to one file of notes. Where they conflict, the lines of both are kept. */
export async function withBothHarnessNotes(run: Run, merged: MergedTree): Promise<MergedTree> {
  const repo = run.tree.repo as Repo;
  const path = merged.conflicts.find((name) => `/${name}`.endsWith(`/${HARNESS_DOC}`));
  const [file] = path ? await readObjects(repo, [`${merged.tree}:${path}`]) : [];
  if (!path || !file) return merged;
  const scratch = run.store.folder('scratch', run.id, 'harness-notes');
  const after = await storeFile(repo, path, Buffer.from(file.content.toString().replace(CONFLICT, '$1$2')), scratch);
  const tree = await overlayTree(repo, join(scratch, 'index'), merged.tree, [{ path, after }]);
  return { tree, conflicts: merged.conflicts.filter((name) => name !== path) };
}
