import type { EventOf } from '../model/events.ts';
import type { PlanRef } from '../model/plan-reports.ts';
import type { Base, GateResult } from '../model/records.ts';
import type { BaseTests } from '../model/tests.ts';
import type { Mark } from '../model/unit.ts';
import { relativePath } from '../system/files.ts';
import type { JobState } from './job-state.ts';

/** What `diff` and `undo` need to know of a job. */
export interface PastJob {
  id: string;
  plan: PlanRef;
  outcome: EventOf<'wave.closed'>['outcome'] | 'open' | 'undone';
  base: Pick<Base, 'tree' | 'start'>;
  tree: string;
  followed?: JobState['followed'];
  /** Each unit's id, and the paths that its agent was seen to write. */
  units: Map<string, string[]>;
  titles?: Map<string, string | undefined>;
  /** The absolute paths of the plan and the settings. */
  guarded: string[];
  /** Set for an isolated job, whose `guarded` paths are in there. */
  workspace?: string;
  /** Its place in the state's `landings`. */
  landingIndex?: number;
  /** The statuses that its ticks replaced. */
  replaced: Mark[];
  commits?: GateResult['commits'];
  /** The project's tests as it left them. */
  tests: BaseTests;
}

/** A job's guarded paths, relative to the root of its tree. */
export function guardedPaths({ guarded, workspace }: PastJob, checkoutRoot: string): string[] {
  return guarded.map((path) => relativePath(workspace ?? checkoutRoot, path));
}

export function pastJob(job: JobState, outcome: PastJob['outcome'], tree: string): PastJob {
  const { landing } = job;
  const past: PastJob = {
    id: job.id,
    plan: job.plan,
    outcome,
    base: { tree: job.base.tree, start: job.base.start },
    tree: job.parking?.tree ?? tree,
    followed: job.followed,
    units: new Map([...job.units].map(([id, unit]) => [id, unit.wrote])),
    titles: new Map([...job.units].map(([id, unit]) => [id, unit.title])),
    guarded: Object.keys(job.guarded),
    workspace: job.placement?.root,
    replaced: job.sync?.replaced ?? [],
    commits: [...job.gates.values()].findLast(({ result }) => result?.commits)?.result?.commits,
    tests: { ...job.baseTests, ...job.passedTests },
  };
  if (!landing?.written) return past;
  // What counts of an isolated job is what it changed in the checkout.
  const { before, after, replaced, commits } = landing;
  return { ...past, base: { tree: before, start: before }, tree: after, replaced, commits };
}
