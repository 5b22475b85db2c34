import { join } from 'node:path';
import { prepareAgents } from '../../engine/budget.ts';
import { NO_CLAIM } from '../../engine/claims.ts';
import { recoverPlan } from '../../engine/guard-wave.ts';
import { openWave, refuseIfOpen, resumeWave, suspendWave } from '../../engine/open.ts';
import { unitsOf, type Wave, type WavePolicy } from '../../engine/policy.ts';
import { suiteIf } from '../../engine/project-checks.ts';
import { record } from '../../engine/record.ts';
import type { Run } from '../../engine/run.ts';
import type { State } from '../../engine/state.ts';
import { retryUpTo } from '../../engine/step.ts';
import { withUserEdits } from '../../engine/user-edits.ts';
import { runWave } from '../../engine/wave.ts';
import { verifyGate } from '../../gates/verify.ts';
import { readHead } from '../../git/head.ts';
import { readObjects } from '../../git/objects.ts';
import { type Repo, treeOf } from '../../git/repo.ts';
import type { Ending } from '../../journal/endings.ts';
import type { Base, Claim } from '../../journal/records.ts';
import { readPhase } from '../../plans/phase/read.ts';
import type { Plan, Unit } from '../../plans/unit.ts';
import { CONFIG_FILE } from '../../project/config.ts';
import { collecting, UserError } from '../../system/errors.ts';
import { isInside, relativePath } from '../../system/files.ts';
import { isOpen, phaseRef } from '../phase/schedule.ts';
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
  const isLast = plan.units.filter(isOpen).every((unit) => units.includes(unit));
  // A tick means what it does in a run, so the phase's last sprints face its suite too.
  const extraChecks = suiteIf(options.sync && isLast, run);
  if (options.sync) refuseFailedWaveTest(run, plan);
  const untested = units.filter((unit) => unit.ui.enabled).map(({ id }) => id);
  if (options.sync && untested.length > 0)
    run.emit({ type: 'notice', notice: { kind: 'no-wave-test', units: untested } });
  if (run.settings.review) prepareAgents(run, ['review']);
  if (options.fix) prepareAgents(run, ['implement']);
  const policy: WavePolicy = {
    workflow: 'verify',
    source: selection.source,
    ref: phaseRef(selection, plan),
    gates: () => [verifyGate({ review: run.settings.review, strict: options.strict, extraChecks, waveTest: false })],
    decide: retryUpTo(options.fix ? run.settings.maxAttempts : 1),
    ticks: false,
    onlyLooks: !recorded,
  };
  const wave =
    (recorded && (await takeOver(run, policy, plan, units, options))) ||
    (await openWave(run, policy, plan, units, await baseFor(run, selection, plan, options)));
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

/** This gate cannot show that what the browser found has been mended. */
function refuseFailedWaveTest({ state: { wave } }: Run, plan: Plan): void {
  if (wave?.plan.path !== plan.path || wave.gates.get('wave_test')?.last?.status !== 'FAIL') return;
  throw new UserError('tree', {
    message: `${[...wave.units.keys()].join(', ')} failed in the browser, which verify does not test, so --sync cannot tick that.`,
    hint: `To test it again: ${wave.command}\nTo go without the browser, add --no-wave-test to that.`,
  });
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

async function baseFor(run: Run, selection: Selection, plan: Plan, options: VerifyOptions): Promise<Base> {
  const { tree, state } = run;
  if (options.base === undefined && state.wave?.plan.path === plan.path) {
    return withUserEdits(run, state.wave);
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
  const reworded = options.base === undefined ? [] : await rewordedSince(tree.repo, against, selection, plan);
  if (reworded.length > 0)
    run.emit({ type: 'notice', notice: { kind: 'plan-differs', file: plan.path, units: reworded } });
  return { ...base, tree: against, confidence: options.base === undefined ? 'low' : 'high' };
}

/** The selected sprints whose text, and so perhaps whose criteria or checks, is not what it is in `tree`. */
async function rewordedSince(repo: Repo, tree: string, selection: Selection, plan: Plan): Promise<string[]> {
  const [old] = isInside(repo.root, plan.path)
    ? await readObjects(repo, [`${tree}:${relativePath(repo.root, plan.path)}`])
    : [];
  if (!old) return [];
  // If the old file does not read, every sprint differs.
  const units = collecting([], () => readPhase(old.content, plan.path).plan.units) ?? [];
  const digests = new Map(units.map(({ id, digest }) => [id, digest]));
  return selectedUnits(selection, plan).flatMap(({ id, digest }) => (digests.get(id) === digest ? [] : id));
}

/** Nobody has said what was done, so every task that is still to do, or ticked, is put to the test. */
function claimOf({ tasks }: Unit): Claim {
  const numbers = (...statuses: string[]): number[] =>
    tasks.filter((task) => statuses.includes(task.status)).map((task) => task.n);
  return { ...NO_CLAIM, completed: numbers('open', 'active', 'done'), blocked: numbers('blocked') };
}
