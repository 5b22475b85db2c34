import { listBranches } from '../../git/history/branches.ts';
import type { Parked } from '../../model/records.ts';
import type { PlanProgress } from './plans.ts';
import type { Records } from './runs.ts';
import type { Survey } from './survey.ts';

export interface ParkedWork {
  tree: Records;
  plan: string;
  queue: boolean;
  parked: Parked;
}

/** The parked work of every tree, while its branch exists and its plan still has one of its units to build. */
export async function stillParked({ repo, trees, stateOf }: Survey, plans: PlanProgress[]): Promise<ParkedWork[]> {
  const unbuilt = trees.flatMap((tree) =>
    [...stateOf(tree).parkedWork.values()]
      .filter(({ left }) => left.size > 0)
      .map(({ plan, workflow, parked }) => ({ tree, plan, queue: workflow === 'queue', parked })),
  );
  const branches = repo && unbuilt.length > 0 ? await listBranches(repo) : new Map();
  return unbuilt.filter(({ plan: path, parked }) => {
    const plan = plans.find((one) => one.path === path && one.state !== 'unreadable');
    return branches.has(parked.branch) && (!plan || plan.left.some((id) => Object.hasOwn(parked.units, id)));
  });
}
