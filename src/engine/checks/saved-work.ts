import { join } from 'node:path';
import { builtFrom, HARNESS_DOC } from '../../gates/scope/kinds.ts';
import { readHead } from '../../git/history/head.ts';
import { type Repo, treeOf } from '../../git/repo.ts';
import { listFiles, pin, unpin } from '../../git/snapshots/objects.ts';
import { type Change, type Snapshot, SUBMODULE } from '../../git/snapshots/work-tree.ts';
import type { Base } from '../../model/records.ts';
import { checkoutJob } from '../../state/state.ts';
import { savingSubmoduleWork } from '../../workspace/submodules.ts';
import type { Run } from '../run.ts';
import { scratchOf } from '../run.ts';

// Checks run in the user's checkout and may rewrite or delete files. Uncommitted work is saved before they start.

/** The part of a run that this needs. `finish` has one too. */
export type CheckHost = Pick<Run, 'id' | 'tree' | 'store' | 'state' | 'records' | 'emit'>;

type Files = Pick<Snapshot, 'tree' | 'buildFiles'>;

/** Runs checks on the tree `before`, and then says what they overwrote of the work that was uncommitted at `base`. */
export async function savingUserWork<T>(
  run: CheckHost,
  base: Base,
  before: Files,
  checks: () => Promise<T>,
): Promise<T> {
  const { repo } = run.tree;
  const uncommitted = repo ? await uncommittedAt(run, repo, base.head, base.start) : [];
  // The browser tester keeps its notes there.
  const atRisk = uncommitted.filter((path) => !path.endsWith(HARNESS_DOC));
  if (!repo || (atRisk.length === 0 && !before.buildFiles)) return savingSubmodules(run, checks);
  await saveBeforeChecks(run, repo, before, atRisk);
  try {
    return await savingSubmodules(run, checks);
  } finally {
    await reportOverwritten(run, repo, 'checks', before, await run.tree.snapshot(base), atRisk);
    await releaseSaved(run, repo);
  }
}

/** No snapshot holds the files of a submodule, so each saves its own. */
export function savingSubmodules<T>(run: CheckHost, checks: () => Promise<T>): Promise<T> {
  if (!run.tree.repo) return checks();
  const index = join(scratchOf(run), 'submodule');
  return savingSubmoduleWork(run.tree.root, index, run.emit, checks);
}

/** Pins the tree, even in a run that records nothing else. The journal lets the next run report on it after a kill. */
export async function saveBeforeChecks(run: CheckHost, repo: Repo, before: Files, paths: string[]): Promise<void> {
  const { tree, buildFiles } = before;
  const name = `before-checks-${run.id}`;
  await pin(repo, { [`${name}/tree`]: tree, ...(buildFiles && { [`${name}/build`]: buildFiles }) });
  run.emit({ type: 'checks.saved', tree, buildFiles, paths });
}

export async function releaseSaved(run: CheckHost, repo: Repo): Promise<void> {
  run.emit({ type: 'checks.released' });
  await unpin(repo, [`before-checks-${run.id}`]);
}

/** After a kill, a check's changes look like the user's later ones. So the saved files get a ref, and none is restored. */
export async function reportKilledChecks(run: CheckHost): Promise<void> {
  const { repo } = run.tree;
  const saved = run.state.savedBeforeChecks;
  if (!repo || !saved) return;
  const job = checkoutJob(run.state);
  const now = job ? await run.tree.snapshot(job.base) : (await run.tree.openBase()).snapshot;
  await reportOverwritten(run, repo, 'killed-checks', saved, now, saved.paths);
  run.emit({ type: 'checks.released' });
}

/** The files of `tree` whose content is in no commit, without those that phase-run or a check made. */
export async function uncommittedAt(run: CheckHost, repo: Repo, head: string | null, tree: string): Promise<string[]> {
  return (await run.tree.changes(head ?? (await treeOf(repo, null)), tree))
    .filter(({ path, after }) => after && !run.state.leftovers.has(path) && !run.records.has(path))
    .map(({ path }) => path);
}

/** The changes between two snapshots, except submodules, phase-run's records and build output. */
export async function changedFiles(run: CheckHost, repo: Repo, before: Files, after: Files): Promise<Change[]> {
  const changes = (await run.tree.changes(before.tree, after.tree)).filter(
    (change) => ![change.before?.mode, change.after?.mode].includes(SUBMODULE) && !run.records.has(change.path),
  );
  return [...changes, ...(await lostBuildFiles(run, repo, before, after))];
}

/** Keeps these files, as they are in `from`, under a ref of their own that is never pruned. */
export async function keepFiles({ tree }: CheckHost, repo: Repo, from: Files, paths: string[]): Promise<string> {
  let kept = await treeOf(repo, null);
  for (const source of [from.buildFiles, from.tree]) {
    if (!source) continue;
    const inSource = new Set(await listFiles(repo, source));
    const present = paths.filter((path) => inSource.has(path));
    kept = await tree.overlay(kept, source, present);
  }
  const name = `saved/${kept.slice(0, 12)}`;
  await pin(repo, { [name]: kept });
  return `refs/phase-run/${name}`;
}

export async function reportOverwritten(
  run: CheckHost,
  repo: Repo,
  by: 'checks' | 'killed-checks' | 'agent',
  before: Files,
  after: Files,
  atRisk: string[],
): Promise<void> {
  const wanted = new Set(atRisk);
  const changes = atRisk.length > 0 ? await run.tree.changes(before.tree, after.tree) : [];
  const paths = [
    ...changes.filter((change) => wanted.has(change.path) && change.before && change.before.mode !== SUBMODULE),
    ...(await lostBuildFiles(run, repo, before, after)),
  ].map(({ path }) => path);
  if (paths.length === 0) return;
  const ref = await keepFiles(run, repo, before, paths);
  run.emit({ type: 'notice', notice: { kind: 'work-overwritten', by, paths, ref } });
}

async function lostBuildFiles({ tree }: CheckHost, repo: Repo, before: Files, after: Files): Promise<Change[]> {
  if (!before.buildFiles || before.buildFiles === after.buildFiles) return [];
  const changes = await tree.changes(before.buildFiles, after.buildFiles ?? (await treeOf(repo, null)));
  const visible = await listFiles(repo, after.tree);
  const [isBuilt, captured] = [builtFrom(repo.root, visible), new Set(visible)];
  return changes.filter(({ path, before }) => before && !captured.has(path) && !isBuilt(path));
}

/** The paths that commits have changed since `head`. */
export async function committedSince({ tree }: CheckHost, repo: Repo, head: string | null): Promise<Set<string>> {
  const now = (await readHead(repo)).head;
  const changes = now && now !== head ? await tree.changes(await treeOf(repo, head), now) : [];
  return new Set(changes.map(({ path }) => path));
}
