import type { EventOf } from '../../model/events.ts';
import type { Mark } from '../../model/unit.ts';
import { marksFor, NO_CLAIM } from '../../state/claims.ts';
import { errorMessage, UserError } from '../../system/errors.ts';
import { excludedPaths } from '../guarded-paths.ts';
import { type Job, unitsOf } from '../job.ts';
import { Halt } from '../run.ts';

/** Writes into the plan what the gates have passed, and closes the job. Safe to repeat. */
export async function tick(job: Job): Promise<Mark[]> {
  const { run, state } = job;
  const ids = unitsOf(job).map((unit) => unit.id);
  const marks = marksOf(job);
  const { tree, files } = state.sync ?? (await begin(job, marks));
  try {
    writeTicks(job);
  } catch (error) {
    const problems =
      error instanceof UserError ? error.problems : [{ file: state.plan.path, message: errorMessage(error) }];
    run.emit({ type: 'sync.failed', units: ids, problems });
    throw new Halt({ kind: 'sync-failed', problems });
  }
  run.emit({ type: 'sync.finished', units: ids, marks, files });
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
  const replaced = unitsOf(job).flatMap(({ id: unit, tasks }) =>
    tasks
      .filter((task) => marks.some((mark) => mark.unit === unit && mark.n === task.n))
      .map(({ n, text, status }) => ({ unit, n, text, status })),
  );
  const event: EventOf<'sync.started'> = { type: 'sync.started', marks, replaced, tree, files };
  run.emit(event);
  return event;
}

/** Writes the job's marks and decisions into the plan, all or none. */
export function writeTicks(job: Job): void {
  job.source.mark(
    marksOf(job),
    unitsOf(job).flatMap(({ id }) => job.state.units.get(id)?.claim.decisions ?? []),
  );
}

function marksOf(job: Job): Mark[] {
  const { state, spec } = job;
  return unitsOf(job).flatMap((unit) =>
    marksFor(unit, state.units.get(unit.id)?.claim ?? NO_CLAIM, spec.landing.onBlocked),
  );
}
