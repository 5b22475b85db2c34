import { join } from 'node:path';
import { prepareAgents } from '../../engine/budget.ts';
import { NO_CLAIM } from '../../engine/claims.ts';
import { recoverPlan } from '../../engine/guard-wave.ts';
import { openWave, refuseIfOpen, resumeWave, suspendWave } from '../../engine/open.ts';
import { unitsOf, type Wave, type WavePolicy } from '../../engine/policy.ts';
import { record } from '../../engine/record.ts';
import type { Run } from '../../engine/run.ts';
import type { State } from '../../engine/state.ts';
import { retryUpTo } from '../../engine/step.ts';
import { withUserEdits } from '../../engine/user-edits.ts';
import { runWave } from '../../engine/wave.ts';
import { verifyGate } from '../../gates/verify.ts';
import { readHead } from '../../git/head.ts';
import { treeOf } from '../../git/repo.ts';
import type { Ending } from '../../journal/endings.ts';
import type { Base, Claim } from '../../journal/records.ts';
import type { Plan, Unit } from '../../plans/unit.ts';
import { CONFIG_FILE } from '../../project/config.ts';
import { UserError } from '../../system/errors.ts';
import { phaseRef } from '../phase/schedule.ts';
import { type Selection, selectedUnits } from '../phase/selection.ts';

export interface VerifyOptions {
  base?: string;
  fix: boolean;
  sync: boolean;
  strict: boolean;
}

/** Only a verify that may change the work, or finish an open wave, belongs in the journal. */
export function isRecorded(options: VerifyOptions, state: State): boolean {
  return options.fix || (options.sync && state.wave !== null);
}

/** The verify gate alone, on work by anyone: a wave whose implementers have, as it were, already returned. */
export async function verifyAlone(run: Run, selection: Selection, options: VerifyOptions): Promise<Ending> {
  const recorded = isRecorded(options, run.state);
  if (recorded) recoverPlan(run, selection.source);
  const plan = selection.source.read();
  const units = selectedUnits(selection, plan);
  if (run.settings.review) prepareAgents(run, ['review']);
  if (options.fix) prepareAgents(run, ['implement']);
  const policy: WavePolicy = {
    workflow: 'verify',
    source: selection.source,
    ref: phaseRef(selection, plan),
    gates: () => [
      verifyGate({ review: run.settings.review, strict: options.strict, extraChecks: [], waveTest: false }),
    ],
    decide: retryUpTo(options.fix ? run.settings.maxAttempts : 1),
    ticks: false,
    onlyLooks: !recorded,
  };
  const wave =
    (recorded && (await takeOver(run, policy, plan, units, options))) ||
    (await openWave(run, policy, plan, units, await baseFor(run, plan, options)));
  for (const unit of unitsOf(wave)) {
    if (wave.state.units.get(unit.id)?.stage === 'implemented') continue;
    run.emit({ type: 'unit.adopted', unit: unit.id, claim: claimOf(unit) });
  }
  const outcome = await runWave(wave);
  if (outcome.kind === 'agent-failed') return outcome;
  const status = outcome.kind === 'passed' ? (wave.state.gates.get('verify')?.result?.status ?? 'PARTIAL') : 'FAIL';
  const passed = status === 'PASS' || (status !== 'FAIL' && !options.strict);
  if (passed && options.sync) await record(wave);
  else if (outcome.kind === 'passed') await leave(wave);
  return { kind: 'verified', status, passed };
}

/** The open wave, if it is of exactly these units. */
async function takeOver(
  run: Run,
  policy: WavePolicy,
  plan: Plan,
  units: Unit[],
  options: VerifyOptions,
): Promise<Wave | null> {
  const open = run.state.wave;
  if (!open) return null;
  const same =
    open.plan.path === plan.path && units.length === open.units.size && units.every((unit) => open.units.has(unit.id));
  if (!same || (options.base !== undefined && open.workflow !== 'verify')) refuseIfOpen(run);
  return resumeWave(run, policy, plan, open);
}

/** A run's wave that passed without `--sync` stays open, so that the run has only to tick it. */
async function leave(wave: Wave): Promise<void> {
  const { run, state } = wave;
  if (state.workflow !== 'verify') return suspendWave(wave);
  run.emit({
    type: 'wave.closed',
    outcome: 'abandoned',
    tree: state.gates.get('verify')?.result?.tree ?? state.base.start,
  });
}

async function baseFor(run: Run, plan: Plan, options: VerifyOptions): Promise<Base> {
  const { tree, state } = run;
  if (options.base === undefined && state.wave?.plan.path === plan.path) {
    return withUserEdits(run, state.wave, await tree.snapshot(state.wave.base));
  }
  if (!tree.repo) {
    if (options.base !== undefined) throw new UserError('usage', { message: '--base needs a git repository.' });
    return { ...(await tree.openBase()).base, confidence: 'low' };
  }
  const against = await treeOf(tree.repo, options.base ?? (await readHead(tree.repo)).head).catch(() => {
    throw new UserError('usage', {
      message: `--base ${options.base} is not a commit of this repository.`,
      hint: 'Give a branch, a tag or a commit. In a shallow clone, fetch it first.',
    });
  });
  const { base } = await tree.openBase(against);
  const config = join(run.project.workspaceRoot, CONFIG_FILE);
  if ((await tree.changes(against, base.start)).some(({ path }) => join(tree.root, path) === config)) {
    run.emit({ type: 'notice', notice: { kind: 'config-differs', file: config } });
  }
  return { ...base, tree: against, confidence: options.base === undefined ? 'low' : 'high' };
}

/** Nobody has said what was done, so every task that is still to do, or ticked, is put to the test. */
function claimOf({ tasks }: Unit): Claim {
  const numbers = (...statuses: string[]): number[] =>
    tasks.filter((task) => statuses.includes(task.status)).map((task) => task.n);
  return { ...NO_CLAIM, completed: numbers('open', 'active', 'done'), blocked: numbers('blocked') };
}
