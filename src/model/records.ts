import type { Proof } from './proof.ts';
import type { TestSummary } from './tests.ts';

// The values that events carry. They are stored, so a field is added but never renamed.

export const ROLES = [
  'implement',
  'review',
  'wave-test',
  'design-check',
  'evaluate',
  'fix',
  'resolve-conflict',
  'plan',
] as const;
export type Role = (typeof ROLES)[number];

/** The roles whose agent `--gate-agent` sets, over any other setting. */
export const JUDGES: Role[] = ['review', 'wave-test', 'evaluate'];

/** What takes precedence over `--agent` in a run. */
export interface RoleAgents {
  /** `--agent-command` was given. */
  byCommand: boolean;
  /** The roles whose agent the config names. */
  pinned: Role[];
}

/** What one call used. */
export interface Usage {
  /** Input that was not read from a cache. */
  inputTokens: number;
  cachedTokens: number;
  outputTokens: number;
  /** Null when the agent reports none. */
  costUsd: number | null;
}

/** Limits for one invocation. */
export interface Budget {
  costUsd?: number;
  /** Input, cached input and output together. */
  tokens?: number;
  ms?: number;
}

export type FailureKind =
  | 'usage-limit'
  | 'overload'
  | 'login'
  | 'billing'
  | 'model'
  | 'overflow'
  | 'lost-conversation'
  | 'budget'
  /** The model, or its provider's filter, would not answer. */
  | 'model-refusal'
  | 'crash'
  | 'timeout'
  | 'idle'
  | 'no-result'
  /** The tree changed under an agent that only judges. */
  | 'void'
  | 'interrupted';

/** The agent failed, as opposed to its work. */
export interface AgentFailure {
  kind: FailureKind;
  /** The agent's own error, or the end of its stderr. */
  detail: string;
  /** When a usage limit ends, in epoch milliseconds. */
  resetAt?: number;
}

/** A conversation that a later call can continue. */
export interface Conversation {
  id: string;
  /** The agent's running totals, for agents that report usage cumulatively. */
  totals?: Usage;
}

/** What an implementer says that it did. Never evidence. */
export interface Claim {
  completed: number[];
  blocked: number[];
  manual: number[];
  /** Why each blocked task is blocked, by task number. */
  reasons: Record<number, string>;
  checks: string;
  notes: string;
  decisions: string[];
  followUps: string[];
}

/** A tool call that an agent was not permitted to make. */
export interface Refusal {
  tool: string;
  /** The file, shell line or URL. */
  target: string;
  /** What the user can do about it, in whole sentences. */
  remedy: string;
}

export type VerdictValue = 'MET' | 'NOT_MET' | 'UNVERIFIED';
export type VerdictTag = 'wave-test' | 'manual' | 'blocked';

export interface Verdict {
  unit: string;
  subject: 'criterion' | 'task';
  n: number;
  text: string;
  verdict: VerdictValue;
  tag?: VerdictTag;
  /** The citation, or for UNVERIFIED what would decide it. */
  evidence: string;
}

export interface Finding {
  /** Stable across attempts and runs, so that it can be waived. */
  id: string;
  check: 'command' | 'criterion' | 'integrity' | 'scope' | 'secret' | 'leak' | 'browser';
  /** What sort of finding it is within its check, such as `out-of-scope`. */
  kind: string;
  blocking: boolean;
  /** The units it is charged to. */
  units: string[];
  /** Relative to the repository root. */
  file?: string;
  line?: number;
  /** One line. */
  message: string;
  /** More for a retry to read, such as a check's output. */
  detail?: string;
  /** Set on what the reviewer may excuse: `certain` only as EXPECTED, `suspect` by DISMISS too. */
  flag?: 'certain' | 'suspect';
  excused?: { by: 'expected' | 'dismissed' | 'waived'; reason: string };
}

export interface CheckResult {
  command: string;
  optional: boolean;
  /** It exited with 0, or its only failures are `known`. */
  ok: boolean;
  exitCode: number | null;
  timedOut: boolean;
  ms: number;
  /** The file that holds all of the output. */
  log: string;
  /** The part of the output that explains a failure, or the summary of a pass. */
  excerpt: string;
  /** Absent if no result for single tests could be read. */
  tests?: TestSummary;
  /** Those of its failed tests that have failed since the baseline, or that a test-first task added. They are charged to nobody. */
  known?: string[];
  /** The tests that failed and then passed on the same tree. Empty if the check did so and named no test. */
  flaky?: string[];
}

export type GateName = 'verify' | 'wave_test' | 'commit' | 'evaluate' | 'merge';
export type GateStatus = 'PASS' | 'PARTIAL' | 'WARN' | 'FAIL';

export interface GateResult {
  gate: GateName;
  status: GateStatus;
  /** The snapshot that was judged. */
  tree: string;
  checks: CheckResult[];
  verdicts: Verdict[];
  findings: Finding[];
  /** The units that must go back to their implementers. */
  affected: string[];
  /** Paths that the wave changed, relative to the repository root. */
  changed: string[];
  /** Whether a model judged the criteria. */
  reviewed: boolean;
  base?: string;
  confidence?: Base['confidence'];
  /** SKIPPED outside git, and then test integrity is too. */
  scope?: 'CHECKED' | 'NOT_DECLARED' | 'SKIPPED';
  /** The end-to-end specs in the diff that the checks ran. */
  e2eSpecs?: string[];
  /** Under `--prove`: one for each unit that changed both source and tests. */
  proof?: Proof[];
  /** The tests that a test-first task added and left red. */
  redTests?: { unit: string; phase?: string; ids: string[] };
  /** Units may have written the same file, so a retry runs them one after the other. */
  serial?: boolean;
  /** Set by the wave test. `screenshots` are absolute paths. */
  browser?: { tier: 'full' | 'light' | 'regression'; routes: string[]; viewports: number[]; screenshots: string[] };
  /** It gets no further attempt: a person has said so, or the task needs one. */
  final?: boolean;
  /** Set by a failed merge. */
  rebase?: Rebase;
  /** Set by the commit gate: HEAD before the wave, and after. */
  commits?: { from: string | null; to: string };
}

/** The state of a working tree when a wave opened. */
export interface Base {
  /** What the wave's work is compared with. */
  tree: string;
  /** The working files as they were. The same as `tree`, except at low confidence. */
  start: string;
  head: string | null;
  branch: string | null;
  /** A merge or the like that was already under way. */
  operation?: string | null;
  /** Low when work may have begun before the snapshot, so HEAD stands in for it. */
  confidence: 'high' | 'low';
  /** The ignore rules in force then, as one exclude file. */
  ignoreRules: string;
  /** Repositories that were already nested in the tree. */
  nested: string[];
  /** Commits made for the wave that the user has since committed on top of, so that `head` is past them. */
  ownCommits?: string[];
  /** Paths that the user committed while an implementer was at work, oldest first, with the base's tree before that. They may be its work. */
  unattributed?: { before: string; paths: string[] }[];
  /** A tree of the files that were then in `build` folders, and that `start` leaves out. */
  buildFiles?: string;
  /** When `start` was taken, in epoch milliseconds. Absent when the work is older than that. */
  takenAt?: number;
}

/** Work that failed, set aside on a branch. */
export interface Parked {
  /** Each unit's id, and the digest of its text. */
  units: Record<string, string>;
  /** Empty for a unit that changed nothing, and needs a person or was skipped. */
  branch: string;
  commit: string;
  /** The commit that the parked work starts from. */
  from: string | null;
  /** For isolated work that began from uncommitted files: a commit of the work with those files, which the branch lacks. */
  withUncommitted?: string;
  /** Set if the work changed some of those files. It holds `withUncommitted`, and the work is taken back from there. */
  ref?: string;
  /** The paths that left the tree. */
  files?: string[];
  cause:
    | { kind: 'gate'; gate: GateName; failures: Finding[] }
    | { kind: 'agent'; role: Role; failure: AgentFailure }
    | { kind: 'user'; skipped?: boolean };
}

/** Set if the work was set aside because its task needs a person, which is no failure. */
export function needsPerson(cause: Parked['cause']): 'blocked' | 'manual' | undefined {
  const kind = cause.kind === 'gate' ? cause.failures[0]?.kind : undefined;
  return kind === 'blocked' || kind === 'manual' ? kind : undefined;
}

/** Whether the work was set aside by `phase-run skip`, which is no failure. */
export function wasSkipped(cause?: Parked['cause']): boolean {
  return cause?.kind === 'user' && cause.skipped === true;
}

/** What the implementer said that it needs of a person. */
export function reasonForPerson(cause: Parked['cause']): string {
  const failures = cause.kind === 'gate' ? cause.failures : [];
  const own = failures.filter(({ kind }) => kind === 'blocked' || kind === 'manual');
  return [...new Set(own.map(({ detail, message }) => detail ?? message))].join('; ');
}

/** Files that no agent may change: each absolute path, and the name of the saved copy (empty if it did not exist). */
export type Guarded = Record<string, string>;

export function isFailure(finding: Finding): boolean {
  return finding.blocking && !finding.excused;
}

/** Each failure as one line that starts with its unit's id. */
export function failureLines(findings: Finding[], unit?: string): string[] {
  return findings
    .filter(isFailure)
    .flatMap((finding) =>
      finding.units.filter((id) => unit === undefined || id === unit).map((id) => `${id}: ${finding.message}`),
    );
}

/** A change outside a Module column that failed nothing and that nobody excused. */
export function isOutOfScope({ kind, blocking, excused }: Finding): boolean {
  return kind === 'out-of-scope' && !blocking && !excused;
}

/** The UNVERIFIED verdicts among a wave's results, less those that were left to a wave test that passed. */
export function undecided(results: GateResult[]): Verdict[] {
  const tested = results.some(({ gate, reviewed, status }) => gate === 'wave_test' && reviewed && status !== 'FAIL');
  return results
    .flatMap(({ verdicts }) => verdicts)
    .filter(({ verdict, tag }) => verdict === 'UNVERIFIED' && !(tested && tag === 'wave-test'));
}

/** Failures of the service or of the run, which say nothing about the agent or its work. */
const OUTSIDE: ReadonlySet<FailureKind> = new Set([
  'usage-limit',
  'overload',
  'login',
  'billing',
  'model',
  'budget',
  'interrupted',
]);

/** Whether a call counts as made. One that does not is made again, under the same key and attempt number. */
export function countsAsCall(failure: AgentFailure | undefined): boolean {
  return !failure || !OUTSIDE.has(failure.kind);
}

/** The user's checkout at one moment. */
export interface CheckoutState {
  /** Its files, uncommitted work included. */
  tree: string;
  head: string | null;
  branch: string | null;
  /** How many jobs had landed in it. */
  landings: number;
}

/** A job's work as it merges with a later checkout. The job goes on from there. */
export interface Rebase {
  onto: CheckoutState;
  /** It has conflict markers in the `conflicts`. */
  tree: string;
  conflicts: string[];
  /** The snapshot of the workspace that was merged, if that is not the one of the merge's verdict. */
  work?: string;
}
