import type { Finding } from '../journal/records.ts';
import { type PlanSource, readablePlan, unitState } from '../plans/unit.ts';
import { type GuardContext, guardPlan, guardSealed, guardSettings } from './guard.ts';
import { guardWhole } from './guard-list.ts';
import type { Run } from './run.ts';
import { followUserCommits } from './user-commits.ts';
import type { WaveState } from './wave-state.ts';

/** Puts back the settings, and the plan by the guard that suits its format. What the user has committed stays. */
export async function guardAll(run: Run, wave: WaveState, source: PlanSource, ownUnits: string[]): Promise<Finding[]> {
  await followUserCommits(run, wave);
  const context = guardContext(run, wave);
  const findings = [...guardSettings(context), ...guardOf(source)(context, source, ownUnits)];
  putBackCommittedMarks(run, wave, source);
  return findings;
}

/** After a kill, undoes what the broken call did to the plan. It must come before the plan is read. */
export function recoverPlan(run: Run, source: PlanSource): void {
  const { wave } = run.state;
  if (wave?.plan.path !== source.path || wave.parking) return;
  // A task that its worker closed is not done until it is verified, so it is opened again after any kind of stop.
  const isClosed = (): boolean =>
    !readablePlan(source)?.units.some((unit) => wave.units.has(unit.id) && unitState(unit) === 'open');
  if (!wasKilled(wave) && !(source.closedByAgent && isClosed())) return;
  guardOf(source)(guardContext(run, wave), neverClosedByAgent(source), [...wave.units.keys()]);
  putBackCommittedMarks(run, wave, source);
}

/** A commit that the user made while an implementer was at work may hold its ticks. The marks go back, and other edits stay. */
function putBackCommittedMarks(run: Run, wave: WaveState, source: PlanSource): void {
  const { base, guarded, marksFrom } = wave;
  if (!marksFrom || source.sealed) return;
  run.emit({ type: 'wave.followed', base, guarded: { ...guarded, ...marksFrom } });
  guardOf(source)(guardContext(run, wave), neverClosedByAgent(source), []);
}

function neverClosedByAgent(source: PlanSource): PlanSource {
  return Object.create(source, { closedByAgent: { value: false } });
}

/** Whether an agent may have been at work since anything was last checked. */
export function wasKilled(wave: WaveState): boolean {
  return wave.suspended === null && wave.sync === null && wave.parking === null;
}

function guardOf(source: PlanSource): typeof guardPlan {
  if (source.sealed) return guardSealed;
  return source.reconcile ? guardPlan : guardWhole;
}

function guardContext(run: Run, wave: WaveState): GuardContext {
  return { store: run.store, emit: run.emit, treeRoot: run.tree.root, wave };
}
