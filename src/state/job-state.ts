import type { Ending } from '../model/endings.ts';
import type { EventOf, Invocation, WorkflowName } from '../model/events.ts';
import type { Cycle } from '../model/feature.ts';
import type { LandingIntent, Placement } from '../model/isolation.ts';
import type { Thread } from '../model/job.ts';
import type { PlanRef } from '../model/plan-reports.ts';
import type {
  AgentFailure,
  Base,
  Claim,
  Finding,
  GateName,
  GateResult,
  Guarded,
  Rebase,
  Refusal,
} from '../model/records.ts';
import type { RemoteRequest, RemoteTarget } from '../model/remote.ts';
import type { BaseTests } from '../model/tests.ts';
import type { Plan, Unit } from '../model/unit.ts';
import { unitState } from '../model/unit.ts';
import { NO_CLAIM } from './claims.ts';

export interface UnitProgress {
  digest: string;
  /** Known once it has been started. */
  title?: string;
  /** `due`: its implementer must be called. `failed`: its agent gave no usable answer. */
  stage: 'due' | 'implemented' | 'failed';
  claim: Claim;
  /** How often it was sent to its implementer and returned. */
  round: number;
  /** How many results its implementer has returned. */
  results: number;
  /** An agent has started on it, so the tree may hold unfinished work. */
  begun: boolean;
  /** What the next call must fix. */
  failures: Finding[];
  /** The user's notes on it, oldest first, and those of them that its implementer has yet to answer. */
  notes: string[];
  newNotes: string[];
  failure?: AgentFailure;
  wrote: string[];
  /** What its implementer was refused since the last verify, and in the attempt before that. */
  refused?: Refusal[];
  refusedBefore?: Refusal[];
  spans: [from: number, to: number][];
  thread?: Thread;
}

export interface GateProgress {
  /** The first failure of each failed attempt since the counter was last reset. */
  history: string[];
  /** The verdict on the current work; null when there was nothing to judge. */
  result?: GateResult | null;
  /** Its latest verdict, even if the work has changed since. */
  last?: GateResult;
  /** The failures of its last failed verdict, and whether a model reviewed any attempt. */
  failed?: Finding[];
  consulted?: boolean;
  skipped: boolean;
  /** How often it stopped the run. Answers from earlier rounds are not reused. */
  round: number;
}

export interface CallRecord extends EventOf<'call.started'> {
  ts: string;
  outcome?: EventOf<'call.finished'>;
}

/** An open job: all that is needed to go on with it, in this run or the next. */
export interface JobState {
  id: string;
  workflow: WorkflowName;
  /** The command line that resumes it. */
  command: Invocation;
  plan: PlanRef;
  dependsOn?: string[];
  /** The user's note, if it amends a finished unit. */
  redo?: string;
  base: Base;
  /** The latest snapshot of its work that the journal names. */
  tree: string;
  guarded: Guarded;
  units: Map<string, UnitProgress>;
  gates: Map<GateName, GateProgress>;
  /** The latest call made under each key. */
  calls: Map<string, CallRecord>;
  /** How many calls returned, by role and unit. */
  attempts: Map<string, number>;
  /** Each time that the user's commits moved into the base: the base's tree before and after, and their commit. */
  followed: { from: string; to: string; head: string | null }[];
  /** The paths that it had changed when its implementers last returned. */
  worked: string[];
  /** The modules of the implementers that have been started since. */
  workingIn: string[];
  /** Whether any implementer has been started since. */
  implementing: boolean;
  /** The plan's copies from before a commit of the user's that may hold an agent's marks, until those are put back. */
  marksFrom?: Guarded;
  checks: string[];
  /** The checkout's tests at its base. */
  baseTests: BaseTests;
  /** The tests of each check that passed when it last ran. */
  passedTests: BaseTests;
  tampered: Finding[];
  /** Files that a gate's failures sent back to an implementer. */
  blamed: string[];
  waived: string[];
  /** The requests whose notes it has been given. */
  noteIds: string[];
  /** The units that left it with their work still in the tree. */
  skipped: string[];
  /** A feature's fixes and evaluations, in order. */
  cycles: Cycle[];
  /** The last snapshot of a run that stopped cleanly. Null while running, and after a kill. */
  suspended: EventOf<'wave.suspended'> | null;
  /** Its units are retried one after the other. */
  serial: boolean;
  /** Two of its units were seen to write one file. */
  shared: boolean;
  /** The folder with too many new files, if a run paused on one. */
  crowded?: string;
  /** Set for an isolated job. */
  placement?: Placement;
  /** Set while the workers have it: the request, what its workspace here holds, and how many entries have come back. */
  remote?: RemoteRequest & { target: RemoteTarget; tree: string; entries: number };
  /** The files of its workspace as a worker last reported them. */
  reported?: string;
  /** The worker that last ran its attempt loop. */
  worker?: string;
  /** Why it stopped, for an isolated job that stopped in good order. */
  stop?: Ending;
  /** Its workspace has yet to move onto a later checkout. */
  rebase?: Rebase;
  /** The paths that were left with conflict markers for its implementer. */
  conflicts?: string[];
  /** Its landing, from the moment that it is certain. */
  landing?: LandingIntent & {
    ts: string;
    /** The checkout before the plan was marked. */
    written?: string;
    /** The checkout after the plan was marked, if the landing then paused. */
    closed?: string;
    /** Its place among the landings. */
    index?: number;
    commits?: { from: string; to: string };
  };
  parking: EventOf<'park.started'> | null;
  sync: EventOf<'sync.started'> | null;
  /** How often, in this run, its work changed after it had passed. */
  rechecks: number;
}

export function openedJob(event: Omit<EventOf<'wave.opened'>, 'type'>, command: Invocation): JobState {
  const { wave: id, workflow, plan, base, guarded } = event;
  const units = new Map(Object.entries(event.units).map(([unit, digest]) => [unit, freshUnit(digest)]));
  return {
    id,
    workflow,
    command,
    plan,
    base,
    tree: base.tree,
    guarded,
    placement: event.placement,
    dependsOn: event.dependsOn,
    redo: event.redo,
    units,
    gates: new Map(),
    calls: new Map(),
    attempts: new Map(),
    followed: [],
    worked: [],
    workingIn: [],
    implementing: false,
    checks: [],
    baseTests: {},
    passedTests: {},
    tampered: [],
    blamed: [],
    waived: [],
    noteIds: [],
    skipped: [],
    cycles: [],
    suspended: null,
    serial: false,
    shared: false,
    parking: null,
    sync: null,
    rechecks: 0,
  };
}

export function gateOf(job: JobState, name: GateName): GateProgress {
  if (!job.gates.has(name)) job.gates.set(name, { history: [], skipped: false, round: 0 });
  return job.gates.get(name) as GateProgress;
}

export function freshUnit(digest: string, notes: string[] = []): UnitProgress {
  return {
    digest,
    stage: 'due',
    claim: NO_CLAIM,
    round: 0,
    results: 0,
    begun: false,
    failures: [],
    notes,
    newNotes: notes,
    wrote: [],
    spans: [],
  };
}

/** The snapshot that holds a job's work while its workspace is being moved. */
export function workBeforeRebase({ rebase, gates }: JobState): string | undefined {
  return rebase && (rebase.work ?? gates.get('merge')?.last?.tree);
}

/** Whether an agent may have been at work since anything was last checked. */
export function wasKilled(job: JobState): boolean {
  return job.suspended === null && job.sync === null && job.parking === null;
}

/** The units of an open job that are still to be worked on, as the plan now has them. */
export function unitsLeft(job: JobState, plan: Plan): Unit[] {
  // A verify judges units that are ticked already.
  const keepsClosed = job.sync || job.parking || job.workflow === 'verify';
  return plan.units.filter(
    (unit) => job.units.has(unit.id) && (keepsClosed || unit.tasks.length === 0 || unitState(unit) === 'open'),
  );
}
