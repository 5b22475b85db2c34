import { parse } from 'node:path';
import { makeCommit, onlyPaths } from '../git/commit.ts';
import { listChanges } from '../git/diff.ts';
import { commitsWith } from '../git/log.ts';
import type { Repo } from '../git/repo.ts';
import { dirtyPaths } from '../git/status.ts';
import type { PlanRef } from '../journal/payloads.ts';
import { commitMessages } from '../project/commit-messages.ts';
import { relativePath } from '../system/files.ts';
import { commitContext, pauseIfRefused } from './committing.ts';
import type { Run } from './run.ts';

const SUBJECTS = { report: 'completion report', status: 'in progress again', decision: 'settle blocked tasks' };

/** Commits what was written into a plan outside any wave. A refusal of the file is only a warning, and so is any after an undo. */
export async function commitPlan(run: Run, plan: PlanRef, what: keyof typeof SUBJECTS): Promise<void> {
  const { repo, root } = run.tree;
  const path = relativePath(root, plan.path);
  if (!repo) return;
  const pending = async (): Promise<string[]> => (await dirtyPaths(repo)).filter((dirty) => dirty === path);
  const title = SUBJECTS[what];
  const id = plan.phase === undefined ? parse(plan.path).name : `phase-${plan.phase}`;
  const messages = commitMessages(run.project, { type: 'docs', id, title, standard: `${plan.title}: ${title}` });
  const context = commitContext(run, 'runs', run.id, what);
  const refusal = await makeCommit(repo, messages, onlyPaths(repo, pending, context), context);
  if (what !== 'status') pauseIfRefused(refusal);
  if (refusal)
    run.emit({ type: 'notice', notice: { kind: 'plan-not-committed', what, file: plan.path, refusal: refusal.said } });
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
