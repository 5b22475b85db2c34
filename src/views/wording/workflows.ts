import type { Workflow } from '../../journal/events.ts';

/** What the views say differently of each workflow. */
interface WorkflowWords {
  /** One unit, and the units that pass or fail together. */
  unit: string;
  wave: string;
  /** What a unit is made of. Null where a unit is one task. */
  task: string | null;
  /** What `status` counts in a plan, and what the live area counts in a run. */
  counted: string;
  stage: string;
  /** A column of the viewer's graph. */
  column: string;
  /** Which layout its schedule, its wave headings and its report have. */
  layout: 'waves' | 'list' | 'phases';
  /** `waves` always have headings in the graph; `in-turn` units each follow the one before. */
  order: 'waves' | 'in-turn' | 'free';
  /** The title of a run that has no plan. */
  untitled: string;
  /** What a failure leaves undone. */
  unticked: string;
  /** Why a check may fail. */
  optional: string;
  allowsRed: boolean;
}

const PHASE: WorkflowWords = {
  unit: 'sprint',
  wave: 'wave',
  task: 'task',
  counted: 'sprint',
  stage: 'sprint',
  column: 'Wave',
  layout: 'waves',
  order: 'waves',
  untitled: 'A run',
  unticked: 'Nothing of this wave was ticked',
  optional: 'optional',
  allowsRed: true,
};

const WORDS: Record<Workflow, WorkflowWords> = {
  phase: PHASE,
  verify: { ...PHASE, order: 'free' },
  draft: { ...PHASE, untitled: 'A draft of a new phase' },
  queue: {
    ...PHASE,
    unit: 'task',
    wave: 'task',
    task: null,
    counted: 'task',
    stage: 'task',
    column: 'Step',
    layout: 'list',
    order: 'free',
    unticked: 'The task stays open',
    allowsRed: false,
  },
  feature: {
    ...PHASE,
    unit: 'group',
    wave: 'step',
    task: 'step',
    counted: 'group',
    stage: 'stage',
    column: 'Step',
    order: 'in-turn',
    unticked: 'The feature is not done',
  },
  steps: {
    ...PHASE,
    unit: 'phase',
    wave: 'phase',
    task: 'step',
    counted: 'step',
    stage: 'stage',
    column: 'Step',
    layout: 'phases',
    order: 'in-turn',
    unticked: 'Nothing of this phase was ticked',
    optional: 'allowed before the last phase',
  },
};

/** A later version's journal may name a workflow that this one does not know. */
export function wordsOf(workflow: Workflow): WorkflowWords {
  return Object.hasOwn(WORDS, workflow) ? WORDS[workflow] : PHASE;
}
