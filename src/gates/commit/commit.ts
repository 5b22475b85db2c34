import { makeCommit, onlyPaths, unstageAll } from '../../git/commits/commit.ts';
import { privateFiles } from '../../git/files/private-files.ts';
import { moveHead } from '../../git/history/branches.ts';
import { hasUserMoved, readHead } from '../../git/history/head.ts';
import { type Repo, treeOf } from '../../git/repo.ts';
import type { Change } from '../../git/snapshots/work-tree.ts';
import type { CommitRefusal, Subject } from '../../model/commits.ts';
import { type Finding, type GateResult, isFailure } from '../../model/records.ts';
import { commitMessages } from '../../project/commit-messages.ts';
import { oneLine } from '../../system/text.ts';
import { checkFindings } from '../checks/failures.ts';
import { runChecks } from '../checks/run.ts';
import { finding } from '../findings.ts';
import type { GateInput } from '../gate.ts';
import { Ownership } from '../ownership.ts';
import { checksOf, workChanges } from '../work.ts';

/** A commit was refused for a cause that no agent can mend. That pauses the run, and uses no attempt. */
export class CommitRefused extends Error {
  readonly refusal: CommitRefusal;

  constructor(refusal: CommitRefusal) {
    super(refusal.said);
    this.refusal = refusal;
  }
}

/** Commits what has changed since the base, and the paths in `also`. Returns what kept it from being committed. */
export async function commitWork(
  input: GateInput,
  subject: Subject,
  { body, also = [] }: { body?: string; also?: string[] },
): Promise<Finding[]> {
  const changes = await workChanges(input, await input.snapshot());
  const paths = new Set([...changes.map(({ path }) => path), ...also]);
  return commitChanges(input, commitMessages(input.project, subject, body), (path) => paths.has(path));
}

/** Commits the uncommitted paths that `wanted` picks. If a hook rewrites files, the checks run again first. */
export async function commitChanges(
  input: GateInput,
  messages: string[],
  wanted: (path: string) => boolean,
): Promise<Finding[]> {
  const { tree, dir, signal } = input;
  const repo = tree.repo as Repo;
  const context = { dir, env: input.env, signal, timeoutMs: input.checkTimeoutMs };
  const { head } = await readHead(repo);
  const snapshot = async (): Promise<string> => (await tree.snapshot(input.base())).tree;
  const start = await tree.snapshot(input.base());
  let checked = start.tree;
  // A hook's rewrite of a file goes into the commit, unless the file holds someone else's uncommitted changes.
  const uncommitted = await tree.changes(await treeOf(repo, head), checked);
  const others = new Set(uncommitted.map(({ path }) => path).filter((path) => !wanted(path)));
  const hidden = new Set(await privateFiles(repo));
  const rewritten = new Set<string>();
  const own = new Set((await sinceHead(input, checked)).map(({ path }) => path).filter(wanted));
  const pending = async (): Promise<string[]> =>
    (await sinceHead(input, checked)).map(({ path }) => path).filter((path) => own.has(path) || rewritten.has(path));
  let failures: Finding[] = [];
  const isRewrittenAndSound = async (): Promise<boolean> => {
    const before = checked;
    checked = await snapshot();
    const byHooks = await tree.changes(before, checked);
    if (byHooks.length === 0) return false;
    for (const { path } of byHooks) if (!others.has(path) && !hidden.has(path)) rewritten.add(path);
    failures = await checkAgain(input);
    checked = await snapshot();
    return failures.length === 0;
  };
  const refusal = await input.savingUserWork(start, () =>
    makeCommit(repo, messages, onlyPaths(repo, pending, context, isRewrittenAndSound), context),
  );
  if (failures.length === 0) return refusalFindings(input, refusal);
  await takeBack(repo, head);
  return failures;
}

/** A refusal of the files is a failure for the implementer. Any other is thrown as CommitRefused. */
export function refusalFindings(input: GateInput, refusal: CommitRefusal | null): Finding[] {
  if (!refusal) return [];
  if (refusal.cause !== 'files') throw new CommitRefused(refusal);
  const message = `the commit was refused by the pre-commit hook: ${oneLine(refusal.said) || 'it gave no reason'}`;
  return [{ ...commitFailure(input, 'commit-refused', message), detail: refusal.said }];
}

/** How a snapshot differs from HEAD, but for the files that checks leave behind and the user's private edits. */
export async function sinceHead({ tree, leftovers, base }: GateInput, snapshot: string): Promise<Change[]> {
  const repo = tree.repo as Repo;
  const changes = await tree.changes(await treeOf(repo, (await readHead(repo)).head), snapshot);
  const worked = new Set((await tree.changes(base().start, snapshot)).map(({ path }) => path));
  const hidden = new Set(changes.some(({ path }) => !worked.has(path)) ? await privateFiles(repo) : []);
  return changes.filter(
    ({ path, before }) => (before || !leftovers().has(path)) && (worked.has(path) || !hidden.has(path)),
  );
}

export function commitFailure(input: GateInput, kind: string, message: string): Finding {
  return finding('', { check: 'command', kind, blocking: true, units: input.work.map(({ unit }) => unit.id), message });
}

/** The commit gate's verdict. No waiver applies: work that is not committed is not committed. */
export async function commitResult(input: GateInput, findings: Finding[]): Promise<GateResult> {
  const [{ tree }, { head }] = await Promise.all([
    input.tree.snapshot(input.base()),
    readHead(input.tree.repo as Repo),
  ]);
  const result = { gate: 'commit' as const, tree, checks: [], verdicts: [], findings, changed: [], reviewed: false };
  if (findings.length > 0)
    return { ...result, status: 'FAIL', affected: [...new Set(findings.flatMap(({ units }) => units))] };
  return { ...result, status: 'PASS', affected: [], commits: head ? { from: input.base().head, to: head } : undefined };
}

/** Takes back the commit that was just made, unless the user has committed since. Its content stays in the working files. */
async function takeBack(repo: Repo, to: string | null): Promise<void> {
  const { head } = await readHead(repo);
  if (!to || !head || head === to || (await hasUserMoved(repo, to))) return;
  await moveHead(repo, head, to);
  await unstageAll(repo);
}

async function checkAgain(input: GateInput): Promise<Finding[]> {
  const { tree, project, dir, signal, emit, baseline } = input;
  const checks = await runChecks(checksOf(input), {
    cwd: project.appRoot,
    env: input.env,
    dir,
    timeoutMs: input.checkTimeoutMs,
    signal,
    emit,
  });
  const ownership = new Ownership(input.work, tree.root, project.appRoot);
  const units = input.work.map(({ unit }) => unit);
  return checkFindings(checks, { units, ownership, treeRoot: tree.root, appRoot: project.appRoot, baseline }).filter(
    (item) => isFailure(item) && !input.waived.includes(item.id),
  );
}
