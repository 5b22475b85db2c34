import type { EventOf } from '../../model/events.ts';
import type { Mark } from '../../model/unit.ts';
import { marksFor, NO_CLAIM } from '../../state/claims.ts';
import type { JobState } from '../../state/job-state.ts';
import { errorMessage, UserError } from '../../system/errors.ts';
import { excludedPaths } from '../guarded-paths.ts';
import { type Job, unitsOf } from '../job.ts';
import type { Run } from '../run.ts';
import { Halt } from '../run.ts';

/** Writes into the plan what the gates have passed, and closes the job. Safe to repeat. */
export async function tick(job: Job): Promise<Mark[]> {
  const { run, state } = job;
  const ids = unitsOf(job).map((unit) => unit.id);
  const marks = marksOf(job);
  const { tree, files } = state.sync ?? (await begin(job, marks));
  orStopUnticked(run, state, () => writeTicks(job));
  run.emit({ type: 'sync.finished', units: ids, marks, files, redo: state.redo });
  run.emit({ type: 'wave.closed', outcome: 'passed', tree });
  return marks;
}

async function begin(job: Job, marks: Mark[]): Promise<EventOf<'sync.started'>> {
  const { run, state } = job;
  const judged = [...state.gates.values()].findLast((gate) => gate.result)?.result?.tree;
  const tree = judged ?? (await run.tree.snapshot(state.base)).tree;
  const excluded = excludedPaths(run, state);
  const files = (await run.tree.changes(state.base.tree, tree))
    .map(({ path }) => path)
    .filter((path) => !excluded.includes(path));
  await run.tree.pin({ [`${state.id}/passed`]: tree });
  const replaced = replacedBy(job, marks);
  const event: EventOf<'sync.started'> = { type: 'sync.started', marks, replaced, tree, files };
  run.emit(event);
  return event;
}

/** Writes the job's marks and decisions into the plan, all or none. */
export function writeTicks(job: Job): void {
  job.source.mark(job.state.redo ? [] : marksOf(job), decisionsOf(job));
}

export function marksOf(job: Job): Mark[] {
  const { state, spec } = job;
  return unitsOf(job).flatMap((unit) =>
    marksFor(unit, state.units.get(unit.id)?.claim ?? NO_CLAIM, spec.landing.onBlocked),
  );
}

/** Runs a write to the plan. If that fails, the run stops with the job still open. */
export function orStopUnticked(run: Run, job: JobState, write: () => void): void {
  try {
    write();
  } catch (error) {
    const problems =
      error instanceof UserError ? error.problems : [{ file: job.plan.path, message: errorMessage(error) }];
    run.emit({ type: 'sync.failed', units: [...job.units.keys()], problems });
    throw new Halt({ kind: 'sync-failed', problems });
  }
}

export function decisionsOf(job: Job): string[] {
  return unitsOf(job).flatMap(({ id }) => job.state.units.get(id)?.claim.decisions ?? []);
}

/** The statuses that these marks replace. */
export function replacedBy(job: Job, marks: Mark[]): Mark[] {
  if (job.state.redo) return [];
  return unitsOf(job).flatMap(({ id: unit, tasks }) =>
    tasks
      .filter((task) => marks.some((mark) => mark.unit === unit && mark.n === task.n))
      .map(({ n, text, status }) => ({ unit, n, text, status })),
  );
}
