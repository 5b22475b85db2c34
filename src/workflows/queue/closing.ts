import { join } from 'node:path';
import type { Run } from '../../engine/run.ts';
import { uncommitted } from '../../engine/tidy.ts';
import { changedTexts } from '../../gates/changed-texts.ts';
import { CommitRefused, commitChanges, commitFailure, commitResult, sinceHead } from '../../gates/commit/commit.ts';
import type { Gate, GateInput } from '../../gates/gate.ts';
import { Ownership } from '../../gates/ownership.ts';
import { secretFindings } from '../../gates/secrets.ts';
import { commitsSince, unstageAll } from '../../git/commit.ts';
import { isAncestor, readHead } from '../../git/head.ts';
import { existsOnDisk } from '../../git/names.ts';
import { lockedIndex } from '../../git/refusal.ts';
import { type Repo, treeOf } from '../../git/repo.ts';
import { restoreFiles } from '../../git/restore.ts';
import type { Finding } from '../../journal/records.ts';
import type { TaskSource } from '../../plans/tasks/source.ts';
import { type Unit, unitState } from '../../plans/unit.ts';
import { commitMessages } from '../../project/commit-messages.ts';

/** Commits the work, then the bookkeeping, and confirms both. Safe to repeat: the list is put back first after a kill. */
export function closingGate(run: Run, source: TaskSource, unit: Unit, trailer: string | null): Gate {
  const { id, title } = unit;
  const close = async (input: GateInput): Promise<Finding[]> => {
    const isBookkeeping = (path: string): boolean => input.unjudged.includes(path);
    if (source.closedByAgent) return asCommitted(input);
    const locked = lockedIndex(input.tree.repo as Repo);
    if (locked) throw new CommitRefused(locked);
    const exposed = await exposedFiles(run, input);
    if (exposed.length > 0) return exposed;
    const refused = await commitChanges(
      input,
      commitMessages(run.project, { type: 'feat', id, title, standard: `${id}: ${title}` }),
      (path) => !isBookkeeping(path),
    );
    if (refused.length > 0) return refused;
    source.close(unit.id);
    const messages = commitMessages(run.project, { type: 'chore', id, title: `close ${id}`, standard: `Close ${id}` });
    const failures = await commitChanges(input, messages, isBookkeeping);
    if (failures.length === 0) await unstageAll(input.tree.repo as Repo);
    return failures;
  };
  return {
    name: 'commit',
    async run(input) {
      // History is never rewritten, so no retry can mend a commit.
      const spoiled = await spoiledCommits(input, trailer);
      if (spoiled.length > 0) return { ...(await commitResult(input, spoiled)), final: true };
      const failures = await close(input).catch(async (error) => {
        // The task is open again until its closing is committed.
        if (error instanceof CommitRefused) await input.guard();
        throw error;
      });
      if (failures.length === 0)
        failures.push(...(await spoiledCommits(input, trailer)), ...(await unconfirmed(run, input, source, unit)));
      if (failures.length > 0) await input.guard();
      return commitResult(input, failures);
    },
  };
}

async function spoiledCommits(input: GateInput, trailer: string | null): Promise<Finding[]> {
  const repo = input.tree.repo as Repo;
  // This moves the base past the user's commits, which are not judged.
  const snapshot = await input.snapshot();
  const { head, ownCommits = [] } = input.base();
  const from = head as string;
  if ((await readHead(repo)).head === from && ownCommits.length === 0) return [];
  if (!(await isAncestor(repo, from, 'HEAD')))
    return [commitFailure(input, 'history-rewritten', 'commits from before the task are no longer on the branch')];
  const commits = await commitsSince(repo, from);
  for (const id of ownCommits)
    if (await isAncestor(repo, id, from)) commits.push(...(await commitsSince(repo, `${id}^`, id)));
  const bare = commits.filter(({ message }) => trailer && !message.toLowerCase().includes(trailer.toLowerCase()));
  const unseen = (await sinceHead(input, snapshot.tree)).filter(
    ({ path, after }) => !after && existsOnDisk(repo.root, path),
  );
  return [
    ...(await committedSecrets(input, commits)),
    ...bare.map(({ id }) =>
      commitFailure(input, 'no-trailer', `the commit ${id.slice(0, 7)} lacks the trailer "${trailer}"`),
    ),
    ...unseen.map(({ path }) =>
      commitFailure(
        input,
        'ignored-file-committed',
        `${path} is ignored, so it was never reviewed, and yet it was committed`,
      ),
    ),
  ];
}

/** Verify sees only the net change, and a credential that a later commit removes is still in the history. */
async function committedSecrets(input: GateInput, commits: { id: string }[]): Promise<Finding[]> {
  const { tree, project, work, waived } = input;
  const ownership = new Ownership(work, tree.root, project.appRoot);
  const found: Finding[] = [];
  for (const { id } of commits) {
    found.push(
      ...(await secretFindings(await changedTexts(tree.repo as Repo, await tree.changes(`${id}^`, id)), ownership)),
    );
  }
  return found.filter(({ id }) => !waived.includes(id));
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

/** A resume opens the task again in the working files. The worker's closing of it is what it committed. */
async function asCommitted(input: GateInput): Promise<Finding[]> {
  const { tree } = input;
  const repo = tree.repo as Repo;
  const now = await tree.snapshot(input.base());
  const reopened = new Set((await tree.changes(input.base().start, now.tree)).map(({ path }) => path));
  const committed = await tree.changes(input.base().start, await treeOf(repo, 'HEAD'));
  const files = committed.filter(({ path }) => input.unjudged.includes(path) && !reopened.has(path));
  await restoreFiles(repo, join(input.dir, 'index'), new Map(files.map(({ path, after }) => [path, after])), {
    keptIn: input.base().start,
    emit: input.emit,
  });
  // If it closed more than its own task, this puts that back, and the tree is then not clean.
  return input.guard();
}

async function unconfirmed(run: Run, input: GateInput, source: TaskSource, unit: Unit): Promise<Finding[]> {
  const all = await uncommitted(run);
  // The first commit into a build folder makes the files beside it show as uncommitted. They are not the task's.
  const leftOut = new Set(all.length > 0 ? await input.tree.leftOut() : []);
  const dirty = all.filter((path) => !leftOut.has(path));
  const listed = source.read().units.find(({ id }) => id === unit.id);
  const faults: [boolean, string, string][] = [
    [dirty.length > 0, 'dirty-tree', `the tree is not clean after the commits: ${dirty.slice(0, 10).join(', ')}`],
    [
      (await readHead(input.tree.repo as Repo)).head === input.base().head && !input.base().ownCommits?.length,
      'no-commit',
      'no commit was made',
    ],
    [listed !== undefined && unitState(listed) === 'open', 'not-closed', 'the task is still open in the list'],
  ];
  return faults.filter(([holds]) => holds).map(([, kind, message]) => commitFailure(input, kind, message));
}
