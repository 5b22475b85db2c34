import type { Entry, EventOf } from '../model/events.ts';
import type { Evaluation, Merge } from '../model/feature.ts';
import type { Finding } from '../model/records.ts';
import type { Feature } from '../plans/feature/feature.ts';
import type { JobState } from './job-state.ts';

/** What a feature's run must know from one job to the next, and after a stop between two. */
export interface FeatureState {
  /** The titles of groups that passed with nothing to commit, and the fix cycles spent, since a run last reached an outcome. */
  unchanged: string[];
  cycles: number;
  /** A clean verdict whose pull request is not open yet. */
  verdict?: Evaluation;
  /** Forbidden edits of cycle 0, until an evaluation has counted them. */
  tampered: Finding[];
  /** The latest merge of the default branch, and whether its conflicts are the run's to resolve. */
  merge?: Merge;
  merging: boolean;
  /** A merge that was started and has no recorded outcome, as after a kill. */
  begun?: EventOf<'feature.merging'>;
  /** What the last failed fix left uncommitted. */
  failedFix: string[];
}

export function emptyFeatureState(): FeatureState {
  return { unchanged: [], cycles: 0, tampered: [], merging: false, failedFix: [] };
}

/** `job` is the one that the entry names, if it is open. */
export function applyToFeature(feature: FeatureState, entry: Entry, job: JobState | undefined): void {
  switch (entry.type) {
    case 'wave.closed': {
      const commits = job?.gates.get('commit')?.result?.commits;
      const last = job?.cycles.at(-1);
      if (entry.outcome !== 'passed') Object.assign(feature, { cycles: 0, merging: false });
      else if (last?.kind === 'evaluation' && last.status === 'clean') feature.verdict = last;
      if (entry.outcome !== 'passed' || !job || !commits) break;
      feature.tampered.push(...job.tampered);
      if (commits.from === commits.to) for (const { title = '' } of job.units.values()) feature.unchanged.push(title);
      break;
    }
    case 'feature.cycle':
      feature.cycles = entry.cycle.cycle;
      if (job) feature.verdict = undefined;
      if (entry.cycle.kind === 'evaluation') feature.tampered = [];
      break;
    case 'feature.merging':
      feature.begun = entry;
      break;
    case 'feature.merged':
      Object.assign(feature, { begun: undefined, merge: entry.merge, merging: entry.merge.status === 'conflict' });
      break;
    case 'feature.concluded':
      if (entry.conclusion.cause?.kind !== 'dependencies') feature.failedFix = entry.conclusion.uncommitted;
      break;
    case 'run.ended':
      feature.begun = undefined;
      if (entry.ending.kind === 'feature')
        Object.assign(feature, { unchanged: [], cycles: 0, verdict: undefined, merging: false });
      break;
  }
}

export function mergeUnitId({ id }: Feature): string {
  return `${id}.merge`;
}
