import { listBranches } from '../../git/history/branches.ts';
import type { EventOf } from '../../model/events.ts';
import type { Parked } from '../../model/records.ts';
import type { PlanStanding } from './plans.ts';
import type { Records } from './runs.ts';
import type { Survey } from './survey.ts';

export interface ParkedWork {
  tree: Records;
  plan: string;
  queue: boolean;
  parked: Parked;
}

/** The parked work of every tree, less what its plan no longer has left to build. */
export async function stillParked({ repo, trees }: Survey, plans: PlanStanding[]): Promise<ParkedWork[]> {
  const mayHaveParked = repo && trees.some(({ entries }) => entries.some(({ type }) => type === 'park.finished'));
  const branches = mayHaveParked ? await listBranches(repo) : new Map();
  return trees
    .flatMap((tree) => parkedWork(tree, branches))
    .filter((work) => {
      const plan = plans.find(({ path, state }) => path === work.plan && state !== 'unreadable');
      return !plan || plan.left.some((id) => Object.hasOwn(work.parked.units, id));
    });
}

/** What a tree's runs have parked, as long as its branch is there and no later wave has built it. */
function parkedWork(tree: Records, branches: Map<string, string>): ParkedWork[] {
  const found = new Map<string, ParkedWork & { left: Set<string> }>();
  let wave: EventOf<'wave.opened'> | undefined;
  let units = new Set<string>();
  for (const entry of tree.entries) {
    if (entry.type === 'wave.opened') wave = entry;
    if (entry.type === 'wave.opened' || entry.type === 'wave.resumed') units = new Set(Object.keys(entry.units));
    if (entry.type === 'park.finished' && wave) {
      const { parked } = entry;
      const left = new Set(Object.keys(parked.units));
      found.set(parked.branch, { tree, plan: wave.plan.path, queue: wave.workflow === 'queue', parked, left });
      for (const id of left) units.delete(id);
    }
    if (entry.type !== 'wave.closed' || entry.outcome !== 'passed') continue;
    for (const { plan, left } of found.values()) if (plan === wave?.plan.path) for (const id of units) left.delete(id);
  }
  return [...found.values()].filter(({ parked, left }) => left.size > 0 && branches.has(parked.branch));
}
