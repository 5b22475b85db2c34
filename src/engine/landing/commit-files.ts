import { parse } from 'node:path';
import { type CommitContext, makeCommit, onlyPaths } from '../../git/commits/commit.ts';
import { dirtyPaths } from '../../git/files/queries.ts';
import { commitsWith } from '../../git/history/log.ts';
import type { Repo } from '../../git/repo.ts';
import { listChanges } from '../../git/snapshots/diff.ts';
import type { CommitRefusal, Subject } from '../../model/commits.ts';
import type { PlanRef } from '../../model/plan-reports.ts';
import { commitMessages } from '../../project/commit-messages.ts';
import { relativePath } from '../../system/files.ts';
import { Halt, type Run } from '../run.ts';

const SUBJECTS = { report: 'completion report', status: 'in progress again', decision: 'settle blocked tasks' };

/** For a commit outside a gate. Pauses the run, unless it was the files that were refused. */
export function pauseIfRefused(refusal: CommitRefusal | null): void {
  if (refusal && refusal.cause !== 'files') throw new Halt({ kind: 'commit-refused', ...refusal });
}

/** For git commands that run hooks. `folder`, in the store, takes their files. */
export function commitContext({ store, settings, env, signal }: Run, ...folder: string[]): CommitContext {
  return { dir: store.folder(...folder), env, timeoutMs: settings.checkTimeoutMs, signal };
}

/** Commits files outside any job. `name` is a folder for the hooks' output. */
export async function commitFiles(
  run: Run,
  name: string,
  subject: Subject,
  pending: () => Promise<string[]>,
): Promise<CommitRefusal | null> {
  const repo = run.tree.repo as Repo;
  const context = commitContext(run, 'runs', run.id, name);
  return makeCommit(repo, commitMessages(run.project, subject), onlyPaths(repo, pending, context), context);
}

/** Commits what was written into a plan outside any job. A refusal of the file is only a warning, and so is any after an undo. */
export async function commitPlan(run: Run, plan: PlanRef, what: keyof typeof SUBJECTS): Promise<void> {
  const { repo, root } = run.tree;
  const path = relativePath(root, plan.path);
  if (!repo) return;
  const pending = async (): Promise<string[]> => (await dirtyPaths(repo)).filter((dirty) => dirty === path);
  const refusal = await commitFiles(run, what, planSubject(plan, what), pending);
  if (what !== 'status') pauseIfRefused(refusal);
  if (refusal)
    run.emit({ type: 'notice', notice: { kind: 'plan-not-committed', what, file: plan.path, refusal: refusal.said } });
}

export function planSubject(plan: PlanRef, what: keyof typeof SUBJECTS): Subject {
  const title = SUBJECTS[what];
  const id = plan.phase === undefined ? parse(plan.path).name : `phase-${plan.phase}`;
  return { type: 'docs', id, title, standard: `${plan.title}: ${title}` };
}

/** The commit of the plan's completion report, if it was made right after this one. */
export async function reportAfter(repo: Repo, plan: PlanRef, commit: string): Promise<string | undefined> {
  const report = (await commitsWith(repo, SUBJECTS.report)).find(
    ({ parents }) => parents.length === 1 && parents[0] === commit,
  );
  if (!report || report.subject === `${plan.title}: ${SUBJECTS.report}`) return report?.id;
  const changes = await listChanges(repo, commit, report.id);
  return changes.every(({ path }) => path === relativePath(repo.root, plan.path)) ? report.id : undefined;
}
