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
import { guardedPaths } from '../../state/history.ts';
import { unique } from '../../system/text.ts';
import type { Run } from '../run.ts';
import { commitContext, reportAfter } from './commit-files.ts';
import type { Part } from './undo-parts.ts';

type Range = [from: string, to: string];
type Refusal = Omit<Extract<Ending, { kind: 'undo-refused' }>, 'kind' | 'units'>;

/** Works out the tree without these parts, and makes any revert commits. No branch, index or working file changes. */
export async function prepareUndo(run: Run, parts: Part[]): Promise<EventOf<'undo.started'> | Refusal> {
  const { tree } = run;
  const repo = tree.repo as Repo;
  const dir = run.store.folder('scratch', run.id);
  const shared = parts.flatMap((part) => part.shared);
  if (shared.length > 0) {
    const others = unique(shared.flatMap(({ units }) => units));
    return { paths: unique(shared.map(({ path }) => path)), cause: 'shared', others };
  }
  const { head, start: before } = (await tree.openBase()).base;
  let [after, tip] = [before, head as string];
  const files: Files = new Map();
  for (const part of parts) {
    const { job } = part;
    const made = job.commits?.from ? await makeReverts(run, part, tip, [job.commits.from, job.commits.to]) : undefined;
    if (typeof made === 'object') return made;
    const range: Range = made ? [made, tip] : [job.base.start, job.tree];
    const guarded = guardedPaths(job, tree.root);
    const skipped = made ? [] : [...guarded, ...(await othersPaths(run, part, range))];
    const reversal = await reverseChanges(repo, dir, after, range, skipped, guarded);
    if (reversal.conflicts.length > 0) return { paths: reversal.conflicts };
    for (const [path, entry] of reversal.files) files.set(path, entry);
    [after, tip] = [reversal.tree, made ?? tip];
  }
  const reverts = parts.some(({ job }) => job.commits?.from) ? { head: head as string, tip } : undefined;
  if (reverts) {
    const lock = join(repo.gitDir, 'index.lock');
    if (existsSync(lock)) return { paths: [], detail: `Another git command holds ${lock}.` };
    const { staged } = await splitByStaged(repo, join(dir, 'undo'), [reverts.head, tip]);
    if (staged.length > 0) return { paths: staged, cause: 'staged' };
  }
  const paths = await unsavedInTheWay(run, before, files);
  if (paths.length > 0) return { paths };

  // Not under the run's own name, so that pruning never removes it.
  const name = `undo/${run.id}`;
  await tree.pin({ [`${name}/before`]: before, [`${name}/after`]: after });
  return { type: 'undo.started', wave: (parts[0] as Part).job.id, name, before, after, reverts };
}

/** The paths that change in `range` and are not this part's to take back. */
async function othersPaths({ tree }: Run, { only }: Part, range: Range): Promise<string[]> {
  return only ? (await tree.changes(...range)).map(({ path }) => path).filter((path) => !only.includes(path)) : [];
}

/** What writing `files` would destroy although `snapshot` lacks it: the user's ignored files, and folders that hold more. */
export async function unsavedInTheWay({ tree }: Run, snapshot: string, files: Files): Promise<string[]> {
  const captured = new Set(
    (await tree.changes(await treeOf(tree.repo as Repo, null), snapshot)).map(({ path }) => path),
  );
  const ignored = filesInTheWay(tree.root, files).filter((path) => !captured.has(path));
  return [...ignored, ...unremovableFolders(tree.root, files)];
}

/** A revert commit on top of `head` for each of the job's commits, newest first. Returns the last. */
async function makeReverts(run: Run, part: Part, head: string, [from, to]: Range): Promise<string | Refusal> {
  const { job } = part;
  const repo = run.tree.repo as Repo;
  const dir = run.store.folder('scratch', run.id);
  if (!(await isOnBranch(repo, to))) return { paths: [], cause: 'not-on-branch' };
  // The report speaks of this work, so it goes with it.
  const commits = await commitsBetween(repo, from, (await reportAfter(repo, job.plan, to)) ?? to);
  if (commits.some(({ parents }) => parents.length !== 1)) return { paths: [], cause: 'merge' };

  let tip = head;
  for (const commit of commits.reverse()) {
    const range: Range = [commit.parents[0] as string, commit.id];
    const skipped = await othersPaths(run, part, range);
    const { tree, conflicts } = await reverseChanges(repo, dir, tip, range, skipped, guardedPaths(job, repo.root));
    if (conflicts.length > 0) return { paths: conflicts };
    if (tree === (await treeOf(repo, tip))) continue;
    const context = commitContext(run, 'runs', run.id, 'undo');
    const made = await commitOffBranch(repo, { tree, parent: tip, message: revertMessage(run, part, commit) }, context);
    run.signal.throwIfAborted();
    if ('refusal' in made) return { paths: [], detail: made.refusal };
    tip = made.value;
  }
  return tip;
}

/** Git's own message for a revert, unless `commit.subject` is set. A feature knows a reverted group by the body. */
function revertMessage({ project }: Run, { units: taken, only }: Part, { id, subject }: Commit): string {
  const units = taken.join(', ');
  const what = only ? `${units} of "${subject}"` : `"${subject}"`;
  const about = { type: 'revert', id: units, title: `revert ${what}`, standard: `Revert ${what}` } as const;
  return commitMessages(project, about, `This reverts ${only ? 'part of ' : ''}commit ${id}.`)[0] as string;
}
