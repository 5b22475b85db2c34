import type { Entry } from '../model/events.ts';
import type { Note, UnitRef } from '../model/steering.ts';
import type { JobState } from './job-state.ts';

/** What the user has asked for from another terminal. A skip ends with its run. A note stays until its unit passes with it. */
export interface SteeringState {
  /** The ids of the requests that are in the journal. */
  received: Set<string>;
  skipped: UnitRef[];
  notes: Note[];
}

export function emptySteering(): SteeringState {
  return { received: new Set(), skipped: [], notes: [] };
}

export function applyToSteering(steering: SteeringState, entry: Entry, job?: JobState): void {
  if (entry.type === 'run.started') steering.skipped = [];
  if (entry.type === 'wave.closed' && entry.outcome === 'passed') {
    const answered = [...(job?.units.keys() ?? [])];
    steering.notes = steering.notes.filter(({ id, unit }) => !(job?.noteIds.includes(id) && answered.includes(unit)));
  }
  if (entry.type !== 'request.received') return;
  const { id, request } = entry;
  steering.received.add(id);
  if (request.kind === 'skip') steering.skipped.push(request);
  if (request.kind === 'note') steering.notes.push({ ...request, id });
}

/** Whether the job's ticks are being written or its work is being parked, so that no note or skip can change its course. */
export function isClosing({ sync, landing, parking, placement, gates }: JobState): boolean {
  return Boolean(sync || landing || parking || (!placement && gates.get('commit')?.result?.status === 'PASS'));
}
