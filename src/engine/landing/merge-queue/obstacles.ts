// What keeps verified work from landing until the user acts.

import { ignoredAmong } from '../../../git/files/queries.ts';
import { filesInTheWay, unremovableFolders } from '../../../git/files/restore.ts';
import type { Ending } from '../../../model/endings.ts';
import type { LandingBlocked, Placement } from '../../../model/isolation.ts';
import type { Base } from '../../../model/records.ts';
import { openSource } from '../../../plans/formats.ts';
import { readablePlan } from '../../../plans/source.ts';
import type { JobState } from '../../../state/job-state.ts';
import { withheldPaths } from '../../executors/withheld.ts';
import { type Job, unitsOf } from '../../job.ts';
import type { Run } from '../../run.ts';

/** Work lands only on the branch that it began on, and never into a merge or a rebase. */
export function whyNotHere(job: JobState, now: Pick<Base, 'branch' | 'operation'>): Ending | null {
  const blocked = { kind: 'landing-blocked' as const, units: [...job.units.keys()], paths: [] };
  const { branch } = (job.placement as Placement).from;
  if (now.operation) return { ...blocked, why: 'operation', detail: now.operation };
  return now.branch === branch ? null : { ...blocked, why: 'branch', detail: branch ?? 'a detached HEAD' };
}

/** Adds to that a change to the unit's text in the plan. */
export function whyBlocked(checkout: Run, job: Job, now: Pick<Base, 'branch' | 'operation'>): Ending | null {
  const { state, spec } = job;
  const units = [...state.units.keys()];
  const moved = whyNotHere(state, now);
  if (moved) return moved;
  const planned = readablePlan(openSource(spec.plan, checkout.tree.root))?.units ?? [];
  const isSame = unitsOf(job).every((unit) => {
    const listed = planned.find(({ id }) => id === unit.id);
    // A task that is redone may be in the archive.
    return listed ? listed.digest === unit.digest : unit.redo !== undefined;
  });
  return isSame ? null : { kind: 'plan-edited', units };
}

/** What a merge cannot see, as no snapshot holds it: ignored files, folders of them, and edits kept from workers, where the tree `after` has files. */
export async function whatIsInTheWay(
  checkout: Run,
  jobs: JobState[],
  now: string,
  after: string,
): Promise<Ending | null> {
  const { tree } = checkout;
  const changes = await tree.changes(now, after);
  if (checkout.workers) {
    const { start, head } = (await tree.openBase()).base;
    const withheld = await withheldPaths(checkout, { tree: start, head });
    const overwritten = withheld.filter((path) => changes.some((change) => change.path === path));
    if (overwritten.length > 0) return blockedAt(jobs, 'withheld', overwritten);
  }
  const files = new Map(changes.map(({ path, after }) => [path, after]));
  const captured = new Set(changes.flatMap(({ path, before }) => (before ? path : [])));
  const ignored = filesInTheWay(tree.root, files).filter((path) => !captured.has(path));
  // A file that the user has only just made shows in a new snapshot, and is merged like any other edit.
  const paths = [...(await ignoredAmong(tree.root, ignored)), ...unremovableFolders(tree.root, files)];
  return paths.length > 0 ? blockedAt(jobs, 'in-the-way', paths) : null;
}

export function blockedAt(jobs: JobState[], why: LandingBlocked['why'], paths: string[]): Ending {
  return { kind: 'landing-blocked', units: jobs.flatMap(({ units }) => [...units.keys()]), why, detail: '', paths };
}
