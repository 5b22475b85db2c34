import { join } from 'node:path';
import { namesFile } from '../gates/excuses.ts';
import { finding } from '../gates/findings.ts';
import { Ownership } from '../gates/ownership.ts';
import { treeOf } from '../git/repo.ts';
import { restoreFiles } from '../git/restore.ts';
import type { Change, Snapshot } from '../git/work-tree.ts';
import type { Finding } from '../journal/records.ts';
import type { Unit } from '../plans/unit.ts';
import { unjudgedPaths } from './guard.ts';
import type { Run } from './run.ts';
import type { WaveState } from './wave-state.ts';

const SUBMODULE = '160000';

/** Takes a snapshot, having first put back any uncommitted work from before the wave that is now gone or equal to HEAD. */
export async function snapshotUnwiped(run: Run, wave: WaveState, units: Unit[]): Promise<Snapshot> {
  const { tree } = run;
  const snapshot = await tree.snapshot(wave.base);
  if (!tree.repo) return snapshot;
  const unjudged = unjudgedPaths(run, wave);
  const changes = (await tree.changes(wave.base.start, snapshot.tree)).filter(
    ({ path, before }) => !unjudged.includes(path) && !run.state.leftovers.has(path) && before?.mode !== SUBMODULE,
  );
  if (changes.length === 0) return snapshot;
  const dirty = await tree.changes(wave.base.head ?? (await treeOf(tree.repo, null)), wave.base.start);
  const committed = new Map(dirty.map(({ path, before }) => [path, before]));
  const ownership = new Ownership(
    units.map((unit) => ({ unit, wrote: [] })),
    tree.root,
    run.project.appRoot,
  );
  const waived = [...run.settings.waived, ...wave.waived];
  // Work begun elsewhere is itself under judgement, and undoing the part that failed is a mend.
  const mended = (await tree.changes(wave.base.tree, wave.base.start)).filter(({ path }) => wave.blamed.includes(path));
  const wiped = changes
    .filter(({ path }) => !mended.some((change) => change.path === path))
    .filter(
      ({ path, before, after }) =>
        committed.has(path) && (!after || (after.id === committed.get(path)?.id && after.id !== before?.id)),
    )
    .filter((change) => !isAskedFor(change, ownership.inApp(change.path), units))
    .map((change) => ({ change, found: wipeFinding(change.path, ownership) }))
    .filter(({ found }) => !waived.includes(found.id));
  if (wiped.length === 0) return snapshot;

  await tree.pin({ [`${wave.id}/${snapshot.tree}/wiped`]: snapshot.tree });
  run.emit({ type: 'wave.tampered', findings: wiped.map(({ found }) => found) });
  const files = new Map(wiped.map(({ change }) => [change.path, change.before]));
  await restoreFiles(tree.repo, join(run.store.folder('scratch', run.id), 'restore'), files, {
    keptIn: wave.base.head ?? wave.base.start,
    emit: run.emit,
  });
  return tree.snapshot(wave.base);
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
