import { join } from 'node:path';
import type { Parsed } from '../../agents/blocks/block.ts';
import { parseFixResult } from '../../agents/blocks/fix.ts';
import { fixPrompt } from '../../agents/prompts/feature.ts';
import { NO_CLAIM } from '../../engine/claims.ts';
import { closeWave } from '../../engine/open.ts';
import type { Wave, WavePolicy, Worker } from '../../engine/policy.ts';
import { currentChecks } from '../../engine/project-checks.ts';
import { Halt } from '../../engine/run.ts';
import { takeUpWave } from '../../engine/take-up.ts';
import { uncommitted } from '../../engine/tidy.ts';
import { runWave } from '../../engine/wave.ts';
import { type Conclusion, type Cycle, type Evaluation, idsWith, lastEvaluation } from '../../journal/feature.ts';
import type { Claim } from '../../journal/records.ts';
import { cycleGate, toFix } from './cycle-gate.ts';
import { decide } from './decide.ts';
import { basePolicy, type FeatureJob, pause, wholeOf } from './job.ts';

/** Evaluates and fixes until the decision table says to stop. It is one wave, whose unit is the whole feature. */
export async function evaluateAndFix(job: FeatureJob, afterMerge: boolean): Promise<Conclusion> {
  const { run, options } = job;
  const cycles = (): Cycle[] => run.state.wave?.cycles ?? [];
  const wave = await takeUp(job, {
    ...basePolicy(job),
    worker: fixer(job, cycles),
    gates: () => [cycleGate(job, afterMerge)],
    decide: () => (decide(cycles(), options.maxRetries) === 'fix' ? 'retry' : 'escalate'),
  });
  const result = await runWave(wave).finally(() => {
    job.evaluation = lastEvaluation(wave.state);
    job.cycles = wave.state.cycles.at(-1)?.cycle ?? job.cycles;
  });
  if (result.kind === 'agent-failed') throw new Halt(result);
  const [latest, evaluation] = [cycles().at(-1), job.evaluation as Evaluation];
  const outcome = decide(cycles(), options.maxRetries) as Conclusion['outcome'];
  const left = await uncommitted(run);
  await closeWave(wave, result.kind === 'passed' ? 'passed' : 'abandoned');
  if (result.kind === 'passed') return { outcome, cycles: job.cycles, uncommitted: [] };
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
    (await run.tree.changes(wave.state.base.tree, run.state.past.at(-1)?.tree as string)).map(({ path }) => path),
  );
  return { outcome, cycles: job.cycles, cause, uncommitted: left.filter((path) => own.has(path)) };
}

/** A fixer's or a resolver's block, as a claim on its unit's one task. */
export function parseFixClaim(text: string): Parsed<Claim> {
  const parsed = parseFixResult(text);
  if (!parsed.ok) return parsed;
  const { status, notes } = parsed.value;
  const said = status === 'fixed' ? { completed: [1] } : { blocked: [1], reasons: { 1: notes } };
  return { ok: true, value: { ...NO_CLAIM, ...said, notes } };
}

export function qualityCommands({ run, setting }: FeatureJob): string[] {
  const { gates } = setting.feature.contract;
  return gates.length > 0 ? gates.map(({ command }) => command) : currentChecks(run);
}

async function takeUp(job: FeatureJob, policy: WavePolicy): Promise<Wave> {
  const { run } = job;
  const { id, plan } = job.setting.feature;
  const wave = await takeUpWave(run, policy, plan, {
    commits: true,
    async next() {
      // What a failed fix left is this wave's own work, for a fixer to keep or to undo.
      const { base } = await run.tree.openBase();
      const left = job.memory.failedFix;
      const tree = left.length > 0 ? await run.tree.overlay(base.tree, base.head as string, left) : base.tree;
      return { units: [wholeOf(job.setting.feature)], base: { ...base, tree, start: tree } };
    },
  });
  if (wave.state.units.get(id)?.round === 0) run.emit({ type: 'unit.adopted', unit: id, claim: NO_CLAIM });
  return wave;
}

function fixer(job: FeatureJob, cycles: () => Cycle[]): Worker {
  const { run, setting } = job;
  return {
    role: 'fix',
    async assign(failures) {
      const cycle = (cycles().at(-1)?.cycle ?? 0) + 1;
      const evaluation = lastEvaluation(run.state.wave) as Evaluation;
      const ids = toFix(job, evaluation);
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
        gates: qualityCommands(job),
        instruction: await pause(job, String(cycle)),
      });
      const details = { cycle, items: items.map(({ verdict }) => verdict), report: evaluation.report };
      return { prompt, details, parse: parseFixClaim };
    },
  };
}
