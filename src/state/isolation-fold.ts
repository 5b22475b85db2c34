import type { Entry } from '../model/events.ts';
import type { Rebase } from '../model/records.ts';
import { gateOf, type JobState } from './job-state.ts';

/** Brings an isolated job's workspace and landing up to date with one of its entries. */
export function applyToIsolated(job: JobState, entry: Entry): void {
  if (job.remote && entry.worker) {
    job.remote.entries++;
    job.worker = entry.worker;
  }
  switch (entry.type) {
    case 'remote.sent':
      job.remote = { target: entry.target, ref: entry.ref, commit: entry.commit, tree: entry.tree, entries: 0 };
      break;
    case 'remote.received':
      if (job.remote) job.remote.tree = entry.tree;
      job.tree = entry.tree;
      job.reported = entry.tree;
      break;
    case 'remote.returned':
      job.remote = undefined;
      break;
    case 'wave.resumed':
      // A landing that was complete enough to finish has been finished before any job resumes.
      Object.assign(job, { placement: entry.placement, landing: undefined, stop: undefined });
      job.rebase = entry.rebase ?? job.rebase;
      break;
    case 'wave.stopped':
      job.stop = entry.ending;
      break;
    case 'gate.finished':
      // Skipping the merge skips its checks. A conflict still fails it, and must be acted on.
      if (entry.result.gate === 'merge' && entry.result.status === 'FAIL') gateOf(job, 'merge').skipped = false;
      break;
    case 'gate.retried':
      if (entry.gate === 'merge') job.rebase = job.gates.get('merge')?.last?.rebase;
      break;
    case 'wave.moved': {
      const { onto, conflicts, tree } = job.rebase as Rebase;
      // The job must still pass the checks of all that landed since it began.
      const placement = { ...job.placement, from: { ...onto, landings: job.placement?.from.landings ?? 0 } };
      Object.assign(job, { base: entry.base, guarded: entry.guarded, placement, conflicts, tree, rebase: undefined });
      break;
    }
    case 'landing.started':
      job.landing = { ...entry };
      break;
    case 'landing.written':
      if (job.landing) job.landing.written = entry.tree;
      break;
    case 'landing.paused':
      if (job.landing) job.landing.closed = entry.tree;
      break;
    case 'landing.committing':
      if (job.landing) job.landing.commits = { from: entry.from, to: entry.to };
      break;
    case 'landing.cancelled':
      job.landing = undefined;
      break;
  }
}
