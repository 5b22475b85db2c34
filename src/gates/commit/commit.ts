import { makeCommit, onlyPaths, unstageAll } from '../../git/commits/commit.ts';
import { privateFiles } from '../../git/files/private-files.ts';
import { moveHead } from '../../git/history/branches.ts';
import { hasUserMoved, readHead } from '../../git/history/head.ts';
import { type Repo, treeOf } from '../../git/repo.ts';
import type { Change, Snapshot } from '../../git/snapshots/work-tree.ts';
import type { CommitRefusal, Subject } from '../../model/commits.ts';
import { type Finding, type GateResult, isFailure } from '../../model/records.ts';
import { commitMessages } from '../../project/commit-messages.ts';
import { oneLine } from '../../system/text.ts';
import { checkFindings } from '../checks/failures.ts';
import { runChecks } from '../checks/run.ts';
import { finding } from '../findings.ts';
import type { GateInput } from '../gate.ts';
import { checksOf, ownershipOf, workChanges } from '../work.ts';

/** A commit was refused for a cause that no agent can fix. That pauses the run, and uses no attempt. */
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
  const now = await input.snapshot();
  const paths = new Set([...(await touchedPaths(input, now)), ...also]);
  return commitChanges(input, commitMessages(input.project, subject, body), (path) => paths.has(path), now);
}

/** The paths that the job has changed. One that it committed and then put back counts, as HEAD still has the change. */
async function touchedPaths(input: GateInput, now: Snapshot): Promise<string[]> {
  const { tree } = input;
  const repo = tree.repo as Repo;
  const base = input.base();
  const { head } = await readHead(repo);
  const changes = [
    ...(await workChanges(input, now)),
    // `start` holds those of the job's commits that the user has since committed on top of.
    ...(base.ownCommits?.length ? await tree.changes(base.start, now.tree) : []),
    ...(head === base.head ? [] : await tree.changes(await treeOf(repo, base.head), await treeOf(repo, head))),
  ];
  return changes.map(({ path }) => path).filter((path) => !input.excluded.includes(path));
}

/** Commits the uncommitted paths that `wanted` picks. If a hook rewrites files, the checks run again first. */
export async function commitChanges(
  input: GateInput,
  messages: string[],
  wanted: (path: string) => boolean,
  now?: Snapshot,
): Promise<Finding[]> {
  const { tree } = input;
  const repo = tree.repo as Repo;
  const { context } = input.checks;
  const { head } = await readHead(repo);
  const snapshot = async (): Promise<string> => (await tree.snapshot(input.base())).tree;
  const start = now ?? (await tree.snapshot(input.base()));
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
  const hookRewritesPass = async (): Promise<boolean> => {
    const before = checked;
    checked = await snapshot();
    const byHooks = await tree.changes(before, checked);
    if (byHooks.length === 0) return false;
    for (const { path } of byHooks) if (!others.has(path) && !hidden.has(path)) rewritten.add(path);
    failures = await checkAgain(input);
    checked = await snapshot();
    return failures.length === 0;
  };
  const refusal = await input.checks.savingUserWork(start, () =>
    makeCommit(repo, messages, onlyPaths(repo, pending, context, hookRewritesPass), context),
  );
  if (failures.length === 0) return refusalFindings(input, refusal);
  await undoCommit(repo, head);
  return failures;
}

/** A hook that rejects the files is a failure for the implementer. Any other refusal is thrown as CommitRefused. */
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

/** The commit gate's verdict. Its findings cannot be waived. */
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

/** Undoes the commit that was just made, unless the user has committed since. Its content stays in the working files. */
async function undoCommit(repo: Repo, to: string | null): Promise<void> {
  const { head } = await readHead(repo);
  if (!to || !head || head === to || (await hasUserMoved(repo, to))) return;
  await moveHead(repo, head, to);
  await unstageAll(repo);
}

async function checkAgain(input: GateInput): Promise<Finding[]> {
  const checks = await runChecks(checksOf(input), input.checks.context);
  const findings = checkFindings(checks, input, ownershipOf(input));
  return findings.filter((item) => isFailure(item) && !input.waived.includes(item.id));
}
