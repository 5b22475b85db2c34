import { expect } from 'vitest';
import { Rig, type RigOptions } from '../../support/rig.ts';

export const TRAILER = 'Co-Authored-By: Night Worker <night@example.invalid>';
/** The check fails once a worker has done `BREAK`. */
export const CHECK = 'check: test ! -e broken.txt\n';
export const BREAK = { write: { 'broken.txt': 'half done\n' } };
export const ONE_GO = ['--max-attempts', '1'];

export interface TaskSpec {
  id: string;
  depends?: string;
  /** What follows the heading of its detail file. Without it the task has none. */
  detail?: string;
}

export const detailPath = (id: string) => `tasks/${id}-part.md`;
export const workPath = (id: string) => `work/${id}/task-1.txt`;
export const doneWhen = (...criteria: string[]) => `## Done when\n\n${criteria.map((text) => `- ${text}\n`).join('')}`;

export function listFiles(tasks: (string | TaskSpec)[]) {
  const files = { 'tasks.md': '# Backlog\n\n' };
  for (const { id, depends, detail } of tasks.map(
    (task): TaskSpec => (typeof task === 'string' ? { id: task } : task),
  )) {
    const link = detail ? ` — [details](${detailPath(id)})` : '';
    files['tasks.md'] += `- [ ] ${id} Build a part${link}${depends ? ` (depends on: ${depends})` : ''}\n`;
    if (detail) files[detailPath(id)] = `# ${id} Build a part\n\n${detail}`;
  }
  return files;
}

export function backlog(tasks: (string | TaskSpec)[], { files, config = '', ...rest }: RigOptions = {}) {
  return new Rig({ files: { ...listFiles(tasks), ...files }, config: CHECK + config, ...rest });
}

export function report(rig: Rig) {
  const entry = rig.journal().findLast((line) => line.type === 'queue.reported');
  if (!entry) throw new Error('The run left no report.');
  return entry.report;
}

/** The ids in the last report. */
export function tally(rig: Rig) {
  const { completed, parked, skipped, left } = report(rig);
  const ids = (tasks) => tasks.map((task) => task.unit);
  return { completed: ids(completed), parked: ids(parked), skipped: ids(skipped), left };
}

export const ending = (rig: Rig) => rig.journal().findLast((line) => line.type === 'run.ended')?.ending;
export const head = (rig: Rig) => rig.git('rev-parse', 'HEAD');
export const workers = (rig: Rig) => rig.agent.find({ role: 'implement' }).map((call) => call.units[0]);
export const ticked = (rig: Rig) => [...rig.read('tasks.md').matchAll(/^- \[x\] (\S+)/gm)].map((match) => match[1]);

export function parkedBranches(rig: Rig) {
  return rig.git('for-each-ref', '--format=%(refname:short)', 'refs/heads/work-phase').split('\n').filter(Boolean);
}

/** Why a task was parked, as text to search. */
export function causeOf(rig: Rig, id: string) {
  return JSON.stringify(report(rig).parked.find((task) => task.unit === id)?.parked.cause ?? 'not parked');
}

/** The whole messages of a range's commits, oldest first. */
export function messages(rig: Rig, range: string) {
  return rig.git('log', '--reverse', '-z', '--format=%B', range).split('\0').filter(Boolean);
}

export function expectClean(rig: Rig, at?: string) {
  expect(rig.git('status', '--porcelain', '--branch', '-uall')).toBe('## main');
  if (at) expect(head(rig)).toBe(at);
}
