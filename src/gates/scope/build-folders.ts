import { buildFolders } from '../../git/snapshots/ignore.ts';
import { changedAt, filesAmong } from '../../git/snapshots/left-out.ts';
import { listFiles } from '../../git/snapshots/objects.ts';
import type { Snapshot } from '../../git/snapshots/work-tree.ts';
import type { GateInput } from '../gate.ts';
import type { Ownership } from '../ownership.ts';
import { builtFrom } from './kinds.ts';

/**
 * The files that were written in a workspace's build folders since the base, that git does not ignore, and that do not
 * look like a build's output. Unless the checks write them again, they are work.
 */
export async function writtenInBuildFolders(
  input: GateInput,
  { before, ownership }: { before: Snapshot; ownership: Ownership },
): Promise<string[]> {
  const { root, repo, buildOutput = [] } = input.tree;
  if (!input.isIsolated || !repo || buildOutput.length === 0) return [];
  const { takenAt = 0 } = input.base();
  const folders = buildFolders(root, buildOutput);
  const entries = folders.map((folder) => `${folder}/`);
  const outsideToolFolders = new Set(filesAmong(root, entries, folders));
  const isBuilt = builtFrom(root, await listFiles(repo, before.tree));
  return buildOutput.filter(
    (path) =>
      ownership.writers(path).length > 0 ||
      (outsideToolFolders.has(path) && changedAt(root, path) >= takenAt && !isBuilt(path)),
  );
}
