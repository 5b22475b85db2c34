import type { CommitRefusal } from './commits.ts';
import type { InstallFailure } from './dependencies.ts';
import type { DesignConflict } from './design.ts';
import type { Drafted } from './draft.ts';
import type { Conclusion } from './feature.ts';
import type { LandingBlocked } from './isolation.ts';
import type { ErrorKind, Problem } from './problem.ts';
import type {
  AgentFailure,
  Budget,
  CheckResult,
  Claim,
  Finding,
  GateName,
  GateStatus,
  Parked,
  Role,
} from './records.ts';
import type { Completion, WaitingStep } from './steps.ts';

export interface BlockedTask {
  unit: string;
  n: number;
  text: string;
  reason: string;
}

/** A gate has used up its attempts. `history` has each attempt's first failure. */
export interface Escalation {
  gate: GateName;
  units: string[];
  failures: Finding[];
  history: string[];
}

export interface FailedAgent {
  role: Role;
  units: string[];
  agent: string;
  failure: AgentFailure;
}

export interface BudgetStop {
  measure: keyof Budget;
  limit: number;
  spent: number;
}

/** Why a run ended. */
export type Ending =
  | { kind: 'done' }
  | { kind: 'nothing-open' }
  /** The work of `isolated` jobs was parked, each on its own branch, or kept in the checkout. */
  | { kind: 'abandoned'; units: string[]; parked?: Parked; queue?: boolean; isolated?: 'parked' | 'kept' }
  /** What it took back is the last commit of the ref `saved`, or was reverted by the commits in the range `reverts`. Neither is set if no file changed. */
  | { kind: 'undone'; units: string[]; root: string; saved?: string; reverts?: string; redo?: true }
  /** `done` is whether the pull request was opened or updated. */
  | { kind: 'published'; done: boolean }
  /** Later edits collide in `paths`, or git refused and said `detail`, or there is a `cause`. */
  | {
      kind: 'undo-refused';
      units: string[];
      paths: string[];
      detail?: string;
      cause?: 'not-on-branch' | 'merge' | 'staged' | 'shared' | 'dependents';
      /** The units that depend on it, share `paths` with it, or changed them later. */
      others?: string[];
    }
  /** The verify gate ran on its own. */
  | { kind: 'verified'; status: GateStatus; passed: boolean }
  | ({ kind: 'feature' } & Conclusion)
  /** `--only-phases` built these groups. */
  | { kind: 'groups-built'; units: string[] }
  /** The run paused for `--pause`, and was not told to go on. */
  | { kind: 'paused'; before: string }
  /** A step plan stopped between two phases. */
  | { kind: 'checkpoint'; after: string; next: string }
  | { kind: 'steps-waiting'; phase: string; steps: WaitingStep[] }
  | ({ kind: 'finalized' } & Completion)
  | ({ kind: 'drafted' } & Drafted)
  | { kind: 'red-baseline'; checks: CheckResult[] }
  | ({ kind: 'attempts-used' } & Escalation)
  | ({ kind: 'agent-failed' } & FailedAgent)
  /** The run went on past failures. `breaker` is how many in a row stopped it; `blocked` tasks wait for a person. */
  | { kind: 'parked'; parked: Parked[]; breaker?: number; blocked?: BlockedTask[] }
  /** The tests of test-first tasks did not pass by the end of their phase. */
  | { kind: 'tests-red'; tests: string[] }
  /** It tried as many tasks as it was asked to. */
  | { kind: 'max-reached'; max: number }
  /** The remaining tasks depend on tasks that this run cannot build. */
  | { kind: 'waiting'; units: string[] }
  /** The user chose to stop, with the task's work in place. */
  | { kind: 'stopped'; units: string[]; anyParked?: boolean }
  /** The user ran `phase-run stop`. */
  | { kind: 'stop-requested' }
  /** Something could not be saved or taken back. Nothing that is not on `branch` was removed. */
  | {
      kind: 'park-failed';
      units: string[];
      branch?: string;
      paths: string[];
      why: 'private' | 'nested-repository' | 'unreadable' | 'not-clean' | 'not-saved';
    }
  /** The user skipped these units, so the plan is not built. */
  | { kind: 'skipped'; units: string[] }
  | ({ kind: 'landing-blocked' } & LandingBlocked)
  | { kind: 'sync-failed'; problems: Problem[] }
  | { kind: 'git-moved'; how: 'pushed' | 'switched-branch' | 'operation-open'; detail: string }
  | { kind: 'blocked'; tasks: BlockedTask[] }
  /** A limit, an outage or a login: the same command goes on once it is over. */
  | ({ kind: 'agent-paused'; beyondBudget?: boolean } & FailedAgent)
  /** A commit was refused for a cause that no agent can mend. The same command goes on once the cause is gone. */
  | ({ kind: 'commit-refused' } & CommitRefusal)
  | ({ kind: 'budget' } & BudgetStop)
  | { kind: 'plan-edited'; units: string[] }
  | ({ kind: 'install-failed' } & InstallFailure)
  | { kind: 'design-question'; question: string }
  | { kind: 'design-moved'; conflicts: DesignConflict[] }
  | { kind: 'too-many-files'; folder: string; count: number }
  | { kind: 'signal'; signal: NodeJS.Signals }
  | { kind: 'error'; error: ErrorKind | 'internal'; problems: Problem[] };

/** What a run may ask a person. Without a terminal the answer is always `stop`. */
export type Question =
  | { kind: 'red-baseline'; checks: CheckResult[] }
  | ({ kind: 'escalation' } & Escalation)
  /** Asks for a second confirmation before unverified work is ticked. */
  | { kind: 'tick-unverified'; gate: GateName; units: string[] }
  | { kind: 'blocked'; tasks: BlockedTask[] }
  | ({ kind: 'agent-failed' } & FailedAgent)
  | { kind: 'plan-edited'; units: string[] }
  | { kind: 'no-browser'; problem: Problem }
  | { kind: 'design-question'; question: string }
  | { kind: 'design-moved'; conflicts: DesignConflict[] }
  /** The user has the last word on the work. `patch` is a file that holds the diff. */
  | {
      kind: 'approval';
      unit: string;
      title: string;
      claim: Claim;
      checks: CheckResult[];
      findings: Finding[];
      patch: string;
      failure?: AgentFailure;
      /** Whether accepting commits the work, and whether it can be parked. Both hold by default. */
      commits?: boolean;
      canPark?: boolean;
    }
  | { kind: 'approval-note'; unit: string }
  /** `before` is a group's id, or the number of a fix cycle. */
  | { kind: 'pause'; before: string }
  /** `canContinue` is whether the agent's conversation can go on. */
  | { kind: 'boundary'; after: string; next: string; canContinue: boolean }
  | { kind: 'next-phase'; phase: number; title: string };

export interface Answers {
  'red-baseline': 'go';
  /** `waive:` is followed by a finding's id. */
  escalation: 'retry' | 'skip-gate' | `waive:${string}`;
  'tick-unverified': 'go';
  blocked: 'rerun' | 'defer' | 'cut' | 'manual';
  /** `skip` is offered for an implementer only. */
  'agent-failed': 'retry' | 'skip';
  'plan-edited': 'go';
  'no-browser': 'retry' | 'skip';
  /** `answer:` is followed by what was typed. */
  'design-question': `answer:${string}`;
  'design-moved': 'go';
  /** `accept` is not offered after a `failure` of the agent. */
  approval: 'accept' | 'send-back' | 'park';
  /** `answer:` is followed by the note. With `stop`, the approval is asked again. */
  'approval-note': `answer:${string}`;
  /** `answer:` is followed by an instruction for the next prompt. */
  pause: 'go' | `answer:${string}`;
  boundary: 'fresh' | 'same';
  'next-phase': 'go';
}

export type Ask = <Q extends Question>(question: Q) => Promise<Answers[Q['kind']] | 'stop'>;

export type EndingOf<K extends Ending['kind']> = Extract<Ending, { kind: K }>;

const PAUSES = [
  'waiting',
  'stop-requested',
  'steps-waiting',
  'paused',
  'blocked',
  'agent-paused',
  'commit-refused',
  'budget',
  'plan-edited',
  'install-failed',
  'design-question',
  'design-moved',
  'too-many-files',
  'landing-blocked',
] as const satisfies Ending['kind'][];

/** Whether the run stopped for a person, and goes on once they have acted. */
export function isPause(ending: Ending): ending is EndingOf<(typeof PAUSES)[number]> {
  return PAUSES.some((kind) => kind === ending.kind);
}
