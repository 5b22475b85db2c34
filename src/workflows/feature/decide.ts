import { type Cycle, type Evaluation, type FeatureOutcome, idsWith } from '../../model/feature.ts';

export type Decision = Exclude<FeatureOutcome, 'pr-blocked'> | 'fix';

/** With unlimited retries, this many alike in a row end the run. */
const REPEATS = 3;

/** What follows from a loop's fixes and evaluations so far. `maxRetries` is null for unlimited. */
export function decide(cycles: Cycle[], maxRetries: number | null): Decision {
  const latest = cycles.at(-1);
  if (latest?.kind === 'fix' && latest.status === 'aborted') return 'aborted';
  const evaluations = cycles.filter((cycle) => cycle.kind === 'evaluation');
  const [last, previous] = [evaluations.at(-1), evaluations.at(-2)];
  if (latest === last && last?.abort === null && idsWith(last, 'FAIL').length + idsWith(last, 'BLOCKED').length === 0)
    return idsWith(last, 'MANUAL').length > 0 ? 'manual-pending' : 'success';
  if (last && previous && isStuck(previous, last)) return 'stuck';
  if (maxRetries === null) return goesInCircles(cycles, evaluations) ? 'stuck' : 'fix';
  return (latest?.cycle ?? 0) >= maxRetries ? 'exhausted' : 'fix';
}

function isStuck(previous: Evaluation, last: Evaluation): boolean {
  const passed = idsWith(previous, 'PASS');
  return isSameSet([previous, last], 'FAIL') && idsWith(last, 'PASS').every((id) => passed.includes(id));
}

function goesInCircles(cycles: Cycle[], evaluations: Evaluation[]): boolean {
  // Fixes that the gates keep refusing are never evaluated, so nothing else would end them.
  if (cycles.length >= REPEATS && cycles.slice(-REPEATS).every(({ kind }) => kind === 'fix')) return true;
  // Mending one item may break another, and mending that the first again.
  const verdicts = evaluations.map(({ items }) => items.map(({ id, status }) => `${id} ${status}`).join());
  if (verdicts.filter((one) => one === verdicts.at(-1)).length >= REPEATS) return true;
  const recent = evaluations.slice(-REPEATS);
  return recent.length === REPEATS && (isSameSet(recent, 'BLOCKED') || recent.every(({ abort }) => abort !== null));
}

function isSameSet(evaluations: Evaluation[], status: 'FAIL' | 'BLOCKED'): boolean {
  const sets = evaluations.map((evaluation) => idsWith(evaluation, status).sort().join('\n'));
  return sets[0] !== '' && new Set(sets).size === 1;
}
