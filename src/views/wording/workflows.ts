import type { WorkflowName } from '../../model/events.ts';

/** What the views say differently of each workflow. */
interface WorkflowWords {
  /** What one of its runs is called. */
  name: string;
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
  name: 'phase run',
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

const WORDS: Record<WorkflowName, WorkflowWords> = {
  phase: PHASE,
  verify: { ...PHASE, name: 'verify run', order: 'free' },
  draft: { ...PHASE, name: 'draft run', untitled: 'A draft of a new phase' },
  finish: {
    ...PHASE,
    name: 'finish',
    unit: 'merge',
    wave: 'merge',
    task: null,
    order: 'free',
    untitled: 'The merge of a phase',
    unticked: 'Nothing was merged',
    allowsRed: false,
  },
  queue: {
    ...PHASE,
    name: 'task list run',
    unit: 'task',
    wave: 'task',
    task: null,
    counted: 'task',
    stage: 'task',
    column: 'Step',
    layout: 'list',
    order: 'free',
    unticked: 'The task stays open',
  },
  feature: {
    ...PHASE,
    name: 'feature run',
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
    name: 'step plan run',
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
export function wordsOf(workflow: WorkflowName): WorkflowWords {
  return Object.hasOwn(WORDS, workflow) ? WORDS[workflow] : PHASE;
}

/** The words for one run. Under --isolate there are no waves, and each unit passes or fails alone. */
export function wordsFor({ workflow, isolated }: { workflow: WorkflowName; isolated: boolean }): WorkflowWords {
  const words = wordsOf(workflow);
  if (!isolated || words.order !== 'waves') return words;
  return { ...words, wave: words.unit, column: 'Depth', unticked: `Nothing of this ${words.unit} was ticked` };
}
