import { listBranches } from '../../git/history/branches.ts';
import type { Repo } from '../../git/repo.ts';
import { needsPerson, type Parked } from '../../model/records.ts';
import type { Plan } from '../../model/unit.ts';
import { planStateOf, type State } from '../../state/state.ts';

/**
 * The plan's units that stay parked: their text is unchanged, and their branch is still there. A MANUAL task needs no
 * branch for that, and a BLOCKED one is tried again by every run, as in a phase.
 */
export async function stillParked(state: State, repo: Repo | null, plan: Plan): Promise<Map<string, Parked>> {
  const { parked } = planStateOf(state, plan.path);
  if (!repo || parked.size === 0) return new Map();
  const branches = await listBranches(repo);
  return new Map(
    plan.units.flatMap(({ id, digest }) => {
      const record = parked.get(id);
      if (record?.units[id] !== digest) return [];
      const need = needsPerson(record.cause);
      return (need ? need === 'manual' : branches.has(record.branch)) ? [[id, record] as const] : [];
    }),
  );
}

/** Whether the last `limit` jobs were all parked. A limit of 0 never trips. */
export function tripsBreaker(outcomes: ('passed' | 'parked')[], limit: number): boolean {
  return limit > 0 && outcomes.length >= limit && outcomes.slice(-limit).every((outcome) => outcome === 'parked');
}
