import type { Ending } from '../../model/endings.ts';
import type { Entry } from '../../model/events.ts';
import { isFailure } from '../../model/records.ts';
import { type JobSummary, openInWorkspaces, type RunSummary } from '../../state/run-summary.ts';
import { oneLine, shellQuote } from '../../system/text.ts';
import { count, list } from '../format.ts';
import { attemptText, commitRange } from './names.ts';
import { type Message, passage } from './passage.ts';
import { assignedPassage } from './remote.ts';

// What is said differently of jobs that run side by side, each in a workspace.

/** The line for an isolated job's entry. Undefined where it is that of any other job. */
export function isolatedStep(entry: Entry, job: JobSummary, { maxAttempts }: RunSummary): Message | null | undefined {
  const units = list(job.units);
  switch (entry.type) {
    case 'gate.started':
      return entry.gate === 'merge' ? passage('quiet', `… Merge — ${units} is in the merge queue`) : undefined;
    case 'gate.finished': {
      const { gate, status, checks, findings } = entry.result;
      // The commit in the workspace only tries the hooks. The landing's line has the real one.
      if (gate === 'commit' && status !== 'FAIL') return null;
      if (gate !== 'merge') return undefined;
      const passed = list(checks.map(({ command }) => oneLine(command, 60)));
      if (status !== 'FAIL')
        return passed ? passage('good', `✓ Merge — ${units} (on the merged tree: ${passed})`) : null;
      const used = entry.attempt - 1;
      if (!maxAttempts || used < maxAttempts) return null;
      const failures = count(findings.filter(isFailure).length, 'failure');
      return passage('bad', `✗ Merge — ${units} (${attemptText(used, maxAttempts)}): ${failures}`);
    }
    case 'remote.assigned':
      return assignedPassage(job);
    case 'landing.resumed':
      return passage('plain', `• Finishing the landing of ${units}, which an earlier run began`);
    case 'landing.cancelled':
      return passage('plain', `• The landing of ${units} stopped before it wrote anything, so it starts again`);
    case 'wave.closed':
      return entry.outcome === 'passed' ? landedLine(job) : null;
    default:
      return undefined;
  }
}

function landedLine({ units, commits, marks = [] }: JobSummary): Message {
  const landed = `Landed — ${list(units)}${commits ? ` (${commitRange(commits)})` : ''}`;
  const blocked = marks.filter(({ status }) => status === 'blocked').length;
  if (blocked === 0) return passage('good', `✓ ${landed}`);
  return passage('warn', `! ${landed}, but not finished: ${count(blocked, 'task')} BLOCKED`);
}

/** `attempt` is that of a `gate.retried` of the merge. Its first return uses no attempt. */
export function mergeReturnText(attempt: number, maxAttempts: number): string {
  return `sent back, ${attempt <= 2 ? 'no attempt used' : attemptText(attempt - 1, maxAttempts)}`;
}

/** The lines of several jobs interleave, so each must say whose it is. */
export function namingUnits(line: Message, { units }: JobSummary): Message {
  if (units.some((id) => line.head.includes(oneLine(id)))) return line;
  return { ...line, head: line.head.replace(/^([…✓✗!•↻⚠] )?/, (sign) => `${sign}${list(units)}: `) };
}

/** An ending's passages, with why each other job stopped and where all the open work is. */
export function withOpenUnits(
  ending: Ending,
  summary: RunSummary,
  passagesOf: (ending: Ending) => Message[],
): Message[] {
  const own = passagesOf(ending);
  const open = openInWorkspaces(summary);
  // A job's own record of a budget has what was spent at that moment. The run's has the total.
  const jobStops = open.flatMap(({ stop }) => (stop && stop.kind !== 'budget' ? stop : []));
  const others = [...jobStops, ...summary.otherEndings].flatMap(passagesOf);
  const landing = [...summary.jobs.values()].filter(({ outcome, isLanding }) => outcome === 'open' && isLanding);
  if (open.length + others.length + landing.length === 0) return own;
  const unitsOf = (jobs: JobSummary[]): string => list(jobs.flatMap(({ units }) => units));
  const begun = passage('plain', `The landing of ${unitsOf(landing)} has begun, so your checkout may hold that work.`);
  const isAdvice = ({ tone }: Message): boolean => tone === 'heading';
  const where = passage(
    'plain',
    `None of the work of ${unitsOf(open)} is in your checkout. To look at it or fix it, go to its workspace:`,
    [
      ...open.map(({ units, workspace = '' }) => `${list(units)}: ${oneLine(shellQuote(workspace), 4096)}`),
      `To see the changes: phase-run diff ${shellQuote(oneLine(open[0]?.units[0] ?? ''))}`,
    ],
  );
  const all = [
    ...[...own, ...others].filter((one) => !isAdvice(one)),
    ...(landing.length > 0 ? [begun] : []),
    ...(open.length > 0 ? [where] : []),
    ...others.filter(({ head }) => head === 'Choices'),
    ...own.filter(isAdvice),
  ];
  const choices = all.filter(({ head }) => head === 'Choices');
  // Each list pads its columns to its own width.
  const rows = new Map(choices.flatMap(({ body }) => body).map((row) => [row.replace(/ +/g, ' '), row]));
  const joined = passage('heading', 'Choices', [...rows.values()]);
  const shown = all.map((one) => (choices.includes(one) ? joined : one));
  return [...new Map(shown.map((one) => [JSON.stringify(one), one])).values()];
}
