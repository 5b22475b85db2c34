import type { Entry, Invocation } from '../model/events.ts';
import type { JobId } from '../model/job.ts';
import { applyToIsolated } from './isolation-fold.ts';
import { applyToJob } from './job-fold.ts';
import { type JobState, openedJob } from './job-state.ts';
import { applyToSummary, emptySummary, type RunSummary } from './run-summary.ts';

/** The latest run and the open jobs. This is the part of the state that the viewer needs. */
export interface RunState {
  /** The latest run. Each `run.started` resets it in place, so a view may keep a reference. */
  summary: RunSummary;
  /** How the latest run was started. */
  command: Invocation;
  /** The open jobs, oldest first. */
  jobs: Map<JobId, JobState>;
}

export function emptyRunState(): RunState {
  return { summary: emptySummary(), command: { argv: [], cwd: '' }, jobs: new Map() };
}

export function applyToRunState(state: RunState, entry: Entry): void {
  applyToSummary(state.summary, entry);
  const job = state.jobs.get(entry.job ?? '');
  if (job?.placement) applyToIsolated(job, entry);
  if (job) applyToJob(job, entry);
  switch (entry.type) {
    case 'run.started':
      state.command = { argv: entry.argv, cwd: entry.cwd };
      break;
    case 'run.ended':
      if (!job) for (const open of state.jobs.values()) applyToJob(open, entry);
      break;
    case 'wave.opened':
      state.jobs.set(entry.wave, openedJob(entry, state.command));
      break;
    case 'wave.resumed':
      if (job) job.command = state.command;
      break;
    case 'wave.closed':
      if (job) state.jobs.delete(job.id);
      break;
  }
}
