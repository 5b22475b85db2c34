import type { EventOf } from '../journal/events.ts';
import type { Mark } from '../plans/unit.ts';
import { errorMessage, UserError } from '../system/errors.ts';
import { marksFor, NO_CLAIM } from './claims.ts';
import { unjudgedPaths } from './guard.ts';
import { unitsOf, type Wave } from './policy.ts';
import { Halt } from './run.ts';

/** Writes into the plan what the gates have passed, and closes the wave. Safe to repeat. */
export async function record(wave: Wave): Promise<Mark[]> {
  const { run, state, policy } = wave;
  const units = unitsOf(wave);
  const ids = units.map((unit) => unit.id);
  const marks = units.flatMap((unit) => marksFor(unit, state.units.get(unit.id)?.claim ?? NO_CLAIM, policy.onBlocked));
  const { tree, files } = state.sync ?? (await begin(wave, marks));
  try {
    policy.source.mark(
      marks,
      ids.flatMap((id) => state.units.get(id)?.claim.decisions ?? []),
    );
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

async function begin(wave: Wave, marks: Mark[]): Promise<EventOf<'sync.started'>> {
  const { run, state } = wave;
  const judged = [...state.gates.values()].findLast((gate) => gate.result)?.result?.tree;
  const tree = judged ?? (await run.tree.snapshot(state.base)).tree;
  const unjudged = unjudgedPaths(run, state);
  const files = (await run.tree.changes(state.base.tree, tree))
    .map(({ path }) => path)
    .filter((path) => !unjudged.includes(path));
  await run.tree.pin({ [`${state.id}/passed`]: tree });
  const replaced = unitsOf(wave).flatMap(({ id: unit, tasks }) =>
    tasks
      .filter((task) => marks.some((mark) => mark.unit === unit && mark.n === task.n))
      .map(({ n, text, status }) => ({ unit, n, text, status })),
  );
  const event: EventOf<'sync.started'> = { type: 'sync.started', marks, replaced, tree, files };
  run.emit(event);
  return event;
}
