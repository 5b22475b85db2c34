import { coordinate, Halt, type Run, recoverPlan, requireCommittable } from '../../engine/index.ts';
import type { Ending } from '../../model/endings.ts';
import { UserError } from '../../system/errors.ts';
import { requireIsolatable } from '../../workspace/pool/requirements.ts';
import { refuseDirtyButDesign } from './design-check.ts';
import type { PhaseOptions } from './options.ts';
import { requireBrowser } from './programs.ts';
import { refuseUnfinished, schedulePhases } from './schedule.ts';
import type { Selection } from './selection.ts';
import { PhaseWorkflow } from './workflow.ts';

/** Builds the selected phases in order, and goes on to the next one on a yes. */
export async function runPhases(run: Run, selections: Selection[], options: PhaseOptions): Promise<Ending> {
  for (const { source } of selections) recoverPlan(run, source);
  const schedules = schedulePhases(run.project, selections, options, run.env);
  refuseUnfinished(schedules, options);
  if (options.isolate) await requireIsolatable(run.project, ...selections.map(({ source }) => source.path));
  if (options.keepGoing && !run.tree.repo) {
    throw new UserError('usage', {
      message: '--keep-going parks work on branches, and this is not a git repository.',
      hint: 'Run `git init` first.',
    });
  }
  if (options.requireApproval && !run.tree.repo) {
    throw new UserError('usage', {
      message: "--require-approval shows each sprint's diff, and this is not a git repository.",
      hint: 'Run `git init` first.',
    });
  }
  if (options.commit) await requireCommittable(run.tree.repo);
  if (options.commit && !options.isolate && run.state.jobs.size === 0) await refuseDirtyButDesign(run);
  await requireBrowser(
    run,
    schedules.map(({ schedule }) => schedule),
    options,
  );
  const workflow = new PhaseWorkflow(run, selections, options);
  return coordinate(run, workflow).catch((error: unknown) => {
    if (error instanceof Halt) workflow.reportProgress();
    throw error;
  });
}
