import { readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { finding } from '../../../gates/findings.ts';
import type { Store } from '../../../journal/store/store.ts';
import type { Emit } from '../../../model/events.ts';
import type { Finding, Guarded } from '../../../model/records.ts';
import type { PlanSource } from '../../../plans/source.ts';
import { CONFIG_FILE } from '../../../project/config.ts';
import type { JobState } from '../../../state/job-state.ts';
import { readIfExists, relativePath, writeAtomic } from '../../../system/files.ts';
import { digest } from '../../../system/hash.ts';
import { unique } from '../../../system/text.ts';
import { isSetting, settingsRoot } from '../../guarded-paths.ts';
import type { Job } from '../../job.ts';
import type { Run } from '../../run.ts';

/** Less than a Run, since after a kill the settings are restored before the config is read. */
export interface GuardContext {
  store: Store;
  emit: Emit;
  treeRoot: string;
  job: JobState;
}

/** Saves a copy of each guarded file as it is now. `records` are paths of the tree. */
export function recordGuarded({ store, project, tree }: Run, source: PlanSource, records: string[] = []): Guarded {
  const inTree = records.map((path) => join(tree.root, path));
  return copiesOf(store, [...planFiles(source), ...settingsFiles(project.workspaceRoot), ...inTree]);
}

/** Guards a record that was written during the open job. */
export function guardAlso({ state: job, run: { store, emit } }: Job, path: string): void {
  emit({ type: 'wave.guarded', guarded: { ...job.guarded, ...copiesOf(store, [path]) } });
}

function copiesOf(store: Store, paths: string[]): Guarded {
  return Object.fromEntries(
    paths.map((path) => {
      const bytes = readIfExists(path);
      return [path, bytes ? store.save(bytes) : ''];
    }),
  );
}

export function planFiles(source: PlanSource): string[] {
  return source.files?.() ?? [source.path];
}

/** Puts back the config and the prompt overrides. */
export function guardSettings(context: GuardContext): Finding[] {
  const paths = unique([...Object.keys(context.job.guarded), ...settingsFiles(settingsRoot(context.job))]);
  return paths
    .filter((path) => isSetting(context.job, path))
    .flatMap((path) => putBack(context, path, 'settings-edited'));
}

/** For a plan whose progress is kept in separate records: restores all of its files, and those records. */
export function guardSealed(context: GuardContext, source: PlanSource): Finding[] {
  const { job, store, emit } = context;
  const documents = planFiles(source);
  for (const [file, before] of Object.entries(job.guarded)) {
    if (!before || documents.includes(file) || isSetting(job, file)) continue;
    const now = readIfExists(file);
    if (now && digest(now) === before) continue;
    emit({
      type: 'notice',
      notice: { kind: 'record-put-back', file, copy: keepCopy(context, file, now) ?? undefined },
    });
    writeAtomic(file, store.load(before));
  }
  return documents.flatMap((path) => putBack(context, path, 'plan-edited'));
}

function putBack(context: GuardContext, path: string, kind: string): Finding[] {
  const { guarded, units } = context.job;
  const [now, copy] = [readIfExists(path), guarded[path]];
  if ((now ? digest(now) : '') === (copy ?? '')) return [];
  const found = reportTampering(context, path, now, kind, [...units.keys()], 'was changed, which no agent may do');
  if (copy) writeAtomic(path, context.store.load(copy));
  else rmSync(path, { force: true });
  return [found];
}

/** Puts back every mark that changed, and the text of `ownUnits`. Other edits may be the user's, and stay. */
export function guardPlan(context: GuardContext, source: PlanSource, ownUnits: string[]): Finding[] {
  const { job, store, emit } = context;
  const { path } = source;
  const [now, copy] = [readIfExists(path), job.guarded[path]];
  if (!copy || !source.reconcile || (now && digest(now) === copy)) return [];
  const { bytes, marks, restored, edited } = source.reconcile(store.load(copy), now, ownUnits);
  const what = `had the text of ${restored.join(', ')} changed, which no agent may do`;
  const own = restored.filter((id) => job.units.has(id));
  const charged = own.length > 0 ? own : [...job.units.keys()];
  const found = restored.length > 0 ? [reportTampering(context, path, now, 'plan-edited', charged, what)] : [];
  if (!now?.equals(bytes)) writeAtomic(path, bytes);
  if (marks.length > 0) emit({ type: 'notice', notice: { kind: 'marks-restored', marks } });
  const others = edited.filter((id) => !job.units.has(id));
  if (others.length > 0) {
    const digests = new Map(source.read().units.map((unit) => [unit.id, unit.digest]));
    const units = Object.fromEntries(others.map((id) => [id, digests.get(id) ?? '']));
    emit({ type: 'plan.edited', path, units, before: keepCopy(context, path, store.load(copy)) ?? undefined });
  }
  if (digest(bytes) !== copy) emit({ type: 'wave.guarded', guarded: { ...job.guarded, [path]: store.save(bytes) } });
  return found;
}

/** Keeps the agent's version and journals the finding, both before anything is put back. */
export function reportTampering(
  context: GuardContext,
  path: string,
  now: Buffer | null,
  kind: string,
  units: string[],
  what: string,
): Finding {
  const file = relativePath(context.treeRoot, path);
  const saved = keepCopy(context, path, now);
  const message = `${file} ${what}. It was put back${saved ? `; the changed version is in ${saved}` : ''}`;
  const found = finding('', { check: 'scope', kind, blocking: true, units, file, message });
  context.emit({ type: 'wave.tampered', findings: [found] });
  return found;
}

/** Saves a changed version beside the last call's transcript, and returns its path. */
export function keepCopy({ job, store }: GuardContext, path: string, bytes: Buffer | null): string | null {
  if (!bytes) return null;
  const lastCall = [...job.calls.values()].at(-1)?.call ?? job.id;
  const saved = join(store.folder('runs', lastCall, 'put-back'), `${digest(bytes).slice(0, 8)}-${basename(path)}`);
  writeFileSync(saved, bytes);
  return saved;
}

function settingsFiles(workspaceRoot: string): string[] {
  const folder = join(workspaceRoot, '.phase-run');
  const exists = statSync(folder, { throwIfNoEntry: false })?.isDirectory();
  const names = exists ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];
  return [join(workspaceRoot, CONFIG_FILE), ...names.map((name) => join(folder, name))];
}
