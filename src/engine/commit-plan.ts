import { commitMessage, commitThroughHooks } from '../git/commit.ts';
import { commitsWith } from '../git/log.ts';
import type { Repo } from '../git/repo.ts';
import { dirtyPaths } from '../git/status.ts';
import type { PlanRef } from '../journal/payloads.ts';
import { trailerOf } from '../project/trailer.ts';
import { relativePath } from '../system/files.ts';
import { commitContext } from './committing.ts';
import type { Run } from './run.ts';

const SUBJECTS = { report: 'completion report', status: 'in progress again', decision: 'settle blocked tasks' };

/** Commits what was written into a plan outside any wave. A refusal is only a warning. */
export async function commitPlan(run: Run, plan: PlanRef, what: keyof typeof SUBJECTS): Promise<void> {
  const { repo, root } = run.tree;
  const path = relativePath(root, plan.path);
  if (!repo) return;
  const pending = async (): Promise<string[]> => (await dirtyPaths(repo)).filter((dirty) => dirty === path);
  const message = commitMessage(`${plan.title}: ${SUBJECTS[what]}`, trailerOf(run.project));
  const context = commitContext(run, 'runs', run.id, what);
  const refused = await commitThroughHooks(repo, { pending }, message, context);
  if (refused)
    run.emit({
      type: 'notice',
      notice: { kind: 'plan-not-committed', what, file: plan.path, refusal: refused.refusal },
    });
}

/** The commit of the plan's completion report, if it was made right after this one. */
export async function reportAfter(repo: Repo, plan: PlanRef, commit: string): Promise<string | undefined> {
  const reports = await commitsWith(repo, `${plan.title}: ${SUBJECTS.report}`);
  return reports.find(({ parents }) => parents.length === 1 && parents[0] === commit)?.id;
}
