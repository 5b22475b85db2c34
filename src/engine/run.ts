import type { Adapter } from '../agents/adapter.ts';
import type { Skills } from '../agents/prompts/skills.ts';
import type { Store } from '../journal/store/store.ts';
import type { Ask } from '../model/endings.ts';
import type { Emit } from '../model/events.ts';
import type { JobId } from '../model/job.ts';
import type { Budget, Role } from '../model/records.ts';
import type { Implementer } from '../model/unit.ts';
import type { Workers } from '../remote/workers.ts';
import type { JobState } from '../state/job-state.ts';
import type { State } from '../state/state.ts';
import type { Clock } from '../system/clock.ts';
import { digest } from '../system/hash.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { JobSteering } from './steering.ts';

export { Halt } from './halt.ts';

/** The flags and the config, merged once at the start. */
export interface Settings {
  /** Failed verdicts allowed per gate and job; 0 is unlimited. */
  maxAttempts: number;
  /** The `--check` flag. */
  check?: string;
  review: boolean;
  /** Run each unit's tests on the source as it was. */
  prove: boolean;
  notes: string[];
  /** The `--skill` flags. */
  skills: string[];
  waived: string[];
  yes: boolean;
  budget: Budget;
  /** Sleep through a usage limit, rather than pause. */
  wait: boolean;
  timeoutMs: number;
  idleMs: number;
  checkTimeoutMs: number;
}

export interface Agent {
  adapter: Adapter;
  model?: string;
}

/** What one invocation gives its jobs, in whichever workspace they run. */
export interface Host {
  id: string;
  store: Store;
  settings: Settings;
  skills: Skills;
  clock: Clock;
  /** The fold of the journal. Only `emit` changes it. */
  state: State;
  /** Aborts with a Halt as its reason. */
  signal: AbortSignal;
  /** The calls under way, each with the part of the cost budget that it may spend. */
  costShares: Map<Promise<unknown>, number>;
  /** What stopped other jobs, besides the error that ends the run. */
  otherStops: unknown[];
  emit: Emit;
  ask: Ask;
  steering: JobSteering;
  /** Set under --temporal. Isolated jobs and the checks of other trees then run there. */
  workers?: Workers;
  /** Set on a worker: where it reports to the coordinator, and takes in the user's notes. */
  onWorker?: { betweenSteps(): Promise<void>; beforeCall(): Promise<void> };
  /** The role's agent, then its fallbacks. `named` is what a unit asks for. */
  agentsFor(role: Role, named?: Implementer): [Agent, ...Agent[]];
}

/** A host in one workspace. A workflow's is in the user's checkout; a job's is in the workspace that it was handed. */
export interface Run extends Host, Workspace {
  /** The job that its events and calls belong to. */
  jobId?: JobId;
  /** How many jobs are under way, those whose workspace is still being filled included. */
  jobsRunning?: () => number;
}

/** The same context, with every event that it emits naming this job. */
export function forJob<T extends { emit: Emit }>(context: T, jobId: JobId): T & { jobId: JobId } {
  return { ...context, jobId, emit: (event) => context.emit({ ...event, job: jobId }) };
}

/** The open job that this run works for, if any. */
export function jobOf({ state, jobId }: Pick<Run, 'state' | 'jobId'>): JobState | undefined {
  return state.jobs.get(jobId ?? '');
}

/** A folder for scratch files. Each workspace has its own, since jobs run side by side. */
export function scratchOf({ store, id, tree }: Pick<Run, 'store' | 'id' | 'tree'>, ...inside: string[]): string {
  return store.folder('scratch', id, `for-${digest(tree.root)}`, ...inside);
}

/** Aborts when the user's `stop`, or their `skip` of one of these units of the job, ends a wait or a question. */
export function steeredAway(run: Pick<Run, 'steering' | 'state' | 'jobId'>, units: string[]): AbortSignal {
  return AbortSignal.any([run.steering.stopping, run.steering.skipping(jobOf(run)?.plan.path ?? '', units)]);
}
