import { lastEventTime, type RecordedRun } from '../../commands/status/runs.ts';
import type { PlanSummary, RunSummary } from '../../state/run-summary.ts';
import { oneLine, shellQuote } from '../../system/text.ts';
import { featureProgressPassages } from '../feature/ending.ts';
import { list, shellLine } from '../format.ts';
import { runJson } from '../json.ts';
import { type Outcome, outcomeOf, sinceNote } from '../status/outcome.ts';
import { type Present, takenBackIn, upToDate } from '../status/present.ts';
import { summaryOf, treeName, when } from '../status/recorded.ts';
import { stepProgressPassages } from '../steps/wording.ts';
import { unitToLookAt } from '../unit-states.ts';
import { verifyText } from '../verify.ts';
import { checkpointPassages } from '../wording/checkpoint.ts';
import { planName } from '../wording/names.ts';
import { parkedLines } from '../wording/parked.ts';
import { type Message, passage, section } from '../wording/passage.ts';
import { queueReportPassages } from '../wording/queue-report.ts';
import { wordsOf } from '../wording/workflows.ts';
import { type UsageTables, usageTables, usageText } from './usage.ts';

/** A run's report. Its tables of time and cost stand between `before` and `after`. */
export interface Report {
  heading: Message;
  before: Message[];
  usage: UsageTables;
  after: Message[];
}

const WAVE_WORDS = { passed: 'passed', open: 'not finished', abandoned: 'given up', parked: 'parked' };

/** `all` are the runs that `run` was chosen from. */
export function buildReport(run: RecordedRun, all: RecordedRun[], present?: Present): Report {
  const isLive = run.state === 'live';
  const { summary, since } = upToDate(summaryOf(run), runsAfter(run), isLive ? undefined : present);
  const outcome = isLive ? undefined : outcomeOf(summary, since);
  const ofPlans = summary.plans.flatMap((plan) => planPassages(plan, summary));
  const passages = [...ofPlans, ...closingPassages(run, summary, outcome)];
  // The tables take the place of the shorter account that a run prints itself.
  const last = passages.findLastIndex(({ isUsage }) => isUsage);
  const at = last < 0 ? ofPlans.length : last;
  const unit = unitToLookAt(summary);
  const more = [...(unit ? [`phase-run log ${shellQuote(oneLine(unit))}`] : ['phase-run log']), 'phase-run status'];
  return {
    heading: runHeading(run, [...choiceNotes(run, all), `State: ${outcome?.word ?? 'Running'}`]),
    before: passages.slice(0, at).filter(({ isUsage }) => !isUsage),
    usage: usageTables(summary, lastEventTime(run)),
    after: [
      ...passages.slice(at).filter(({ isUsage }) => !isUsage),
      passage('heading', 'To see what the agents did, and what is next:', more),
    ],
  };
}

export function reportPassages({ heading, before, usage, after }: Report): Message[] {
  return [heading, ...before, passage('heading', usage.head, usageText(usage)), ...after];
}

export function reportJson(run: RecordedRun): object {
  const { started, tree } = run;
  return {
    ...runJson(summaryOf(run)),
    run: { id: started.run, command: started.command, startedAt: started.ts, worktree: tree.here ? null : tree.name },
  };
}

function choiceNotes(run: RecordedRun, all: RecordedRun[]): string[] {
  const live = all.filter((other) => other !== run && other.state === 'live');
  const hasOwn = all.some(({ tree, state }) => tree.here && state !== 'live');
  return [
    ...(run.tree.here ? [] : [hasOwn ? "It is newer than this tree's last run." : 'No run has ended in this tree.']),
    ...live.map(({ started }) => `Still running, and not in this report: ${shellLine(started.command, 200)}`),
  ];
}

function planPassages(plan: PlanSummary, summary: RunSummary): Message[] {
  if (plan.checkpoint && wordsOf(summary.workflow).layout === 'phases') return stepProgressPassages(plan);
  const endedBadly = plan === summary.plans.at(-1) && summary.ending && summary.exitCode !== 0;
  if (plan.checkpoint) return checkpointPassages(plan, endedBadly ? 'short' : 'full');
  if (summary.ending) return featureProgressPassages(summary);
  const waves = plan.jobs.map(
    ({ units, outcome, workspace }) =>
      `${outcome === 'passed' ? '✓' : '·'} ${list(units)}: ${WAVE_WORDS[outcome]}${workspace && outcome === 'open' ? `, in ${oneLine(workspace, 4096)}` : ''}`,
  );
  return [passage('heading', planName(plan.plan) || 'Tasks', waves)];
}

function closingPassages(run: RecordedRun, summary: RunSummary, outcome: Outcome | undefined): Message[] {
  const { ending, report, parked, workflow, root } = summary;
  if (!ending)
    return [
      ...section('warn', 'Parked', parkedLines(parked, wordsOf(workflow).layout === 'list', root)),
      ...(outcome?.passages ?? unendedPassages(run)),
    ];
  const [verdict, ...lines] = verifyText(summary).trimEnd().split('\n');
  return [
    ...(verdict ? [passage('heading', verdict, lines)] : []),
    ...(report ? queueReportPassages(report, summary) : []),
    ...(outcome?.passages ?? []),
  ];
}

export function runsAfter(run: RecordedRun): RecordedRun[] {
  return run.tree.runs.slice(run.tree.runs.indexOf(run) + 1);
}

export function runHeading(run: RecordedRun, notes: string[] = []): Message {
  const { started, tree } = run;
  return passage('heading', `Run: ${shellLine(started.command, 1000)}`, [
    `Started ${when(started.ts)}${tree.here ? '' : `, in ${treeName(tree)}`}`,
    ...notes,
    ...(run.state === 'killed' ? [`Its last event was at ${when(lastEventTime(run))}`] : []),
    ...takenBackIn(runsAfter(run)).map(sinceNote),
  ]);
}

/** The ending of a run that has none. */
export function unendedPassages(run: RecordedRun): Message[] {
  if (run.state !== 'live') return outcomeOf(summaryOf(run)).passages;
  const head = `… It is still running (pid ${run.started.pid}). To follow it:`;
  return [passage('heading', head, ['phase-run log --follow'])];
}
