import type { QueueReport, RedTest } from '../../model/plan-reports.ts';
import type { RunSummary } from '../../state/run-summary.ts';
import { oneLine, unique } from '../../system/text.ts';
import { count, indent, list } from '../format.ts';
import { findingText } from './causes.ts';
import { excusedLines } from './checkpoint.ts';
import { commitRange, planName } from './names.ts';
import { parkedDetail, parkedLine, RETRY_PARKED, recoverCommand } from './parked.ts';
import { type Message, passage, section } from './passage.ts';
import { proofLines, proofsIn } from './proof.ts';
import { flakySection } from './tests.ts';
import { usagePassage } from './usage.ts';

type Completed = QueueReport['completed'][number];

/** The morning report. The run's ending follows it. An error goes to stderr, so its first line is given here too. */
export function queueReportPassages(report: QueueReport, summary: RunSummary): Message[] {
  const { completed, parked, skipped, left, stopped = [], followUps, forYou = [], redTests = [], added = [] } = report;
  // The report does not know of a landing that an earlier run began and this one finished.
  const finished = [...summary.jobs.values()]
    .flatMap(({ isLanding, outcome, units }) => (isLanding && outcome === 'passed' ? units : []))
    .filter((id) => !completed.some(({ unit }) => unit === id))
    .map((id) => `✓ ${oneLine(id)} — built by an earlier run, and landed by this one`);
  const counts = [
    `${completed.length + finished.length} completed`,
    parked.length && `${parked.length} parked`,
    forYou.length && `${forYou.length} for you to do`,
    stopped.length && `${stopped.length} stopped`,
    skipped.length && `${skipped.length} skipped`,
    left.length && `${left.length} not reached`,
  ];
  const parkedTasks = parked.flatMap((task) => [
    parkedLine(task.parked),
    ...indent([
      `${oneLine(task.title)}${task.earlier ? ' (parked by an earlier run, and not tried in this one)' : ''}`,
      ...parkedDetail(task.parked, true, summary.root, summary.isolated),
    ]),
  ]);
  const skippedTasks = skipped.map(
    ({ unit, title, waitsFor }) => `${oneLine(unit)} — ${oneLine(title, 100)}: waits for ${list(waitsFor)}`,
  );
  return [
    passage('heading', `${planName(report.plan) || 'Tasks'}: ${counts.filter(Boolean).join(', ')}`),
    ...section('good', 'Completed', [
      ...finished,
      ...completed.flatMap((task) => [completedLine(task), ...indent(completedDetail(task, summary))]),
    ]),
    ...section('warn', 'Parked', parked.length ? [...parkedTasks, RETRY_PARKED] : []),
    ...forYouSection(forYou),
    ...section('bad', 'Tests that should pass by now', redTests.filter(({ due }) => due).map(redTestLine)),
    ...section('heading', 'Tests that later tasks must make pass', redTests.filter(({ due }) => !due).map(redTestLine)),
    ...section(
      'warn',
      summary.isolated ? 'Stopped' : 'Stopped, with its work in the tree',
      stopped.length ? [list(stopped)] : [],
    ),
    ...flakySection(summary.plans.flatMap(({ flaky }) => flaky)),
    ...section('warn', 'Skipped', skippedTasks),
    ...section('heading', 'Added during the run', added.length ? [list(added, 40)] : []),
    ...section('heading', 'Not reached', left.length ? [list(left, 40)] : []),
    ...section(
      'heading',
      'Follow-ups that the implementers noted',
      unique(followUps.map(({ unit, text }) => `${oneLine(unit)}: ${oneLine(text, 1000)}`)),
    ),
    usagePassage(summary),
    ...errorPassages(summary),
  ];
}

export function forYouSection(tasks: QueueReport['forYou'] = []): Message[] {
  const lines = tasks.flatMap(({ unit, title, status, reason, parked }) => [
    `${status.toUpperCase()} ${oneLine(unit)} — ${oneLine(title)}`,
    ...indent([
      oneLine(reason, 1000),
      ...(parked ? [`Its work so far, which nothing has checked: ${recoverCommand(parked, true)}`] : []),
    ]),
  ]);
  const hasManual = tasks.some(({ status }) => status === 'manual');
  const advice =
    'Tick a MANUAL task once you have done it. Later runs skip it, unless you reword it or add --retry-parked.';
  return section('warn', 'For you to do', hasManual ? [...lines, advice] : lines);
}

function redTestLine({ test, unit, status }: RedTest): string {
  return `${oneLine(test, 300)} — added by ${oneLine(unit)}, ${status === 'red' ? 'still red' : 'no longer runs'}`;
}

export function completedLine({ unit, from, to, verified }: Completed): string {
  return `✓ ${oneLine(unit)} — ${commitRange({ from, to })} — ${count(verified, 'criterion', 'criteria')} verified`;
}

function completedDetail({ unit, title, reviewed, unshown }: Completed, { plans }: RunSummary): string[] {
  const wave = plans
    .flatMap((plan) => plan.jobs)
    .findLast(({ units, outcome }) => outcome === 'passed' && units.includes(unit));
  const findings = Object.values(wave?.gates ?? {}).flatMap((result) => result.findings);
  const excused = findings.flatMap(excusedLines);
  return [
    oneLine(title),
    ...(reviewed ? [] : ['No model reviewed the criteria.']),
    ...proofsIn(wave?.gates.verify, unit).flatMap(proofLines),
    ...unshown.flatMap(({ subject, n, text, evidence }) => [
      `Accepted, but not verified: ${subject} ${n}: ${oneLine(text, 500)}`,
      ...(evidence ? [`  ${oneLine(evidence, 500)}`] : []),
    ]),
    ...(excused.length ? ['Excused:', ...indent(excused)] : []),
    ...unique(findings.filter((note) => !note.blocking && !note.excused).map((note) => `Remark: ${findingText(note)}`)),
  ];
}

function errorPassages({ ending }: RunSummary): Message[] {
  if (ending?.kind !== 'error') return [];
  return [passage('bad', `✗ Stopped by an error: ${oneLine(ending.problems[0]?.message ?? '', 300)}`)];
}
