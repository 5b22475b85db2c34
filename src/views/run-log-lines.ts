import type { Entry, EventOf } from '../model/events.ts';
import { type Claim, type GateResult, isFailure } from '../model/records.ts';
import { oneLine, plain } from '../system/text.ts';
import { count } from './format.ts';
import { coverage } from './wording/names.ts';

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

interface State {
  max: number;
  phase: number | undefined;
  wave: number;
  /** How many criteria each unit has. */
  criteria: Map<string, number>;
  /** Verify's attempt when each unit last started. */
  attempts: Map<string, number>;
  /** Units whose `implement` outcome is still to be logged. */
  pending: Set<string>;
}

/** Turns each entry of a run into the run log's lines for it. */
export function runLogFold(): (entry: Entry) => RunLogLine[] {
  const state: State = {
    max: 0,
    phase: undefined,
    wave: 0,
    criteria: new Map(),
    attempts: new Map(),
    pending: new Set(),
  };
  return (entry) => {
    const rows = rowsOf(state, entry);
    const { phase, wave } = state;
    if (phase === undefined) return [];
    return rows.map(({ sprint, gate, result, attempt, summary, files }) => ({
      v: 1,
      ts: entry.ts.replace(/\.\d+Z$/, 'Z'),
      phase,
      wave,
      sprint,
      gate,
      result,
      attempt,
      max: gate === 'doc_sync' ? 1 : state.max,
      summary: oneLine(summary, 200),
      ...(files && { files }),
    }));
  };
}

function rowsOf(state: State, entry: Entry): Row[] {
  switch (entry.type) {
    case 'run.started':
      state.max = entry.maxAttempts;
      return [];
    case 'plan.scheduled':
      state.criteria = new Map(entry.schedule.units.map((unit) => [unit.id, unit.criteria.length]));
      return [];
    case 'wave.opened':
    case 'wave.resumed':
      state.phase = entry.plan.phase;
      state.wave = entry.index;
      state.pending = new Set(entry.type === 'wave.resumed' ? Object.keys(entry.units) : []);
      return [];
    case 'unit.started':
      state.attempts.set(entry.unit, entry.attempt);
      state.pending.add(entry.unit);
      return [{ sprint: entry.unit, gate: 'implement', result: 'start', attempt: entry.attempt, summary: '' }];
    case 'task.progress': {
      const result = entry.state === 'start' ? 'start' : 'pass';
      const attempt = state.attempts.get(entry.unit) ?? 1;
      return [{ sprint: entry.unit, gate: 'task', result, attempt, summary: String(entry.n) }];
    }
    case 'gate.started':
      return entry.gate === 'verify' ? implementRows(state, entry) : [];
    case 'gate.finished': {
      const { gate } = entry.result;
      if (gate === 'commit' || gate === 'evaluate') return [];
      return entry.units.map((sprint) => ({
        sprint,
        gate,
        attempt: entry.attempt,
        ...verdictFor(sprint, entry.result, state.criteria.get(sprint) ?? 0),
      }));
    }
    case 'sync.finished':
      return entry.units.map((sprint) => ({
        sprint,
        gate: 'doc_sync',
        result: 'pass',
        attempt: 1,
        summary: `${count(entry.marks.filter((mark) => mark.unit === sprint).length, 'task')} updated`,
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

function implementRows(state: State, { units, claims, attempt }: EventOf<'gate.started'>): Row[] {
  return units.flatMap((sprint): Row[] => {
    const claim = claims[sprint];
    if (!claim || !state.pending.delete(sprint)) return [];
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
  return { result: result.status !== 'PASS' && doubted ? 'partial' : 'pass', summary: tally };
}
