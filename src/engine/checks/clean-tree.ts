import { hasIdentity } from '../../git/commits/refusal.ts';
import { dirtyPaths } from '../../git/files/queries.ts';
import { readHead } from '../../git/history/head.ts';
import type { Repo } from '../../git/repo.ts';
import { fileSizes } from '../../git/snapshots/objects.ts';
import { UserError } from '../../system/errors.ts';
import { relativePath } from '../../system/files.ts';
import { shellQuote } from '../../system/text.ts';
import type { Run } from '../run.ts';

// What a run that commits or parks needs of the repository.

/** The uncommitted paths, except the run's own records and the files that checks leave behind. */
export async function uncommitted({
  tree,
  state,
  records,
}: Pick<Run, 'state'> & Partial<Pick<Run, 'records'>> & { tree: { repo: Repo | null } }): Promise<string[]> {
  return tree.repo
    ? (await dirtyPaths(tree.repo)).filter((path) => !state.leftovers.has(path) && !records?.has(path))
    : [];
}

/** Once a file that a check left behind has been committed, it counts as source. */
export async function forgetCommittedLeftovers({ tree, state }: Run): Promise<void> {
  const paths = [...state.leftovers];
  const inHead = paths.map((path) => `HEAD:${path}`);
  const sizes = tree.repo ? await fileSizes(tree.repo, inHead) : [];
  for (const [at, size] of sizes.entries()) if (size !== null) state.leftovers.delete(paths[at] as string);
}

/** Throws unless commits can be made here: on a branch, with a git identity, and no merge under way. */
export async function requireCommittable(repo: Repo | null): Promise<void> {
  const refuse = (message: string, hint: string): never => {
    throw new UserError('tree', { message, hint });
  };
  if (!repo)
    return refuse(
      'This run makes commits, and this is not a git repository.',
      'Run `git init`, and commit your files.',
    );
  const [{ head, branch, operation }, isKnown] = await Promise.all([readHead(repo), hasIdentity(repo)]);
  if (!branch)
    refuse('HEAD is detached, and this run makes commits on a branch.', 'Make one with `git switch -c NAME`.');
  if (!head) refuse('The repository has no commit yet.', 'Commit your files first.');
  if (operation) refuse(`A ${operation} is under way.`, 'Finish or abort it; `git status` says how.');
  if (!isKnown)
    refuse(
      'Git has no identity to commit with.',
      'Set one with `git config user.name NAME` and `git config user.email ADDRESS`.',
    );
}

/** With a job open, the hint names the files, since a plain `git stash -u` would take the job's work too. */
export function refuseDirty(paths: string[], isWaveOpen = false): void {
  if (paths.length === 0) return;
  const more = paths.length > 10 ? ` and ${paths.length - 10} more` : '';
  throw new UserError('tree', {
    message: `This run makes commits, so it needs a clean tree. Uncommitted: ${paths.slice(0, 10).join(', ')}${more}.`,
    hint: isWaveOpen
      ? `Commit only these, or set them aside. The other changes are unfinished work, so leave those:\ngit stash push -u -- ${paths.map(pathspec).join(' ')}`
      : 'Commit them, or set them aside with `git stash -u`.',
  });
}

/** Names exactly this path of the tree, from any folder. */
function pathspec(path: string): string {
  return shellQuote(/^\w[\w./ -]*$/.test(path) ? `:/${path}` : `:(top,literal)${path}`);
}

/** The plan is committed with the next job, so a task that was marked by hand does not count. */
export async function refuseDirtyButPlan(run: Run, plan: string): Promise<void> {
  const expected = new Set([relativePath(run.tree.root, plan), ...run.state.design.files]);
  refuseDirty((await uncommitted(run)).filter((path) => !expected.has(path)));
}
