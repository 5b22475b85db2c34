export interface Step {
  /** Flat across phases, as written. */
  n: number;
  done: boolean;
  /** It is tagged `[CUT]` or `[DEFERRED]`, and is not to be built. */
  dropped?: 'cut' | 'deferred';
  /** Markdown, without the marker, the tag, `Why:` and `Verify:`. */
  text: string;
  why: string;
  verify: string;
  line: number;
}

export function isOpen({ done, dropped }: Step): boolean {
  return !done && !dropped;
}

export interface Phase {
  /** Its unit's id. */
  id: string;
  /** The words after `Phase:`. Null for the steps of a plan that has no phases. */
  name: string | null;
  /** Markdown between its heading and its first step. */
  intro: string;
  steps: Step[];
}

/** All that a step plan says. */
export interface StepPlan {
  frontMatter: [key: string, value: string][];
  status: string | null;
  title: string;
  objective: string;
  context: string;
  decisions: string[];
  files: string[];
  phases: Phase[];
  criteria: { text: string; ticked: boolean }[];
  /** Every other section in order, the Completion Report included, with its markdown. */
  sections: { heading: string; text: string }[];
}

/** The one unit of a plan with no phases. */
export const ALL_STEPS = 'steps';
/** The last unit of every step plan. It has the Acceptance Criteria, and no tasks. */
export const ACCEPTANCE = 'acceptance';

/** What finalizing writes into a plan, all at once. */
export interface Finalizing {
  status: 'completed' | 'in-progress';
  /** Boxes to set or clear, by the criterion's text as the `acceptance` unit has it. */
  ticks: { text: string; ticked: boolean }[];
  /** The markdown under `## Completion Report`, in place of any that is there. */
  report: string;
}
