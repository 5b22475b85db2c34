import type { Note } from '../../model/steering.ts';
import { isClosing } from '../../state/steering-state.ts';
import type { Job } from '../job.ts';
import { beginParking } from '../landing/park.ts';
import { skipUnit } from './skip-unit.ts';

/** Whether a skip or a note waits for this job. It must then go back to the attempt loop rather than land. */
export function isSteered(job: Job): boolean {
  job.run.steering.receive();
  return !isClosing(job.state) && skippedUnits(job).length + newNotes(job).length > 0;
}

/** Parks the units that the user has skipped. Returns whether there were any. */
export async function parkSkipped(job: Job): Promise<boolean> {
  const { run, spec } = job;
  const ids = skippedUnits(job);
  if (ids.length === 0 || !spec.onSkip) return false;
  if (!run.tree.repo) for (const id of ids) await skipUnit(job, id);
  else {
    const rule = job.checkout ? { ...spec.onSkip, ownsTree: true } : spec.onSkip;
    await beginParking(job, rule, ids, { kind: 'user', skipped: true });
  }
  return true;
}

/** Sends each unit that has a new note to its implementer. */
export function passOnNotes(job: Job): void {
  for (const { id, unit, text } of newNotes(job)) job.run.emit({ type: 'unit.noted', unit, note: text, request: id });
}

function skippedUnits({ run, spec, state }: Job): string[] {
  return spec.onSkip ? run.steering.skippedIn(state.plan.path).filter((id) => state.units.has(id)) : [];
}

function newNotes({ run, spec, state }: Job): Note[] {
  if (spec.role || spec.adopt) return [];
  return run.state.steering.notes.filter(
    ({ id, plan, unit }) => plan === spec.plan.path && state.units.has(unit) && !state.noteIds.includes(id),
  );
}
