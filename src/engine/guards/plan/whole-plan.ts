import { rmSync } from 'node:fs';
import type { Finding } from '../../../model/records.ts';
import type { Unit } from '../../../model/unit.ts';
import { type PlanSource, readablePlan } from '../../../plans/source.ts';
import { readIfExists, writeAtomic } from '../../../system/files.ts';
import { digest } from '../../../system/hash.ts';
import { unique } from '../../../system/text.ts';
import { isSetting } from '../../guarded-paths.ts';
import { type GuardContext, keepCopy, planFiles, reportTampering } from './guarded-files.ts';

/**
 * Guards a plan that cannot be restored in part, such as a list with detail files. If a mark or the text of one of
 * `ownUnits` changed, all of it is put back. Otherwise the edits may be the user's, and stay.
 */
export function guardWholePlan(context: GuardContext, source: PlanSource, ownUnits: string[]): Finding[] {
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
