import { join } from 'node:path';
import { fixPrompt } from '../../agents/prompts/feature.ts';
import {
  type Assignment,
  currentChecks,
  Halt,
  type Job,
  type JobSequence,
  parseFixClaim,
  uncommitted,
} from '../../engine/index.ts';
import {
  type Conclusion,
  type Cycle,
  type Evaluation,
  type FeatureOutcome,
  idsWith,
  lastEvaluation,
} from '../../model/feature.ts';
import type { Base, Finding } from '../../model/records.ts';
import { NO_CLAIM } from '../../state/claims.ts';
import type { JobState } from '../../state/job-state.ts';
import { type FeatureContext, featureJob, pause, wholeOf } from './context.ts';
import { toFix } from './cycle-gate.ts';

export type Decision = Exclude<FeatureOutcome, 'pr-blocked'> | 'fix';

/** With unlimited retries, this many alike in a row end the run. */
const REPEATS = 3;

/** Evaluates and fixes until the decision table says to stop. It is one job, whose unit is the whole feature. */
export async function* evaluateAndFix(context: FeatureContext, afterMerge: boolean): JobSequence<Conclusion> {
  const { run, options } = context;
  const { feature } = context.setting;
  const spec = await featureJob(context, feature.plan, wholeOf(feature), {
    role: 'fix',
    adopt: { claims: { [feature.id]: NO_CLAIM } },
    gates: [{ kind: 'custom', name: 'evaluate', options: { afterMerge } }],
    maxAttempts: 'custom',
    needsCleanTree: true,
  });
  const { job, outcome: result } = yield spec.resumes ? spec : { ...spec, base: await baseWithoutFailedFix(context) };
  noteCycles(context, job.state);
  if (result.kind === 'agent-failed') throw new Halt(result);

  const { cycles } = job.state;
  const [latest, evaluation] = [cycles.at(-1), context.evaluation as Evaluation];
  const outcome = decide(cycles, options.maxRetries) as Conclusion['outcome'];
  const left = await uncommitted(run);
  if (result.kind === 'passed') return { outcome, cycles: context.cycles, uncommitted: [] };
  const cause: Conclusion['cause'] =
    latest?.kind === 'fix' && latest.status === 'aborted'
      ? { kind: 'fixer', reason: latest.cause ?? '' }
      : {
          kind: 'items',
          failed: idsWith(evaluation, 'FAIL'),
          blocked: idsWith(evaluation, 'BLOCKED'),
          abort: evaluation.abort,
        };
  const own = new Set(
    (await run.tree.changes(job.state.base.tree, run.state.past.at(-1)?.tree as string)).map(({ path }) => path),
  );
  return { outcome, cycles: context.cycles, cause, uncommitted: left.filter((path) => own.has(path)) };
}

export function qualityCommands({ run, setting }: FeatureContext): string[] {
  const { gates } = setting.feature.contract;
  return gates.length > 0 ? gates.map(({ command }) => command) : currentChecks(run);
}

/** The fixer's next turn. */
export async function assignFix(context: FeatureContext, { state }: Job, failures: Finding[]): Promise<Assignment> {
  const { run, setting } = context;
  const cycle = (state.cycles.at(-1)?.cycle ?? 0) + 1;
  const evaluation = lastEvaluation(state) as Evaluation;
  const ids = toFix(context, evaluation);
  const items = evaluation.items
    .filter(({ id }) => ids.includes(id))
    .map((verdict) => ({ verdict, item: setting.feature.contract.items.find(({ id }) => id === verdict.id) }));
  const prompt = fixPrompt(run.skills, setting, {
    cycle,
    report: join(run.tree.root, evaluation.report),
    items,
    abort: evaluation.abort,
    failures: failures
      .filter(({ check }) => check === 'command')
      .map(({ message, detail }) => ({ line: message, detail })),
    gates: qualityCommands(context),
    instruction: await pause(context, String(cycle)),
  });
  const details = { cycle, items: items.map(({ verdict }) => verdict), report: evaluation.report };
  return { prompt, details, parse: parseFixClaim };
}

/** Takes over what a job has evaluated and fixed so far. */
export function noteCycles(context: FeatureContext, job: JobState): void {
  context.evaluation = lastEvaluation(job);
  context.cycles = job.cycles.at(-1)?.cycle ?? context.cycles;
}

/** What a failed fix left is the new job's own work, for a fixer to keep or to undo. */
async function baseWithoutFailedFix({ run, memory: { failedFix } }: FeatureContext): Promise<Base> {
  const { base } = await run.tree.openBase();
  const tree = failedFix.length > 0 ? await run.tree.overlay(base.tree, base.head as string, failedFix) : base.tree;
  return { ...base, tree, start: tree };
}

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
