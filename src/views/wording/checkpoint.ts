import type { Checkpoint } from '../../model/plan-reports.ts';
import { type Finding, isOutOfScope } from '../../model/records.ts';
import { isAllManual, type TaskStatus } from '../../model/unit.ts';
import {
  findingsOf,
  type PlanSummary,
  type RunSummary,
  unverifiedOf,
  withEarlierJobs,
} from '../../state/run-summary.ts';
import { oneLine, unique } from '../../system/text.ts';
import { count, indent, list, quoted, table } from '../format.ts';
import { withoutMarkup } from '../html/markdown.ts';
import { blockedLines, findingText } from './causes.ts';
import { GATE_NAMES, planName, unitName } from './names.ts';
import { type Message, passage, section } from './passage.ts';
import { proofSection } from './proof.ts';
import { flakySection } from './tests.ts';
import { timeAndCost } from './usage.ts';

export interface ManualTask {
  unit: string;
  n: number;
  text: string;
  instructions: string[];
}

export const OUT_OF_SCOPE = 'Changed outside a Module column';

const STATUS_WORDS: Record<TaskStatus, string> = {
  done: 'done',
  open: 'open',
  active: 'in progress',
  blocked: 'blocked',
  manual: 'manual',
  deferred: 'deferred',
  cut: 'cut',
};

const EXCUSES: Record<NonNullable<Finding['excused']>['by'], string> = {
  expected: 'expected by a task',
  dismissed: 'dismissed by the reviewer',
  waived: 'waived by you',
};

/**
 * The report that ends a phase. The `short` one leaves room for a bad ending's cause, but keeps the manual tasks and
 * the doubts about the waves that this run ticked.
 */
export function checkpointPassages(plan: PlanSummary, length: 'full' | 'short'): Message[] {
  const { checkpoint } = plan;
  if (!checkpoint) return [];
  const { units } = checkpoint;
  const waiting = units.filter(isAllManual).length;
  const finished = units.filter((unit) => unit.state !== 'open' || unit.redo).length - waiting;
  const yours = waiting > 0 ? `, ${waiting} waiting for you` : '';
  const counts = `${finished}/${count(units.length, 'sprint')} built${yours}; tasks: ${taskCounts(units)}`;
  const head = `${planName(checkpoint.plan)}: ${counts}`;
  const usage = timeAndCost({ ...plan, endedAt: plan.checkpointAt });
  const forYou = section('warn', 'For you to do (MANUAL)', manual(checkpoint));
  if (length === 'short') {
    const ticked = plan.jobs.filter((wave) => wave.outcome === 'passed');
    const left = (label: string, isRedo: boolean): string[] => {
      const ids = units.filter(({ state, redo = false }) => state === 'open' && redo === isRedo).map(({ id }) => id);
      return ids.length > 0 ? [`${label}: ${list(ids, 40)}`] : [];
    };
    return [
      passage('heading', head, [...left('Not built', false), ...left('Not amended', true)]),
      ...forYou,
      ...doubts({ ...plan, jobs: ticked }),
      ...usage,
    ];
  }
  const rows = units.map((unit) => [
    `${unit.state === 'open' ? '·' : isAllManual(unit) ? '!' : '✓'} ${unitName(checkpoint.plan, unit.id, unit.title)}`,
    taskCounts([unit]),
  ]);
  return [
    passage('heading', head, table(rows)),
    ...section('warn', 'Blocked', blocked(checkpoint)),
    ...forYou,
    ...doubts(withEarlierJobs(plan)),
    ...usage,
    ...nextPhase(checkpoint),
  ];
}

function taskCounts(units: Checkpoint['units']): string {
  const tasks = units.flatMap((unit) => unit.tasks);
  return Object.entries(STATUS_WORDS)
    .map(([status, word]) => [tasks.filter((task) => task.status === status).length, word])
    .filter(([n]) => n)
    .map((parts) => parts.join(' '))
    .join(', ');
}

function blocked({ units, claims }: Checkpoint): string[] {
  return blockedLines(
    units.flatMap(({ id, tasks }) =>
      tasks
        .filter((task) => task.status === 'blocked')
        .map(({ n, text }) => ({ unit: id, n, text, reason: claims[id]?.reasons[n] ?? '' })),
    ),
  );
}

/** Each MANUAL task that is left, with what its implementer said a person must do. */
export function manualTasks({ units, claims }: Checkpoint): ManualTask[] {
  return units.flatMap(({ id, tasks }) => {
    const claim = claims[id];
    const left = tasks.filter((task) => task.status === 'manual');
    // The notes say what is left only where it was the implementer who handed the task over.
    const notes = left.some(({ n }) => claim?.manual.includes(n)) ? claim?.notes : '';
    return left.map(({ n, text }, at) => {
      const said = [claim?.reasons[n], at === left.length - 1 && notes];
      return { unit: id, n, text, instructions: said.flatMap((one) => one || []) };
    });
  });
}

function manual(checkpoint: Checkpoint): string[] {
  return manualTasks(checkpoint).flatMap(({ unit, n, text, instructions }) => [
    `${oneLine(unit)} task ${n}: ${oneLine(text, 1000)}`,
    ...instructions.flatMap((one) => indent(quoted(one))),
  ]);
}

/** What passed its gates, yet a person should look at. A feature's ending lists its own. */
export function reviewPassages({ plans, feature }: RunSummary): Message[] {
  if (feature) return [];
  const jobs = plans.flatMap((plan) => withEarlierJobs(plan).jobs).filter(({ outcome }) => outcome === 'passed');
  return toReview({ jobs });
}

function toReview(plan: Pick<PlanSummary, 'jobs'>): Message[] {
  const unverified = unverifiedOf(plan).flatMap(({ unit, subject, n, text, evidence }) => [
    `${oneLine(unit)} ${subject} ${n}: ${oneLine(withoutMarkup(text), 500)}`,
    `  To decide it: ${oneLine(evidence, 500)}`,
  ]);
  return [
    ...section('warn', 'UNVERIFIED', unverified),
    ...section('warn', OUT_OF_SCOPE, findingsOf(plan).filter(isOutOfScope).map(noteLine)),
  ];
}

function doubts(plan: PlanSummary): Message[] {
  const remarks = notesOf(plan).filter((note) => !isOutOfScope(note));
  return [
    ...proofSection(plan.jobs),
    ...toReview(plan),
    ...section('heading', 'Remarks', unique(remarks.map(noteLine))),
    ...flakySection(plan.flaky),
    ...section('warn', 'Excused', findingsOf(plan).flatMap(excusedLines)),
    ...section('warn', 'Skipped', skipped(plan)),
  ];
}

/** The findings that failed nothing. That no check ran is told under Skipped. */
function notesOf(plan: Pick<PlanSummary, 'jobs'>): Finding[] {
  return findingsOf(plan).filter(({ excused, blocking, kind }) => !excused && !blocking && kind !== 'no-checks');
}

function noteLine(finding: Finding): string {
  return `${list(finding.units)}: ${findingText(finding)}`;
}

export function excusedLines(finding: Finding): string[] {
  if (!finding.excused) return [];
  const { by, reason } = finding.excused;
  return [
    `${list(finding.units)}: ${findingText(finding)} [${oneLine(finding.id)}]`,
    `  ${EXCUSES[by]}${reason ? `: ${oneLine(reason, 500)}` : ''}`,
  ];
}

function skipped({ jobs, checkpoint }: PlanSummary): string[] {
  return jobs.flatMap(({ units, gates, skippedGates, skippedUnits }) => {
    const ids = list(units.filter((id) => !skippedUnits.includes(id)));
    const isUi = checkpoint?.units.some((unit) => unit.ui && units.includes(unit.id));
    const verified = gates.verify?.status === 'FAIL' ? undefined : gates.verify;
    return [
      ...skippedGates.map((gate) => `${ids}: you skipped the ${GATE_NAMES[gate].toLowerCase()} gate; it did not pass`),
      ...skippedUnits.map((id) => `${oneLine(id)}: you skipped this sprint`),
      ...(verified && !verified.checks.length ? [`${ids}: no check command ran`] : []),
      ...(verified && isUi && !gates.wave_test && !skippedGates.includes('wave_test')
        ? [`${ids}: the wave test was skipped, so no browser has seen this work`]
        : []),
      ...(verified?.scope === 'SKIPPED' ? [`${ids}: test integrity and scope were SKIPPED, outside git`] : []),
      ...(verified && !verified.reviewed ? [`${ids}: no model reviewed the criteria`] : []),
    ];
  });
}

function nextPhase({ next, plan }: Checkpoint): Message[] {
  if (!next) return [];
  return [
    passage('heading', `Next: ${planName(next)}`, [
      ...next.units.map(({ id, title }) => unitName(plan, id, title)),
      ...(next.goal ? [`First goal: ${oneLine(next.goal, 300)}`] : []),
    ]),
  ];
}
