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
  /** Those of its units that were taken back singly. */
  undone?: string[];
  dependsOn?: string[];
  /** The user's note, if it amended a finished unit. */
  redo?: string;
  /** The reviewer's last verdicts, and its remarks. */
  review?: Pick<GateResult, 'verdicts' | 'findings'>;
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

/** The units of a job whose work passed and has not been taken back. */
export function builtUnits({ outcome, units, undone = [] }: PastJob): string[] {
  return outcome === 'passed' ? [...units.keys()].filter((id) => !undone.includes(id)) : [];
}

/** The jobs whose work makes up a unit as it stands, oldest first. */
export function jobsThatBuilt(past: PastJob[], plan: string, unit: string): PastJob[] {
  return past.filter((job) => job.plan.path === plan && builtUnits(job).includes(unit));
}

export function pastJob(job: JobState, outcome: PastJob['outcome'], tree: string): PastJob {
  const { landing } = job;
  const { verdicts = [], findings = [] } = job.gates.get('verify')?.last ?? {};
  const past: PastJob = {
    id: job.id,
    plan: job.plan,
    outcome,
    base: { tree: job.base.tree, start: job.base.start },
    tree: job.parking?.tree ?? tree,
    followed: job.followed,
    dependsOn: job.dependsOn,
    redo: job.redo,
    review: { verdicts, findings: findings.filter(({ kind }) => kind === 'remark') },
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
