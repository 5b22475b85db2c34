import type { Contract } from '../../model/feature.ts';
import type { Plan, Unit } from '../../model/unit.ts';

export const DOCUMENTS = ['spec.md', 'plan.md', 'contract.md'] as const;

/** A group of the plan. Its unit's id is the feature's, a dot and its number: `F03.2`. */
export interface Group {
  number: number;
  unit: Unit;
}

/** A feature's folder, read whole. */
export interface Feature {
  /** Such as `F03`. */
  id: string;
  title: string;
  /** Absolute. */
  folder: string;
  groups: Group[];
  contract: Contract;
  /** Its path is that of `plan.md`. Its units are the groups, and then the whole feature under its own id. */
  plan: Plan;
}
