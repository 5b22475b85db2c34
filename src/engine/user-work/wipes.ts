import { join } from 'node:path';
import { namesFile } from '../../gates/excuses.ts';
import { finding } from '../../gates/findings.ts';
import { Ownership } from '../../gates/ownership.ts';
import { restoreFiles } from '../../git/files/restore.ts';
import { type Repo, treeOf } from '../../git/repo.ts';
import { treeIds } from '../../git/snapshots/objects.ts';
import { type Change, type Snapshot, SUBMODULE } from '../../git/snapshots/work-tree.ts';
import type { Finding } from '../../model/records.ts';
import type { Unit } from '../../model/unit.ts';
import type { JobState } from '../../state/job-state.ts';
import { excludedPaths } from '../guarded-paths.ts';
import type { Run } from '../run.ts';
import { scratchOf } from '../run.ts';

/** Takes a snapshot, having first put back any uncommitted work from before the job that is now gone or equal to HEAD. */
export async function snapshotRestoringWipes(run: Run, job: JobState, units: Unit[]): Promise<Snapshot> {
  const { tree } = run;
  const snapshot = await tree.snapshot(job.base);
  if (!tree.repo) return snapshot;
  const excluded = excludedPaths(run, job);
  const changes = (await tree.changes(job.base.start, snapshot.tree)).filter(
    ({ path, before }) => !excluded.includes(path) && !run.state.leftovers.has(path) && before?.mode !== SUBMODULE,
  );
  if (changes.length === 0) return snapshot;
  const committed = await committedVersions(run, tree.repo, job, changes);
  const ownership = new Ownership(
    units.map((unit) => ({ unit, wrote: [] })),
    tree.root,
    run.project.appRoot,
  );
  const waived = [...run.settings.waived, ...job.waived];
  // When the job verifies work that existed before it, reverting a file that failed is a fix, not a wipe.
  const blamed = (await tree.changes(job.base.tree, job.base.start)).filter(({ path }) => job.blamed.includes(path));
  const wiped = changes
    .filter(({ path }) => !blamed.some((change) => change.path === path))
    .filter(
      ({ path, before, after }) =>
        committed.has(path) && (!after || (committed.get(path)?.includes(after.id) && after.id !== before?.id)),
    )
    .filter((change) => !isAskedFor(change, ownership.inApp(change.path), units))
    .map((change) => ({ change, found: wipeFinding(change.path, ownership) }))
    .filter(({ found }) => !waived.includes(found.id));
  if (wiped.length === 0) return snapshot;

  await tree.pin({ [`${job.id}/${snapshot.tree}/wiped`]: snapshot.tree });
  run.emit({ type: 'wave.tampered', findings: wiped.map(({ found }) => found) });
  const files = new Map(wiped.map(({ change }) => [change.path, change.before]));
  await restoreFiles(tree.repo, join(scratchOf(run), 'restore'), files, {
    keptIn: job.base.head ?? job.base.start,
    emit: run.emit,
  });
  return tree.snapshot(job.base);
}

/** For each changed path that held uncommitted work when the job began, the ids of its committed versions. */
async function committedVersions(
  { tree }: Run,
  repo: Repo,
  job: JobState,
  changes: Change[],
): Promise<Map<string, (string | undefined)[]>> {
  // In a workspace that work is a commit, so it is the checkout's HEAD that lacks it.
  const { head, branch } = job.placement?.from ?? job.base;
  const changed = new Set(changes.map(({ path }) => path));
  const dirty = (await tree.changes(head ?? (await treeOf(repo, null)), job.base.start)).filter(({ path }) =>
    changed.has(path),
  );
  // The user's branch may have moved on since.
  const [tip] = job.placement && branch && dirty.length > 0 ? await treeIds(repo, [`refs/heads/${branch}`]) : [];
  const atTip = new Map(
    (tip ? await tree.changes(tip, job.base.start) : []).map(({ path, before }) => [path, before?.id]),
  );
  return new Map(dirty.map(({ path, before }) => [path, [before?.id, atTip.get(path)]]));
}

/** A Module cell alone lets a task edit a file, and not discard someone's work in it. */
function isAskedFor({ path, after }: Change, local: string, units: Unit[]): boolean {
  return units
    .flatMap((unit) => unit.tasks)
    .some(
      ({ text, modules }) =>
        namesFile(text, path) ||
        (!after && modules.includes(local) && /\b(delete|remove|drop|rename|move)\b/i.test(text)),
    );
}

function wipeFinding(file: string, ownership: Ownership): Finding {
  const message = `${file} held uncommitted work from before this wave, which was wiped. It was put back; leave it be, and use git only to read`;
  return finding('', { check: 'scope', kind: 'wiped', blocking: true, units: ownership.charged(file), file, message });
}
