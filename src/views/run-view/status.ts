import type { Entry } from '../../model/events.ts';
import { unitState } from '../../model/unit.ts';
import { openQuestion, runningOf } from '../../state/operations.ts';
import { oneLine } from '../../system/text.ts';
import { count, list } from '../format.ts';
import {
  DONE,
  FAILED,
  FOR_YOU,
  type Look,
  look,
  outcomeOf,
  PARKED,
  TAKEN_BACK,
  withoutNext,
} from '../status/outcome.ts';
import { type Present, upToDate } from '../status/present.ts';
import { agentHeadline } from '../wording/causes.ts';
import { reviewPassages } from '../wording/checkpoint.ts';
import { attemptText, plansName } from '../wording/names.ts';
import { parkedDetail, parkedLine } from '../wording/parked.ts';
import { type Message, type NextStep, passage, section } from '../wording/passage.ts';
import { promptFor } from '../wording/questions.ts';
import { forYouSection } from '../wording/queue-report.ts';
import { wordsOf } from '../wording/workflows.ts';
import type { RunView, UnitStage, UnitView } from './types.ts';

export type { Look };

export interface RunStatus extends Look {
  /** What is happening, in one sentence. */
  says: string;
  /** What a person should do now. */
  next?: NextStep | null;
  /** What else they should know. */
  details: Message[];
}

export const LOOKS: Record<UnitStage, Look> = {
  waiting: look('idle', '○', 'To do'),
  building: look('busy', '●', 'Building'),
  built: look('busy', '◐', 'Built'),
  checking: look('busy', '◎', 'Verifying'),
  merging: look('busy', '◑', 'In the merge queue'),
  retrying: look('warn', '↻', 'Retrying'),
  done: DONE,
  earlier: look('good', '✓', 'Done earlier'),
  manual: FOR_YOU,
  blocked: look('warn', '!', 'Blocked'),
  failed: FAILED,
  parked: PARKED,
  skipped: look('idle', '–', 'Skipped'),
  stopped: look('idle', '■', 'Stopped'),
  ...TAKEN_BACK,
};

const UNDER_WAY: UnitStage[] = ['building', 'built', 'checking', 'merging', 'retrying'];

export function titleOf({ bare, summary }: RunView): string {
  return bare ?? (plansName(summary.plans.map(({ plan }) => plan)) || wordsOf(summary.workflow).untitled);
}

/** A copy of the view of a run that is over, with what has become of its work. `later` are its tree's later runs. */
export function viewUpToDate(runView: RunView, later: { entries: Entry[] }[], present?: Present): RunView {
  const { summary, since } = upToDate(runView.summary, later, present);
  const inPlans = [
    ...summary.plans.flatMap(({ checkpoint }) => checkpoint?.units ?? []),
    ...(summary.report?.units ?? []),
  ];
  const tasksNow = new Map(inPlans.map(({ id, tasks }) => [id, tasks]));
  const current = (unit: UnitView): UnitView => {
    const tasks = tasksNow.get(unit.id) ?? unit.tasks;
    const ending = since.takenBack?.findLast(({ units }) => units.includes(unit.id));
    if (ending?.kind === 'undone' && ending.redo) return { ...unit, stage: 'earlier' };
    if (ending) return { ...unit, tasks, stage: ending.kind, progress: new Map() };
    const isTicked = tasks.length > 0 && unitState({ tasks }) === 'complete';
    return isTicked && ['manual', 'parked'].includes(unit.stage) ? { ...unit, tasks, stage: 'done' } : unit;
  };
  return { ...runView, summary, since, units: new Map([...runView.units].map(([id, unit]) => [id, current(unit)])) };
}

/** A unit that was in progress shows as stopped once the run's process is gone. */
export function stageOf(runView: RunView, { stage }: UnitView, live: boolean): UnitStage {
  return !live && !runView.bare && UNDER_WAY.includes(stage) ? 'stopped' : stage;
}

export function progressOf({ units }: RunView): { done: number; total: number } {
  return { done: [...units.values()].filter(isBuilt).length, total: units.size };
}

/** A unit whose tasks are all MANUAL waits for a person, and nothing of it is built. */
export function isBuilt({ stage, tasks }: UnitView): boolean {
  return (
    stage === 'done' || stage === 'earlier' || (stage === 'manual' && tasks.some(({ status }) => status === 'done'))
  );
}

/** `live` is whether the run's process still holds its lock. */
export function runStatusOf(runView: RunView, live: boolean): RunStatus {
  const { summary } = runView;
  const question = openQuestion(summary);
  if (runView.bare) {
    const last = runView.lines.at(-1)?.passage.head ?? 'Nothing is logged yet.';
    return { ...look('idle', '≡', 'Run log'), says: `Last logged: ${last}`, details: [] };
  }
  if (summary.ending || !live) return ended(runView);
  if (question) {
    const { message, context, choices } = promptFor(question, summary.root);
    const answers = section(
      'heading',
      'Its choices',
      choices.map(({ label }) => `• ${label}`),
    );
    const says = 'A question waits for your answer in the terminal.';
    return { ...look('warn', '?', 'Needs you'), says, details: [passage('warn', message, context), ...answers] };
  }
  const waits = runningOf(summary, 'wait');
  if (waits[0] && waits.length === summary.running.size)
    return {
      ...look('warn', '◔', 'Waiting'),
      says: `${agentHeadline(waits[0])}. The run goes on by itself.`,
      details: [],
    };
  return { ...look('busy', '●', 'Running'), says: doing(runView), details: [] };
}

function ended({ summary, since }: RunView): RunStatus {
  const outcome = outcomeOf(summary, since);
  const { tone, sign, word, says, next } = outcome;
  // The page has a table of its own for time and cost.
  const [first, ...rest] = withoutNext(outcome).filter(({ isUsage }) => !isUsage);
  const isTakenBack = sign === TAKEN_BACK.undone.sign;
  const cause = first?.body.length ? [passage('heading', 'What happened', first.body)] : [];
  const left = isTakenBack ? [] : [...leftToDo(summary), ...reviewPassages(summary)];
  const sentence = says === 'Done.' ? 'The run reached its end.' : says;
  return { tone, sign, word, says: sentence, next, details: [...cause, ...left, ...rest] };
}

/** A task list's ending leaves these to its report. */
function leftToDo({ report, root }: RunView['summary']): Message[] {
  if (!report) return [];
  const followUps = report.followUps.map(({ unit, text }) => `${oneLine(unit)}: ${oneLine(text, 500)}`);
  return [
    ...forYouSection(report.forYou),
    ...report.parked.map(({ parked }) => passage('warn', parkedLine(parked), parkedDetail(parked, true, root))),
    ...section('heading', 'Follow-ups', followUps),
  ];
}

function doing({ units, summary }: RunView): string {
  const open = [...summary.jobs.values()].filter(({ outcome }) => outcome === 'open');
  const inWork = open.flatMap((job) => job.units).flatMap((id) => units.get(id) ?? []);
  const at = (stage: UnitStage): UnitView[] => inWork.filter((unit) => unit.stage === stage);
  const names = (stage: UnitStage): string => list(at(stage).map(({ name }) => name));
  const parts = [
    at('building').length > 0 && `Building ${names('building')}.`,
    ...at('retrying').map(
      (unit) =>
        `Retrying ${unit.name}${unit.attempt > 1 || !summary.isolated ? ` (${attemptText(unit.attempt, summary.maxAttempts)})` : ''}.`,
    ),
    at('checking').length > 0 &&
      (names('checking') === 'Evaluation' ? 'Evaluating.' : `Verifying ${names('checking')}.`),
    at('merging').length > 0 && `Merging ${names('merging')}.`,
  ].filter(Boolean);
  if (parts.length > 0) return oneLine(parts.join(' '), 300);
  const checks = runningOf(summary, 'check').length;
  if (summary.jobs.size > 0) return 'Between two steps.';
  return checks ? `Running ${count(checks, 'check')} before any work begins.` : 'Getting ready.';
}
