import type { Change } from '../../git/snapshots/work-tree.ts';

/**
 * The files that checks left behind, given what they changed and what the work had changed before them:
 * new files, and ones that an earlier check left. Source that a check rewrites is not among them.
 */
export function leftoversOf(byChecks: Change[], byWork: Change[], known: ReadonlySet<string>): string[] {
  const worked = new Set(byWork.map((change) => change.path));
  return byChecks
    .filter(({ path, status }) => known.has(path) || (status === 'added' && !worked.has(path)))
    .map((change) => change.path);
}
