import type { Plan, Unit } from '../../model/unit.ts';
import { planStateOf } from '../../state/state.ts';
import type { Run } from '../run.ts';
import { Halt } from '../run.ts';

/** A unit whose text changed during a call may have been rewritten by an agent, so it starts only on a yes. */
export async function confirmEdits(run: Run, plan: Plan, units: Unit[]): Promise<void> {
  const { edited } = planStateOf(run.state, plan.path);
  const ids = units.filter((unit) => edited.get(unit.id) === unit.digest).map((unit) => unit.id);
  if (ids.length === 0) return;
  if (!run.settings.yes && (await run.ask({ kind: 'plan-edited', units: ids })) === 'stop') {
    throw new Halt({ kind: 'plan-edited', units: ids });
  }
  run.emit({ type: 'plan.accepted', path: plan.path, units: ids });
}
