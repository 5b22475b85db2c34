import type { Plan, Unit } from '../unit.ts';

export const DOCUMENTS = ['spec.md', 'plan.md', 'contract.md'] as const;

/** One thing that the evaluator must exercise. */
export interface Item {
  id: string;
  title: string;
  /** Its own markdown: the heading, and given, when and then. */
  text: string;
  /** How the section that it stands in says to exercise it. */
  mode: string;
  /** It is noted as subjective, so a person judges it. */
  manual: boolean;
  /** It needs a browser. */
  ui: boolean;
  line: number;
}

export interface QualityGate {
  /** Lower case with hyphens, as in `fail-gate-<name>`. */
  name: string;
  command: string;
}

export interface Contract {
  /** The section's markdown. */
  prerequisites: string;
  /** Empty when the contract names none. */
  gates: QualityGate[];
  manifest: { criterion: string; items: string[] }[];
  items: Item[];
}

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
