import { appendFileSync, closeSync, fstatSync, ftruncateSync, mkdirSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import type { Entry, EventOf, Listener } from '../model/events.ts';
import type { Schedule } from '../model/plan-reports.ts';
import type { Problem } from '../model/problem.ts';
import { type Claim, type GateResult, isFailure } from '../model/records.ts';
import type { RunSummary } from '../state/run-summary.ts';
import { errorMessage } from '../system/errors.ts';
import { readIfExists, writeAtomic } from '../system/files.ts';
import { oneLine, plain } from '../system/text.ts';
import { count } from './format.ts';
import { coverage } from './wording/names.ts';
import { proofsIn, proofText } from './wording/proof.ts';

interface RunLogLine {
  v: 1;
  ts: string;
  phase: number;
  wave: number;
  sprint: string;
  gate: 'implement' | 'task' | 'verify' | 'wave_test' | 'doc_sync';
  result: 'start' | 'pass' | 'blocked' | 'partial' | 'warn' | 'fail';
  attempt: number;
  max: number;
  summary: string;
  files?: string[];
}

type Row = Pick<RunLogLine, 'sprint' | 'gate' | 'result' | 'attempt' | 'summary' | 'files'>;

interface Logged {
  /** Verify's attempt when each unit last started. */
  attempts: Map<string, number>;
  /** Units whose `implement` outcome is still to be logged. */
  pending: Set<string>;
  /** The depth of each isolated job, which stands for its wave. */
  depths: Map<string, number | undefined>;
}

/** Appends to `docs/phases/.runs/phase-N.jsonl`, the format that phase viewers read. */
export function runLogView(summary: RunSummary, workspaceRoot: string, warn: (problem: Problem) => void): Listener {
  const folder = join(workspaceRoot, 'docs', 'phases', '.runs');
  const linesOf = runLogLines(summary);
  let warned = false;
  return (entry) => {
    const lines = linesOf(entry);
    if (!lines[0]) return;
    const file = join(folder, `phase-${lines[0].phase}.jsonl`);
    try {
      prepareFolder(folder);
      append(file, lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
    } catch (error) {
      if (warned) return;
      warned = true;
      warn({
        file,
        message: `The run log could not be written: ${errorMessage(error)}`,
        hint: 'The run goes on, but tools that read this log will miss these lines.',
      });
    }
  };
}

// Done before every line, since an agent's `git clean -x` removes the folder.
function prepareFolder(folder: string): void {
  mkdirSync(folder, { recursive: true });
  const ignore = join(folder, '.gitignore');
  if (!/^\*$/m.test(readIfExists(ignore)?.toString() ?? '')) writeAtomic(ignore, '*\n');
}

function append(file: string, text: string): void {
  const fd = openSync(file, 'a+');
  try {
    const { size } = fstatSync(fd);
    const last = Buffer.from('\n');
    if (size) readSync(fd, last, 0, 1, size - 1);
    try {
      appendFileSync(fd, last.toString() === '\n' ? text : `\n${text}`);
    } catch (error) {
      // A full disk must not leave half a line.
      ftruncateSync(fd, size);
      throw error;
    }
  } finally {
    closeSync(fd);
  }
}

/** Turns each entry of a run into the run log's lines for it. `run` already holds the entry. */
export function runLogLines(run: RunSummary): (entry: Entry) => RunLogLine[] {
  const logged: Logged = { attempts: new Map(), pending: new Set(), depths: new Map() };
  return (entry) => {
    if (entry.type === 'wave.opened' || entry.type === 'wave.resumed') logged.depths.set(entry.wave, entry.depth);
    const job = run.jobs.get(entry.job ?? '');
    const phase = job?.plan.phase;
    if (!job || phase === undefined) return [];
    const rows = rowsOf(logged, entry, run.plans.find(({ plan }) => plan.path === job.plan.path)?.schedule);
    return rows.map(({ sprint, gate, result, attempt, summary, files }) => ({
      v: 1,
      ts: entry.ts.replace(/\.\d+Z$/, 'Z'),
      phase,
      wave: logged.depths.get(entry.job ?? '') ?? job.index,
      sprint,
      gate,
      result,
      attempt,
      max: gate === 'doc_sync' ? 1 : run.maxAttempts,
      summary: oneLine(summary, 200),
      ...(files && { files }),
    }));
  };
}

function rowsOf(logged: Logged, entry: Entry, schedule?: Schedule): Row[] {
  switch (entry.type) {
    case 'wave.resumed':
      for (const unit of Object.keys(entry.units)) logged.pending.add(unit);
      return [];
    case 'unit.started':
      logged.attempts.set(entry.unit, entry.attempt);
      logged.pending.add(entry.unit);
      return [{ sprint: entry.unit, gate: 'implement', result: 'start', attempt: entry.attempt, summary: '' }];
    case 'task.progress': {
      const result = entry.state === 'start' ? 'start' : 'pass';
      const attempt = logged.attempts.get(entry.unit) ?? 1;
      return [{ sprint: entry.unit, gate: 'task', result, attempt, summary: String(entry.n) }];
    }
    case 'gate.started':
      return entry.gate === 'verify' ? implementRows(logged, entry) : [];
    case 'gate.finished': {
      const { gate } = entry.result;
      if (gate !== 'verify' && gate !== 'wave_test') return [];
      return entry.units.map((sprint) => ({
        sprint,
        gate,
        attempt: entry.attempt,
        ...verdictFor(sprint, entry.result, schedule?.units.find(({ id }) => id === sprint)?.criteria.length ?? 0),
      }));
    }
    case 'sync.finished':
      return entry.units.map((sprint) => ({
        sprint,
        gate: 'doc_sync',
        result: 'pass',
        attempt: 1,
        summary: `${count(entry.redo ? 0 : entry.marks.filter((mark) => mark.unit === sprint).length, 'task')} updated`,
        files: entry.files.filter((file) => !/(^|\/)docs\/phases\//.test(file)),
      }));
    case 'sync.failed': {
      const summary = entry.problems[0]?.message ?? '';
      return entry.units.map((sprint) => ({ sprint, gate: 'doc_sync', result: 'fail', attempt: 1, summary }));
    }
    default:
      return [];
  }
}

function implementRows(logged: Logged, { units, claims, attempt }: EventOf<'gate.started'>): Row[] {
  return units.flatMap((sprint): Row[] => {
    const claim = claims[sprint];
    if (!claim || !logged.pending.delete(sprint)) return [];
    const result = claim.blocked.length ? 'blocked' : 'pass';
    return [{ sprint, gate: 'implement', result, attempt, summary: claimSummary(claim) }];
  });
}

function claimSummary({ completed, blocked, notes }: Claim): string {
  const tasks = [completed.length && `done ${completed.join(',')}`, blocked.length && `blocked ${blocked.join(',')}`];
  return [tasks.filter(Boolean).join('; '), plain(notes).trim().split('\n')[0]].filter(Boolean).join(' — ');
}

function verdictFor(unit: string, result: GateResult, declared: number): Pick<Row, 'result' | 'summary'> {
  const findings = result.findings.filter((finding) => !finding.excused && finding.units.includes(unit));
  const criteria = result.verdicts.filter((verdict) => verdict.unit === unit && verdict.subject === 'criterion');
  const total = criteria.length || (result.reviewed ? 0 : declared);
  const met = criteria.filter(({ verdict }) => verdict === 'MET').length;
  const unverified = total - criteria.filter(({ verdict }) => verdict !== 'UNVERIFIED').length;
  const tally = `criteria ${met}/${total} met${unverified ? `; ${unverified} unverified` : ''}`;
  if (result.status === 'FAIL' && result.affected.includes(unit)) {
    return { result: 'fail', summary: (findings.find(isFailure) ?? findings[0])?.message ?? tally };
  }
  if (result.gate === 'wave_test') {
    return { result: findings.length ? 'warn' : 'pass', summary: findings[0]?.message ?? coverage(result) ?? tally };
  }
  const doubted =
    unverified > 0 ||
    findings.length > 0 ||
    result.verdicts.some((verdict) => verdict.unit === unit && verdict.verdict !== 'MET') ||
    !result.checks.length ||
    result.checks.some((check) => check.optional && !check.ok);
  const summary = [tally, ...proofsIn(result, unit).map(proofText)].join('; ');
  return { result: result.status !== 'PASS' && doubted ? 'partial' : 'pass', summary };
}
