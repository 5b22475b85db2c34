import { isEnvFile } from '../../gates/scope/kinds.ts';
import { privateFiles } from '../../git/files/private-files.ts';
import { type Repo, treeOf } from '../../git/repo.ts';
import type { Change } from '../../git/snapshots/work-tree.ts';
import type { Contents } from '../../workspace/workspace.ts';
import type { Run } from '../run.ts';

type Checkout = Pick<Run, 'tree' | 'state'>;

/** The uncommitted changes that never go to a worker: those to env files, and the edits that the user hides from git. */
export async function withheldPaths(checkout: Checkout, files: Contents): Promise<string[]> {
  const repo = checkout.tree.repo as Repo;
  const changes = await checkout.tree.changes(await treeOf(repo, files.head), files.tree);
  const hidden = changes.length > 0 ? await privateFiles(repo) : [];
  return madeByUser(
    checkout,
    changes.filter(({ path }) => isEnvFile(path) || hidden.includes(path)),
  );
}

/** The paths of the changes that landed jobs do not account for. What jobs alone have written is part of the project. */
export async function madeByUser({ tree, state }: Checkout, changes: Change[]): Promise<string[]> {
  if (changes.length === 0) return [];
  const landings = [
    ...state.landings.map(({ change }) => change),
    ...[...state.jobs.values()].map(({ landing }) => landing),
  ];
  const written: Change[] = [];
  // The trees of an old landing may have been pruned.
  for (const one of landings) if (one) written.push(...(await tree.changes(one.before, one.after).catch(() => [])));
  const isFromJobs = ({ path, before, after }: Change): boolean => {
    const versions = [before?.id];
    for (const step of written)
      if (step.path === path && (!step.before || versions.includes(step.before.id))) versions.push(step.after?.id);
    return versions.includes(after?.id, 1);
  };
  return changes.filter((change) => !isFromJobs(change)).map(({ path }) => path);
}
