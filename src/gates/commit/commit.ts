import { moveHead } from '../../git/branches.ts';
import { commitOnly, unstageAll } from '../../git/commit.ts';
import { readHead } from '../../git/head.ts';
import { type Repo, treeOf } from '../../git/repo.ts';
import type { Change } from '../../git/work-tree.ts';
import { type Finding, type GateResult, isFailure } from '../../journal/records.ts';
import { oneLine } from '../../system/text.ts';
import { checkFindings } from '../checks/failures.ts';
import { runChecks } from '../checks/run.ts';
import { finding } from '../findings.ts';
import type { GateInput } from '../gate.ts';
import { Ownership } from '../ownership.ts';
import { checksOf } from '../work.ts';

/**
 * Commits the uncommitted paths that `wanted` picks. If a hook rewrites files, the checks run again and the commit is
 * tried once more. A hook's refusal is a failure for the implementer.
 */
export async function commitChanges(
  input: GateInput,
  message: string,
  wanted: (path: string) => boolean,
): Promise<Finding[]> {
  const { tree, dir, signal } = input;
  const repo = tree.repo as Repo;
  const { head } = await readHead(repo);
  const rewritten = new Set<string>();
  for (let again = false; ; again = true) {
    const before = await tree.snapshot(input.base());
    const paths = (await sinceHead(input, before.tree))
      .map(({ path }) => path)
      .filter((path) => wanted(path) || rewritten.has(path));
    if (paths.length === 0) return [];
    const refused = await commitOnly(repo, paths, message, {
      dir,
      signal,
      timeoutMs: input.checkTimeoutMs,
    });
    const byHooks = await tree.changes(before.tree, (await tree.snapshot(input.base())).tree);
    if (byHooks.length > 0) {
      const failures = await checkAgain(input);
      if (failures.length > 0) {
        await takeBack(repo, head);
        return failures;
      }
    }
    if (again || byHooks.length === 0) {
      if (!refused) return [];
      const why = oneLine(refused.refusal) || 'it gave no reason';
      return [
        {
          ...commitFailure(input, 'commit-refused', `the commit was refused, most likely by a git hook: ${why}`),
          detail: refused.refusal,
        },
      ];
    }
    for (const { path } of byHooks) rewritten.add(path);
  }
}

/** How a snapshot differs from HEAD, but for the files that checks leave behind. */
export async function sinceHead({ tree, leftovers }: GateInput, snapshot: string): Promise<Change[]> {
  const repo = tree.repo as Repo;
  const changes = await tree.changes(await treeOf(repo, (await readHead(repo)).head), snapshot);
  return changes.filter(({ path, before }) => before || !leftovers().has(path));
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

/** Takes back the commit that was just made. Its content stays in the working files. */
async function takeBack(repo: Repo, to: string | null): Promise<void> {
  const { head } = await readHead(repo);
  if (!to || !head || head === to) return;
  await moveHead(repo, head, to);
  await unstageAll(repo);
}

async function checkAgain(input: GateInput): Promise<Finding[]> {
  const { tree, project, dir, signal, emit, baseline } = input;
  const checks = await runChecks(checksOf(input), {
    cwd: project.appRoot,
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
