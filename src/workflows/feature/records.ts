import { existsSync, readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { commitContext, pauseIfRefused } from '../../engine/committing.ts';
import type { Run } from '../../engine/run.ts';
import { uncommitted } from '../../engine/tidy.ts';
import { makeCommit, onlyPaths } from '../../git/commit.ts';
import { dirtyPaths } from '../../git/status.ts';
import { FOLDER_LOCK } from '../../journal/folder-lock.ts';
import { PROGRESS_FILE } from '../../plans/feature/progress.ts';
import { commitMessages } from '../../project/commit-messages.ts';
import { isInside, relativePath } from '../../system/files.ts';
import type { FeatureJob } from './job.ts';

// The files that feature runs write into the tree. Paths are relative to the repository root.

const REPORT = /^(eval-report|orchestration)-\d{4}-\d\d-\d\dT[\d-]+Z\.md$/;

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

/** The absolute paths of the records that no step is writing. One outside the tree may be another run's to write too. */
export function settledRecords({ records, tree: { root } }: Run, journal: string): string[] {
  return [...records]
    .filter((path) => path !== journal && posix.basename(path) !== FOLDER_LOCK)
    .map((path) => join(root, path))
    .filter((path) => isInside(root, path));
}

/** Names a report after the time, or the first later second that no other has. */
export function newRecord(
  { run, setting }: Pick<FeatureJob, 'run' | 'setting'>,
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
export async function uncommittedRecords({ run, repo, setting }: FeatureJob): Promise<string[]> {
  const reports = reportsIn(repo.root, setting.feature.folder);
  const isOthers = (path: string): boolean => REPORT.test(posix.basename(path)) && !reports.includes(path);
  return (await dirtyPaths(repo)).filter(
    (path) => run.records.has(path) && !isOthers(path) && !path.endsWith(FOLDER_LOCK),
  );
}

/** Returns the pre-commit hook's words if it refuses twice; one that formats the reports refuses once. Any other refusal pauses. */
export async function commitRecords(job: FeatureJob, what: string): Promise<string | null> {
  const { run, repo, setting } = job;
  const messages = commitMessages(run.project, { type: 'docs', id: setting.feature.id, title: what });
  const context = commitContext(run, 'runs', run.id, 'records');
  const pending = (): Promise<string[]> => uncommittedRecords(job);
  const refusal = await makeCommit(repo, messages, onlyPaths(repo, pending, context), context);
  pauseIfRefused(refusal);
  return refusal?.said ?? null;
}
