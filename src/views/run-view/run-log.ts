import { oneLine } from '../../system/text.ts';
import { attemptText } from '../wording/names.ts';
import { passage, type Tone } from '../wording/passage.ts';
import { addLine, emptyRunView } from './run-view.ts';
import type { RunView, Span, UnitStage, UnitView } from './types.ts';
import { unitOf } from './units.ts';

/** A line of a run log, as far as it can be trusted: other tools write these too. */
interface Line {
  at: number;
  sprint: string;
  gate: string;
  result: string;
  wave: number;
  attempt: number;
  max: number;
  summary: string;
  files: string[];
}

const GATES = new Map([
  ['implement', 'Implement'],
  ['verify', 'Verify'],
  ['wave_test', 'Wave test'],
  ['doc_sync', 'Plan'],
]);
const RESULTS = new Map<string, [Tone, string]>([
  ['start', ['quiet', '…']],
  ['pass', ['good', '✓']],
  ['fail', ['bad', '✗']],
]);

/** The fold of a bare run log. `add` updates `runView` in place, and says how many lines it could not understand. */
export function createRunLogView(name: string): { runView: RunView; add(values: object[]): number } {
  const runView = emptyRunView();
  runView.bare = name;
  const lastEventTime = new Map<string, number>();
  function add(values: object[]): number {
    let damaged = 0;
    for (const value of values) {
      const line = lineOf(value);
      if (!line) {
        damaged++;
        continue;
      }
      if ('phase' in value && typeof value.phase === 'number') runView.bare = `Phase ${value.phase}`;
      fold(runView, line, lastEventTime.get(line.sprint) ?? line.at);
      lastEventTime.set(line.sprint, line.at);
    }
    return damaged;
  }
  return { runView, add };
}

function lineOf(value: object): Line | null {
  const { ts, sprint, gate, result, wave, attempt, max, summary, files } = value as Record<string, unknown>;
  const at = typeof ts === 'string' ? Date.parse(ts) : Number.NaN;
  if (Number.isNaN(at) || typeof gate !== 'string' || typeof result !== 'string') return null;
  if (typeof sprint !== 'string' && typeof sprint !== 'number') return null;
  const whole = (n: unknown, otherwise: number): number => (Number.isInteger(n) ? (n as number) : otherwise);
  return {
    at,
    sprint: oneLine(String(sprint), 60),
    gate,
    result,
    wave: whole(wave, 1),
    attempt: whole(attempt, 1),
    max: whole(max, 0),
    summary: typeof summary === 'string' || typeof summary === 'number' ? oneLine(String(summary), 1000) : '',
    files: Array.isArray(files) ? files.filter((file) => typeof file === 'string') : [],
  };
}

/** `since` is the time of the sprint's line before this one, since a log may tell only when a step ended. */
function fold(runView: RunView, line: Line, since: number): void {
  const { at, sprint, gate, result, attempt, max, summary } = line;
  runView.from = Math.min(runView.from || at, at);
  runView.to = Math.max(runView.to, at);
  const unit = unitOf(runView, sprint);
  unit.name = `Sprint ${sprint}`;
  if (runView.opened.at(-1)?.index !== line.wave) runView.opened.push({ index: line.wave, units: [] });
  const wave = runView.opened.at(-1)?.units;
  if (wave && !wave.includes(sprint)) wave.push(sprint);
  if (gate === 'task') {
    task(unit, line);
    return;
  }
  if (gate === 'implement' || gate === 'verify') {
    unit.attempt = unit.attemptsInAll = attempt;
    runView.summary.maxAttempts = max;
  }
  if (gate === 'implement' && unit.stage === 'failed') {
    runView.retries++;
    runView.logSpans.push({ kind: 'retry', lane: unit.name, unit: sprint, label: 'Sent back', from: since, to: since });
  }
  unit.stage = stageAfter(line, unit.stage);

  const name = GATES.get(gate) ?? oneLine(gate, 40);
  const [tone, sign] = RESULTS.get(result) ?? ['warn', '!'];
  const outcome = [result === 'start' ? 'started' : !RESULTS.has(result) && oneLine(result, 40), summary];
  const told = outcome.filter(Boolean).join('; ') || result;
  const tries = attempt > 1 ? ` (${attemptText(attempt, max)})` : '';
  addLine(runView, at, passage(tone, `${sign} ${name} — ${sprint}${tries}: ${told}`));
  if (result === 'start') return;
  unit.history.push({ kind: 'line', at, attempt, passage: passage(tone, `${sign} ${name}: ${told}`, line.files) });
  const kind: Span['kind'] = gate === 'implement' ? 'build' : gate === 'verify' ? 'judge' : 'check';
  const from = Math.min(since, at);
  runView.logSpans.push({ kind, lane: unit.name, unit: sprint, label: name, from, to: at, failed: result === 'fail' });
}

function task(unit: UnitView, { summary, result }: Line): void {
  const n = Number.parseInt(summary, 10);
  if (Number.isNaN(n)) return;
  if (!unit.progress.has(n)) unit.tasks.push({ n, text: `Task ${n}`, status: 'open', modules: [] });
  unit.progress.set(n, result === 'pass' ? 'done' : 'start');
}

function stageAfter({ gate, result, attempt }: Line, before: UnitStage): UnitStage {
  if (result === 'fail') return 'failed';
  if (result === 'blocked') return 'blocked';
  if (result === 'start') return gate !== 'implement' ? 'checking' : attempt > 1 ? 'retrying' : 'building';
  if (before === 'blocked' && gate !== 'implement') return before;
  return gate === 'doc_sync' ? 'done' : 'built';
}
