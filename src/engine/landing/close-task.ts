import { join } from 'node:path';
import { CommitRefused, commitChanges, commitFailure, sinceHead } from '../../gates/commit/commit.ts';
import { commitHistoryFindings } from '../../gates/commit/history.ts';
import type { GateInput } from '../../gates/gate.ts';
import { unstageAll } from '../../git/commits/commit.ts';
import { lockedIndex } from '../../git/commits/refusal.ts';
import { restoreFiles } from '../../git/files/restore.ts';
import { readHead } from '../../git/history/head.ts';
import { type Repo, treeOf } from '../../git/repo.ts';
import type { Subject } from '../../model/commits.ts';
import type { Finding } from '../../model/records.ts';
import { type Unit, unitState } from '../../model/unit.ts';
import type { PlanSource } from '../../plans/source.ts';
import type { TaskSource } from '../../plans/tasks/source.ts';
import { commitMessages } from '../../project/commit-messages.ts';
import { uncommitted } from '../checks/clean-tree.ts';
import type { Job } from '../job.ts';
import { unitsOf } from '../job.ts';
import type { Run } from '../run.ts';

/** Commits the work, then the closing of its task, and confirms both. Safe to repeat: the list is put back first after a kill. */
export async function closeTask(job: Job, input: GateInput, commitOwn: () => Promise<Finding[]>): Promise<Finding[]> {
  const [unit] = unitsOf(job) as [Unit];
  const failures = job.source.closedByAgent
    ? await asCommitted(input)
    : await commitAndClose(job, unit, input, commitOwn);
  if (failures.length > 0) return failures;
  return [...(await commitHistoryFindings(input)), ...(await unconfirmed(job.run, input, job.source, unit))];
}

async function commitAndClose(
  { run, source }: Job,
  { id }: Unit,
  input: GateInput,
  commitOwn: () => Promise<Finding[]>,
): Promise<Finding[]> {
  const repo = input.tree.repo as Repo;
  const locked = lockedIndex(repo);
  if (locked) throw new CommitRefused(locked);
  const exposed = await exposedFiles(run, input);
  const refused = exposed.length > 0 ? exposed : await commitOwn();
  if (refused.length > 0) return refused;
  (source as TaskSource).close(id);
  const messages = commitMessages(run.project, closingSubject(id));
  const failures = await commitChanges(input, messages, (path) => input.excluded.includes(path));
  if (failures.length === 0) await unstageAll(repo);
  return failures;
}

/** Files that were ignored when the task began, and that an edit to an ignore file has laid open. They are never committed. */
async function exposedFiles(run: Run, input: GateInput): Promise<Finding[]> {
  const seen = new Set(
    (await sinceHead(input, (await input.tree.snapshot(input.base())).tree)).map(({ path }) => path),
  );
  await unstageAll(input.tree.repo as Repo);
  const exposed = (await uncommitted(run)).filter((path) => !seen.has(path));
  if (exposed.length === 0) return [];
  return [
    commitFailure(
      input,
      'dirty-tree',
      `${exposed.slice(0, 10).join(', ')} was ignored and no longer is; put the ignore rule back`,
    ),
  ];
}

/** A resume opens the task again in the working files. The implementer's closing of it is what it committed. */
async function asCommitted(input: GateInput): Promise<Finding[]> {
  const { tree } = input;
  const repo = tree.repo as Repo;
  const now = await tree.snapshot(input.base());
  const reopened = new Set((await tree.changes(input.base().start, now.tree)).map(({ path }) => path));
  const committed = await tree.changes(input.base().start, await treeOf(repo, 'HEAD'));
  const files = committed.filter(({ path }) => input.excluded.includes(path) && !reopened.has(path));
  await restoreFiles(
    repo,
    join(input.checks.context.dir, 'index'),
    new Map(files.map(({ path, after }) => [path, after])),
    {
      keptIn: input.base().start,
      emit: input.emit,
    },
  );
  // If it closed more than its own task, this puts that back, and the tree is then not clean.
  return input.guard();
}

async function unconfirmed(run: Run, input: GateInput, source: PlanSource, unit: Unit): Promise<Finding[]> {
  const all = await uncommitted(run);
  // The first commit into a build folder makes the files beside it show as uncommitted. They are not the task's.
  const leftOut = new Set(all.length > 0 ? await input.tree.leftOut() : []);
  const dirty = all.filter((path) => !leftOut.has(path));
  const listed = source.read().units.find(({ id }) => id === unit.id);
  // With no change, and a list that git ignores, there is nothing to commit.
  const hasWork = input.progress('verify').result?.changed.length !== 0;
  const faults: [boolean, string, string][] = [
    [dirty.length > 0, 'dirty-tree', `the tree is not clean after the commits: ${dirty.slice(0, 10).join(', ')}`],
    [
      hasWork &&
        (await readHead(input.tree.repo as Repo)).head === input.base().head &&
        !input.base().ownCommits?.length,
      'no-commit',
      'no commit was made',
    ],
    [listed !== undefined && unitState(listed) === 'open', 'not-closed', 'the task is still open in the list'],
  ];
  return faults.filter(([holds]) => holds).map(([, kind, message]) => commitFailure(input, kind, message));
}

export function closingSubject(id: string): Subject {
  return { type: 'chore', id, title: `close ${id}`, standard: `Close ${id}` };
}
