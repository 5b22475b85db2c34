import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { commitOffBranch, splitByStaged } from '../../git/commits/revert.ts';
import { type Files, filesInTheWay, unremovableFolders } from '../../git/files/restore.ts';
import { reverseChanges } from '../../git/files/reverse.ts';
import { type Commit, commitsBetween, isOnBranch } from '../../git/history/log.ts';
import { type Repo, treeOf } from '../../git/repo.ts';
import type { Ending } from '../../model/endings.ts';
import type { EventOf } from '../../model/events.ts';
import { commitMessages } from '../../project/commit-messages.ts';
import type { PastJob } from '../../state/history.ts';
import { guardedPaths } from '../../state/history.ts';
import type { Run } from '../run.ts';
import { commitContext, reportAfter } from './commit-files.ts';

type Refusal = Omit<Extract<Ending, { kind: 'undo-refused' }>, 'kind' | 'units'>;

/** Works out the tree without the job, and makes any revert commits. No branch, index or working file changes. */
export async function prepareUndo(run: Run, job: PastJob): Promise<EventOf<'undo.started'> | Refusal> {
  const { tree } = run;
  const repo = tree.repo as Repo;
  const dir = run.store.folder('scratch', run.id);
  const { head, start: before } = (await tree.openBase()).base;
  const reverts = job.commits?.from
    ? await makeReverts(run, job, head as string, [job.commits.from, job.commits.to])
    : undefined;
  if (reverts && 'paths' in reverts) return reverts;

  const guarded = guardedPaths(job, tree.root);
  const {
    tree: after,
    files,
    conflicts,
  } = reverts
    ? await reverseChanges(repo, dir, before, [reverts.tip, reverts.head])
    : await reverseChanges(repo, dir, before, [job.base.start, job.tree], guarded);
  const paths = [...conflicts, ...(await unsavedInTheWay(run, before, files))];
  if (paths.length > 0) return { paths };

  // Not under the run's own name, so that pruning never removes it.
  const name = `undo/${run.id}`;
  await tree.pin({ [`${name}/before`]: before, [`${name}/after`]: after });
  return { type: 'undo.started', wave: job.id, name, before, after, reverts };
}

/** What writing `files` would destroy although `snapshot` lacks it: the user's ignored files, and folders that hold more. */
export async function unsavedInTheWay({ tree }: Run, snapshot: string, files: Files): Promise<string[]> {
  const captured = new Set(
    (await tree.changes(await treeOf(tree.repo as Repo, null), snapshot)).map(({ path }) => path),
  );
  const ignored = filesInTheWay(tree.root, files).filter((path) => !captured.has(path));
  return [...ignored, ...unremovableFolders(tree.root, files)];
}

/** A revert commit on top of `head` for each of the job's commits, newest first. */
async function makeReverts(
  run: Run,
  job: PastJob,
  head: string,
  [from, to]: [string, string],
): Promise<{ head: string; tip: string } | Refusal> {
  const repo = run.tree.repo as Repo;
  const dir = run.store.folder('scratch', run.id);
  if (!(await isOnBranch(repo, to))) return { paths: [], cause: 'not-on-branch' };
  // The report speaks of this work, so it goes with it.
  const commits = await commitsBetween(repo, from, (await reportAfter(repo, job.plan, to)) ?? to);
  if (commits.some(({ parents }) => parents.length !== 1)) return { paths: [], cause: 'merge' };

  let tip = head;
  for (const commit of commits.reverse()) {
    const { tree, conflicts } = await reverseChanges(repo, dir, tip, [commit.parents[0] as string, commit.id]);
    if (conflicts.length > 0) return { paths: conflicts };
    if (tree === (await treeOf(repo, tip))) continue;
    const context = commitContext(run, 'runs', run.id, 'undo');
    const made = await commitOffBranch(repo, { tree, parent: tip, message: revertMessage(run, job, commit) }, context);
    run.signal.throwIfAborted();
    if ('refusal' in made) return { paths: [], detail: made.refusal };
    tip = made.value;
  }
  const lock = join(repo.gitDir, 'index.lock');
  if (existsSync(lock)) return { paths: [], detail: `Another git command holds ${lock}.` };
  const { staged } = await splitByStaged(repo, join(dir, 'undo'), [head, tip]);
  return staged.length > 0 ? { paths: staged, cause: 'staged' } : { head, tip };
}

/** Git's own message for a revert, unless `commit.subject` is set. A feature knows a reverted group by the body. */
function revertMessage({ project }: Run, job: PastJob, { id, subject }: Commit): string {
  const units = [...job.units.keys()].join(', ');
  const about = { type: 'revert', id: units, title: `revert "${subject}"`, standard: `Revert "${subject}"` } as const;
  return commitMessages(project, about, `This reverts commit ${id}.`)[0] as string;
}
