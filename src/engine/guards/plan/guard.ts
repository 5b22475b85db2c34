import { rmSync } from 'node:fs';
import type { Emit } from '../../../model/events.ts';
import type { Finding } from '../../../model/records.ts';
import { type Unit, unitState } from '../../../model/unit.ts';
import { type PlanSource, readablePlan } from '../../../plans/source.ts';
import { type JobState, wasKilled } from '../../../state/job-state.ts';
import { checkoutJob } from '../../../state/state.ts';
import { readIfExists, writeAtomic } from '../../../system/files.ts';
import { digest } from '../../../system/hash.ts';
import { unique } from '../../../system/text.ts';
import { isSetting } from '../../guarded-paths.ts';
import type { Job } from '../../job.ts';
import { forJob, type Run } from '../../run.ts';
import { followUserCommits } from '../../user-work/commits.ts';
import type { Guard } from '../guard.ts';
import {
  type GuardContext,
  guardPlan,
  guardSealed,
  guardSettings,
  keepCopy,
  planFiles,
  reportTampering,
} from './guarded-files.ts';

/** The plan, the config and the prompt overrides decide what counts as done, so no agent may change them. */
export const planGuard: Guard = {
  begin: (_, work) => work && { end: () => restoreGuarded(work.job, [...work.job.state.units.keys()]) },
};

/** Puts back the settings, and the plan by the guard that suits its format. What the user has committed stays. */
export async function restoreGuarded({ run, state: job, source }: Job, ownUnits: string[]): Promise<Finding[]> {
  await followUserCommits(run, job);
  const context = guardContext(run, job);
  const findings = [...guardSettings(context), ...guardOf(source)(context, source, ownUnits)];
  putBackCommittedMarks(run, job, source);
  return findings;
}

/**
 * After a kill, restores the config and the prompt overrides, and returns whether any had changed.
 * It must come before the config is read, and so before there is a Run.
 */
export async function recoverSettings(
  context: Pick<Run, 'id' | 'tree' | 'store' | 'emit' | 'state'>,
): Promise<boolean> {
  const job = checkoutJob(context.state);
  if (!job || !wasKilled(job)) return false;
  await followUserCommits(context, job);
  return guardSettings(guardContext(context, job)).length > 0;
}

/** After a kill, undoes what the broken call did to the plan. It must come before the plan is read. */
export function recoverPlan(run: Run, source: PlanSource): void {
  const job = checkoutJob(run.state);
  if (job?.plan.path !== source.path || job.parking) return;
  // A task that its implementer closed is not done until it is verified, so it is opened again after any kind of stop.
  const isClosed = (): boolean =>
    !readablePlan(source)?.units.some((unit) => job.units.has(unit.id) && unitState(unit) === 'open');
  if (!wasKilled(job) && !(source.closedByAgent && isClosed())) return;
  guardOf(source)(guardContext(run, job), neverClosedByAgent(source), [...job.units.keys()]);
  putBackCommittedMarks(run, job, source);
}

/** A commit that the user made while an implementer was at work may hold its ticks. The marks go back, and other edits stay. */
function putBackCommittedMarks(run: Run, job: JobState, source: PlanSource): void {
  const { base, guarded, marksFrom } = job;
  if (!marksFrom || source.sealed) return;
  run.emit({ type: 'wave.followed', job: job.id, base, guarded: { ...guarded, ...marksFrom } });
  guardOf(source)(guardContext(run, job), neverClosedByAgent(source), []);
}

function neverClosedByAgent(source: PlanSource): PlanSource {
  return Object.create(source, { closedByAgent: { value: false } });
}

function guardOf(source: PlanSource): typeof guardPlan {
  if (source.sealed) return guardSealed;
  return source.reconcile ? guardPlan : guardWholePlan;
}

function guardContext(run: Pick<Run, 'tree' | 'store' | 'emit'>, job: JobState): GuardContext {
  const { emit: toJournal } = forJob(run, job.id);
  // A workspace has only a copy of the plan, which never lands. The user's plan is unchanged, so they are told nothing.
  const emit: Emit = (event) =>
    job.placement && (event.type === 'plan.edited' || event.type === 'notice') ? undefined : toJournal(event);
  return { store: run.store, emit, treeRoot: run.tree.root, job };
}

/**
 * Guards a plan that cannot be restored in part, such as a list with detail files. If a mark or the text of one of
 * `ownUnits` changed, all of it is put back. Otherwise the edits may be the user's, and stay.
 */
function guardWholePlan(context: GuardContext, source: PlanSource, ownUnits: string[]): Finding[] {
  const { job, store, emit } = context;
  const edits = unique([...Object.keys(job.guarded).filter((path) => !isSetting(job, path)), ...planFiles(source)])
    .map((path) => ({ path, now: readIfExists(path), copy: job.guarded[path] ?? '' }))
    .filter(({ now, copy }) => (now ? digest(now) : '') !== copy);
  const [first] = edits;
  if (!first) return [];
  const write = (path: string, bytes: Buffer | null): void =>
    bytes ? writeAtomic(path, bytes) : rmSync(path, { force: true });

  const after = readablePlan(source);
  for (const { path, now } of edits) keepCopy(context, path, now);
  for (const { path, copy } of edits) write(path, copy ? store.load(copy) : null);
  const before = new Map(source.read().units.map((unit) => [unit.id, unit]));
  const now = new Map(after?.units.map((unit) => [unit.id, unit]));
  const reworded = [...now.values()].filter((unit) => unit.digest !== before.get(unit.id)?.digest);
  const broken = after ? ownUnits.filter((id) => reworded.some((unit) => unit.id === id)) : ownUnits;
  if (broken.length > 0) {
    const what = `had the text of ${broken.join(', ')} changed, which no agent may do`;
    return [reportTampering(context, first.path, first.now, 'plan-edited', broken, what)];
  }
  const marked = unique([...before.keys(), ...now.keys()]).filter((id) => isMarked(before.get(id), now.get(id)));
  const forbidden = marked.filter((id) => !(source.closedByAgent && job.units.has(id)));
  if (!after || forbidden.length > 0) {
    emit({ type: 'notice', notice: { kind: 'marks-restored', marks: forbidden.map((unit) => ({ unit, n: 1 })) } });
    return [];
  }
  for (const { path, now } of edits) write(path, now);
  // If the agent closed its own task, the earlier copy stays the guarded one, so that a resume can reopen the task.
  if (marked.length > 0) return [];
  const others = reworded.filter((unit) => !job.units.has(unit.id));
  if (others.length > 0)
    emit({
      type: 'plan.edited',
      path: source.path,
      units: Object.fromEntries(others.map((unit) => [unit.id, unit.digest])),
      added: others.map(({ id }) => id).filter((id) => !before.has(id)),
    });
  const copies = edits.map(({ path, now }) => [path, now ? store.save(now) : '']);
  emit({ type: 'wave.guarded', guarded: { ...job.guarded, ...Object.fromEntries(copies) } });
  return [];
}

/** Removing a unit closes it, as ticking it does. A new one must arrive open. */
function isMarked(before: Unit | undefined, after: Unit | undefined): boolean {
  const closed = (unit?: Unit): string =>
    (unit?.tasks ?? []).flatMap(({ n, status }) => (status === 'open' ? [] : `${n} ${status}`)).join();
  return !after || closed(before) !== closed(after);
}
