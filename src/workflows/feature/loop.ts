import { join } from 'node:path';
import type { Parsed } from '../../agents/blocks/block.ts';
import { parseFixResult } from '../../agents/blocks/fix.ts';
import { fixPrompt } from '../../agents/prompts/feature.ts';
import type { Assignment, Job, JobSequence } from '../../engine/index.ts';
import { currentChecks, Halt, uncommitted } from '../../engine/index.ts';
import { type Conclusion, type Evaluation, idsWith, lastEvaluation } from '../../model/feature.ts';
import type { Base, Claim, Finding } from '../../model/records.ts';
import { NO_CLAIM } from '../../state/claims.ts';
import type { JobState } from '../../state/job-state.ts';
import { type FeatureContext, featureJob, pause, wholeOf } from './context.ts';
import { toFix } from './cycle-gate.ts';
import { decide } from './decide.ts';

/** Evaluates and fixes until the decision table says to stop. It is one job, whose unit is the whole feature. */
export async function* evaluateAndFix(context: FeatureContext, afterMerge: boolean): JobSequence<Conclusion> {
  const { run, options } = context;
  const { feature } = context.setting;
  const spec = await featureJob(context, feature.plan, wholeOf(feature), {
    worker: 'fix',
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

/** A fixer's or a resolver's block, as a claim on its unit's one task. */
export function parseFixClaim(text: string): Parsed<Claim> {
  const parsed = parseFixResult(text);
  if (!parsed.ok) return parsed;
  const { status, notes } = parsed.value;
  const said = status === 'fixed' ? { completed: [1] } : { blocked: [1], reasons: { 1: notes } };
  return { ok: true, value: { ...NO_CLAIM, ...said, notes } };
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
