import { existsSync, readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { commitFiles, pauseIfRefused, type Run, uncommitted } from '../../engine/index.ts';
import { FOLDER_LOCK } from '../../journal/locks/folder-lock.ts';
import type { Subject } from '../../model/commits.ts';
import type { Conclusion } from '../../model/feature.ts';
import { PROGRESS_FILE, updateProgress } from '../../plans/feature/progress.ts';
import { isInside, relativePath } from '../../system/files.ts';
import type { FeatureContext } from './context.ts';

// The files that feature runs write into the tree. Paths are relative to the repository root.

const REPORT = /^(eval-report|orchestration)-\d{4}-\d\d-\d\dT[\d-]+Z\.md$/;

type Change = Parameters<typeof updateProgress>[2];

export const STATUS_AFTER: Record<Conclusion['outcome'], Change['status']> = {
  success: 'done',
  'manual-pending': 'implemented',
  stuck: 'fail',
  exhausted: 'fail',
  aborted: 'fail',
  'pr-blocked': 'pr-blocked',
};

/** Whether runs of any feature write this file, so that it does not make the tree dirty. */
export function isRecord(path: string): boolean {
  const name = posix.basename(path);
  return REPORT.test(name) || name === FOLDER_LOCK || name === PROGRESS_FILE;
}

/** Takes note of the records that earlier runs left, and returns whatever else is uncommitted. */
export async function noteRecords(run: Run, folder: string, progress: string | null = null): Promise<string[]> {
  const { root } = run.tree;
  const dirty = await uncommitted(run);
  const own = [join(folder, FOLDER_LOCK), ...(progress ? [progress] : [])].map((path) => relativePath(root, path));
  for (const path of [...dirty.filter(isRecord), ...reportsIn(root, folder), ...own]) run.records.add(path);
  return dirty.filter((path) => !run.records.has(path));
}

/** The records that no step is writing. One outside the tree may be another run's to write too. */
export function settledRecords({ records, tree: { root } }: Run, journal: string): string[] {
  return [...records]
    .filter((path) => path !== journal && posix.basename(path) !== FOLDER_LOCK)
    .filter((path) => isInside(root, join(root, path)));
}

/** Names a report after the time, or the first later second that no other has. */
export function newRecord(
  { run, setting }: Pick<FeatureContext, 'run' | 'setting'>,
  kind: 'eval-report' | 'orchestration',
): { id: string; path: string } {
  for (let time = run.clock.now(); ; time += 1000) {
    const id = `${new Date(time).toISOString().slice(0, 19).replaceAll(':', '-')}Z`;
    const file = join(setting.feature.folder, `${kind}-${id}.md`);
    if (existsSync(file)) continue;
    const path = relativePath(run.tree.root, file);
    run.records.add(path);
    return { id, path };
  }
}

export function reportsIn(root: string, folder: string): string[] {
  const names = readdirSync(folder).filter((name) => REPORT.test(name));
  return names.sort().map((name) => relativePath(root, join(folder, name)));
}

/** This feature's reports and the progress file, where they are not yet committed. */
export async function uncommittedRecords({ run, setting }: FeatureContext): Promise<string[]> {
  const reports = reportsIn(run.tree.root, setting.feature.folder);
  const isOthers = (path: string): boolean => REPORT.test(posix.basename(path)) && !reports.includes(path);
  return (await uncommitted({ tree: run.tree, state: run.state })).filter(
    (path) => run.records.has(path) && !isOthers(path) && !path.endsWith(FOLDER_LOCK),
  );
}

/** Returns the pre-commit hook's words if it refuses twice; one that formats the reports refuses once. Any other refusal pauses. */
export async function commitRecords(context: FeatureContext, what: string): Promise<string | null> {
  const subject: Subject = { type: 'docs', id: context.setting.feature.id, title: what };
  const refusal = await commitFiles(context.run, 'records', subject, () => uncommittedRecords(context));
  pauseIfRefused(refusal);
  return refusal?.said ?? null;
}

/** Updates the feature's entry in the progress file, if it has one. A failure is only a warning. */
export function progressWriter(context: FeatureContext, path: string | null): (change: Change) => void {
  return (change) => {
    const { run, setting, cycles, evaluation } = context;
    const whole = { cycles, reportPath: evaluation?.report, ...change };
    const problem = path && updateProgress(path, setting.feature.id, whole, new Date(run.clock.now()));
    if (problem) run.emit({ type: 'notice', notice: { kind: 'warning', problem } });
  };
}
