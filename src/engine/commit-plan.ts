import { commitMessage, commitOnly } from '../git/commit.ts';
import { dirtyPaths } from '../git/status.ts';
import type { PlanRef } from '../journal/payloads.ts';
import { trailerOf } from '../project/trailer.ts';
import { relativePath } from '../system/files.ts';
import type { Run } from './run.ts';

const SUBJECTS = { report: 'completion report', status: 'in progress again' };

/** Commits what was written into a plan outside any wave. A refusal is only a warning. */
export async function commitPlan(run: Run, plan: PlanRef, what: keyof typeof SUBJECTS): Promise<void> {
  const { repo, root } = run.tree;
  const path = relativePath(root, plan.path);
  if (!repo || !(await dirtyPaths(repo)).includes(path)) return;
  const message = commitMessage(`${plan.title}: ${SUBJECTS[what]}`, trailerOf(run.project));
  const context = {
    dir: run.store.folder('runs', run.id, what),
    timeoutMs: run.settings.checkTimeoutMs,
    signal: run.signal,
  };
  // A hook that formats the plan refuses once.
  const refused =
    (await commitOnly(repo, [path], message, context)) && (await commitOnly(repo, [path], message, context));
  if (refused)
    run.emit({
      type: 'notice',
      notice: { kind: 'plan-not-committed', what, file: plan.path, refusal: refused.refusal },
    });
}
