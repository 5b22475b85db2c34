import type { Contract } from '../../model/feature.ts';
import { blankUnit, type Plan, type Task, type Unit } from '../../model/unit.ts';
import { digest } from '../../system/hash.ts';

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

export type Step = Pick<Task, 'n' | 'text' | 'line'>;

/** A feature's documents are never marked, so every step is open. */
export function unitOf(id: string, title: string, text: string, steps: Step[], line: number): Unit {
  const tasks = steps.map((step): Task => ({ ...step, status: 'open', modules: [], references: [] }));
  return { ...blankUnit(), id, title, text, digest: digest(text), tasks, line };
}
