import { sensitivity } from '../../gates/scope/kinds.ts';
import { privateFiles } from '../../git/files/private-files.ts';
import { type Repo, treeOf } from '../../git/repo.ts';
import type { Contents } from '../../workspace/workspace.ts';
import type { Run } from '../run.ts';

export function isEnvFile(path: string): boolean {
  return sensitivity(path) === 'an env file';
}

/** The uncommitted changes that never go to a worker: those to env files, and the edits that the user hides from git. */
export async function withheldPaths({ tree, state }: Pick<Run, 'tree' | 'state'>, files: Contents): Promise<string[]> {
  const repo = tree.repo as Repo;
  const changed = (await tree.changes(await treeOf(repo, files.head), files.tree)).map(({ path }) => path);
  const hidden = changed.length > 0 ? await privateFiles(repo) : [];
  const withheld = new Set(changed.filter((path) => isEnvFile(path) || hidden.includes(path)));
  // A file that is as a job wrote it is part of the project.
  const landings = [
    ...state.landings.map(({ change }) => change),
    ...[...state.jobs.values()].map(({ landing }) => landing),
  ];
  for (const landing of landings.reverse()) {
    if (!landing || withheld.size === 0) continue;
    const [written, since] = await Promise.all([
      tree.changes(landing.before, landing.after),
      tree.changes(landing.after, files.tree),
      // The trees of an old landing may have been pruned.
    ]).catch(() => [[], []]);
    for (const { path, before } of written)
      if (!before && !since.some((one) => one.path === path)) withheld.delete(path);
  }
  return [...withheld];
}
