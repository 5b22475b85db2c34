import { join } from 'node:path';
import { leftoversOf } from '../../gates/work.ts';
import { restoreFiles } from '../../git/files/restore.ts';
import type { Repo } from '../../git/repo.ts';
import type { Snapshot } from '../../git/snapshots/work-tree.ts';
import type { Notice } from '../../model/notices.ts';
import type { Base, CheckResult } from '../../model/records.ts';
import { missingFrom } from '../../workspace/pool/files.ts';
import { checkTree } from '../executors/check-tree.ts';
import { poolOf, readCheckout } from '../pool.ts';
import { Halt, type Run, scratchOf } from '../run.ts';
import { installIfStale } from './dependencies.ts';
import { currentChecks } from './project-checks.ts';
import {
  changedFiles,
  committedSince,
  keepFiles,
  releaseSaved,
  saveBeforeChecks,
  savingSubmodules,
  uncommittedAt,
} from './saved-work.ts';
import { runRequired, type TreeCheck } from './tree-check.ts';

/** Checks that already fail would use up every attempt, so the user must agree to start. */
export async function requireGreen(run: Run, allowRed: boolean, isolated = false): Promise<void> {
  const checks = await runBaseline(run, isolated);
  if (checks.length === 0 || allowRed) return;
  if ((await run.ask({ kind: 'red-baseline', checks })) === 'stop') throw new Halt({ kind: 'red-baseline', checks });
}

/**
 * Runs the project's own checks before any agent does anything, in the checkout or, if `isolated`, in a workspace.
 * Returns the ones that failed.
 */
export async function runBaseline(run: Run, isolated = false): Promise<CheckResult[]> {
  if (!isolated) await installIfStale(run);
  const commands = currentChecks(run);
  if (commands.length === 0) return [];
  const check = { commands, folder: `baseline-${run.state.jobsStarted}`, isBaseline: true };
  return isolated ? inWorkspace(run, check) : inCheckout(run, check);
}

async function inWorkspace(run: Run, check: TreeCheck): Promise<CheckResult[]> {
  const contents = await poolOf(run).inCheckout(() => readCheckout(run));
  const { checks, before, after, root, worker } = await checkTree(run, contents, check);
  run.emit({ type: 'baseline.finished', checks, leftovers: await leftoversBetween(run, before, after), tree: before });
  const failed = checks.filter(({ ok }) => !ok);
  if (failed.length === 0) return [];
  const notice: Notice = worker
    ? { kind: 'remote-red', worker }
    : { kind: 'workspace-red', root, missing: await missingFrom(run.tree.repo as Repo, root) };
  run.emit({ type: 'notice', notice });
  return failed;
}

async function inCheckout(run: Run, check: TreeCheck): Promise<CheckResult[]> {
  const { repo } = run.tree;
  const { base, snapshot } = await run.tree.openBase();
  if (repo) await saveBeforeChecks(run, repo, snapshot, await uncommittedAt(run, repo, base.head, base.start));
  let leftovers: string[] = [];
  const checks = await savingSubmodules(run, () => runRequired(run, base, check)).finally(async () => {
    const after = await run.tree.snapshot(base);
    leftovers = await leftoversBetween(run, base.tree, after.tree);
    if (repo) await putBack(run, repo, base, after);
  });
  run.emit({ type: 'baseline.finished', checks, leftovers, tree: base.tree });
  if (!repo && leftovers.length > 0)
    run.emit({ type: 'notice', notice: { kind: 'check-leftovers', paths: leftovers } });
  return checks.filter((check) => !check.ok);
}

async function leftoversBetween({ tree }: Run, before: string, after: string): Promise<string[]> {
  return leftoversOf(await tree.changes(before, after), [], new Set());
}

/** Undoes what the baseline checks changed. The changed files are saved first, as the user may have edited them meanwhile. */
async function putBack(run: Run, repo: Repo, base: Base, after: Snapshot): Promise<void> {
  const all = await changedFiles(run, repo, base, after);
  const committed = all.length > 0 ? await committedSince(run, repo, base.head) : new Set();
  const changes = all.filter(({ path }) => !committed.has(path));
  if (changes.length > 0) {
    const paths = changes.map(({ path }) => path);
    const ref = changes.some((change) => change.after) ? await keepFiles(run, repo, after, paths) : undefined;
    run.emit({ type: 'notice', notice: { kind: 'baseline-undone', paths, ref } });
    const files = new Map(changes.map(({ path, before }) => [path, before]));
    await restoreFiles(repo, join(scratchOf(run), 'restore'), files, {
      keptIn: after.tree,
      emit: run.emit,
    });
  }
  await releaseSaved(run, repo);
}
