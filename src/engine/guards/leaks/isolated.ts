// The user and the merge queue change the checkout while an isolated job runs, so a change there proves nothing.
// A file is a leak only if a tool call set out to write it, and it changed during that call.

import { lstatSync, statSync, utimes } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { finding, inGroups } from '../../../gates/findings.ts';
import { readHead } from '../../../git/history/head.ts';
import { openRepo, treeOf } from '../../../git/repo.ts';
import { treeIds } from '../../../git/snapshots/objects.ts';
import type { Finding } from '../../../model/records.ts';
import type { JobState } from '../../../state/job-state.ts';
import { orElse } from '../../../system/errors.ts';
import { isInside, relativePath } from '../../../system/files.ts';
import { digest } from '../../../system/hash.ts';
import { unique } from '../../../system/text.ts';
import { worktreeAt } from '../../../workspace/worktree-record.ts';
import { jobOf, type Run } from '../../run.ts';
import type { Guard, Watch } from '../guard.ts';
import { HEARTBEAT_MS, ORPHAN_GRACE_MS, orWarn } from './guard.ts';
import { ledgerFile, readIsolatedLedger, removeLedgersExcept, writeIsolatedLedger } from './isolated-ledger.ts';
import { committedByAgents, readMain, uncommittedChanges } from './main-checkout.ts';
import { type WrittenPath, writtenPaths } from './written-paths.ts';

/** A file's time stamp comes from a coarser clock than `Date.now()`. */
const CLOCK_SLACK_MS = 20;

/** Finds the files that an isolated job's agents wrote in the user's checkout. It reads the checkout only if they name it. */
export const isolatedLeakGuard: Guard = {
  async begin(run) {
    const job = jobOf(run);
    // A worker has no checkout of the user's.
    if (!job?.placement || run.onWorker) return undefined;
    await settleAfterKill(run, job);
    run.guards.checkouts = await checkoutsOf(run, job);
    return undefined;
  },
  beginCall(run) {
    const job = jobOf(run);
    return job?.placement && watchCall(run, job);
  },
  findings: leakFindings,
  recover: async ({ store, state }) => removeLedgersExcept(store, [...state.jobs.keys()]),
};

/** The user's checkout and, under --worktree, the main checkout, each with the commit that it is at. */
async function checkoutsOf({ tree, checkoutRoot }: Run, job: JobState): Promise<Record<string, string | null>> {
  const heads = { [checkoutRoot as string]: job.placement?.from.head ?? null };
  const record = tree.repo && worktreeAt(tree.repo.commonDir, checkoutRoot as string);
  if (record) heads[record.mainRoot] = (await readHead(await openRepo(record.mainRoot))).head;
  return heads;
}

function watchCall(run: Run, job: JobState): Watch {
  const { store, tree, project } = run;
  const heads = run.guards.checkouts ?? {};
  // A phase's worktree may be inside the main checkout, so the longer root is tried first.
  const roots = Object.keys(heads).sort((a, b) => b.length - a.length);
  const file = ledgerFile(store, job.id);
  // Some CLIs report a tool call only after it has run, and several at once, so the time counts from the call's start.
  const since = Date.now() - CLOCK_SLACK_MS;
  let heartbeat: NodeJS.Timeout | undefined;

  function suspect(written: WrittenPath[]): void {
    const suspects = written.flatMap(({ path, recursive }) => {
      const root = isInside(tree.root, path) ? undefined : roots.find((one) => isInside(one, path));
      if (!root || isInside(join(root, '.git'), path)) return [];
      return { root, path: relativePath(root, path), recursive, since };
    });
    if (suspects.length === 0) return;
    const ledger = readIsolatedLedger(file);
    writeIsolatedLedger(store, job.id, { ...ledger, heads, suspects: [...ledger.suspects, ...suspects] });
    heartbeat ??= setInterval(() => utimes(file, new Date(), new Date(), () => {}), HEARTBEAT_MS).unref();
  }

  return {
    onTool: (text) => suspect(writtenPaths(text, project.appRoot, [tree.root, ...roots])),
    onWrite: (path) => suspect([{ path: resolve(project.appRoot, path), recursive: false }]),
    async end() {
      clearInterval(heartbeat);
      if (heartbeat) await settle(run, job, Number.POSITIVE_INFINITY);
    },
  };
}

async function settleAfterKill(run: Run, job: JobState): Promise<void> {
  const lastHeartbeat = statSync(ledgerFile(run.store, job.id), { throwIfNoEntry: false })?.mtimeMs;
  if (lastHeartbeat) await settle(run, job, lastHeartbeat + ORPHAN_GRACE_MS);
}

/** Turns the suspects into leaks, or clears them. A file written after `until` is not the agents' doing. */
async function settle(run: Run, job: JobState, until: number): Promise<void> {
  const ledger = readIsolatedLedger(ledgerFile(run.store, job.id));
  if (ledger.suspects.length === 0) return;
  for (const root of unique(ledger.suspects.map((suspect) => suspect.root))) {
    const head = ledger.heads[root] ?? null;
    for (const path of (await orWarn(run, () => unexplainedChanges(run, job, root, head))) ?? []) {
      const at = changedAt(join(root, path));
      const isWritten = ledger.suspects.some(
        (one) =>
          one.root === root &&
          (one.path === path || (one.recursive && isInside(join(root, one.path), join(root, path)))) &&
          one.since <= at &&
          at <= until,
      );
      const isKnown = ledger.leaks.some((leak) => leak.root === root && leak.path === path);
      if (isWritten && !isKnown) ledger.leaks.push({ root, path, head });
    }
  }
  writeIsolatedLedger(run.store, job.id, { ...ledger, suspects: [] });
}

/** A leak is reported until the file is restored, or the user commits it. */
async function leakFindings(run: Run): Promise<Finding[]> {
  const job = jobOf(run);
  if (!job?.placement) return [];
  await settleAfterKill(run, job);
  const { leaks } = readIsolatedLedger(ledgerFile(run.store, job.id));
  const changes = new Map<string, string[]>();
  const findings: Finding[] = [];
  for (const { root, head, path: file } of leaks) {
    const key = `${head} ${root}`;
    if (!changes.has(key)) changes.set(key, await unexplainedChanges(run, job, root, head));
    if (!changes.get(key)?.includes(file)) continue;
    const where = root === run.checkoutRoot ? "the user's checkout" : 'the main checkout';
    const message = `${file} was written in ${where}, outside this workspace. It fails until that change is undone, or the user commits it there`;
    findings.push(
      finding('', { check: 'leak', kind: 'leak', blocking: true, units: [...job.units.keys()], file, message }),
    );
  }
  return inGroups(findings, 10);
}

/** The paths of a checkout that differ from when the job began, other than by the user's commits or by a landing. */
async function unexplainedChanges(run: Run, job: JobState, root: string, head: string | null): Promise<string[]> {
  const repo = await openRepo(root);
  const from = root === run.checkoutRoot ? job.placement?.from : undefined;
  const now = await readMain(repo, join(run.store.dir, 'scratch', run.id, `leaks-${digest(job.id, root)}`));
  const before = { ...now, ...(from ?? { head, tree: await treeOf(repo, head) }) };
  const changed = unique([
    ...(await uncommittedChanges(repo, '', before, now)),
    ...(await committedByAgents(repo, before, now)),
  ]);
  const landed = changed.length > 0 && from ? await asLanded(run, job, now.tree) : [];
  return changed.filter((path) => !landed.includes(path));
}

/** The paths that are in `tree` as a landing left them, of those that landed while the job was open. */
async function asLanded({ state, tree: files }: Run, job: JobState, tree: string): Promise<string[]> {
  const count = state.landings.length - (job.placement?.from.landings ?? 0);
  const closed = state.past.filter(({ outcome }) => outcome === 'passed');
  const landings = [
    ...closed.slice(Math.max(0, closed.length - count)).map((past) => ({ before: past.base.tree, after: past.tree })),
    ...[...state.jobs.values()].flatMap(({ landing }) => landing ?? []),
  ];
  const paths: string[] = [];
  for (const { before, after } of landings) {
    if (!files.repo || (await treeIds(files.repo, [before, after])).includes(null)) continue;
    const since = new Set((await files.changes(after, tree)).map(({ path }) => path));
    paths.push(...(await files.changes(before, after)).map(({ path }) => path).filter((path) => !since.has(path)));
  }
  return paths;
}

/** For a file that is gone, this is when the nearest folder above it last changed. */
function changedAt(path: string): number {
  return orElse(() => lstatSync(path).ctimeMs, 0) || changedAt(dirname(path));
}
