// What a feature run stores. Paths are relative to the repository root.

export type FeatureOutcome = 'success' | 'manual-pending' | 'stuck' | 'exhausted' | 'aborted' | 'pr-blocked';
export type ItemStatus = 'PASS' | 'FAIL' | 'BLOCKED' | 'MANUAL' | 'SKIPPED';

export interface ItemVerdict {
  /** An item of the contract; or the id of a finding that counts as a failed item. */
  id: string;
  status: ItemStatus;
  evidence: string;
}

export interface Evaluation {
  kind: 'evaluation';
  /** The fix cycles spent before it. */
  cycle: number;
  afterMerge: boolean;
  /** The commit that was evaluated. */
  commit: string;
  status: 'clean' | 'manual-pending' | 'fail' | 'aborted' | `fail-gate-${string}`;
  /** Those that ran, up to the first that failed. */
  gates: (QualityGate & { ok: boolean; excerpt: string })[];
  items: ItemVerdict[];
  /** Why the environment would not start, or died. */
  abort: string | null;
  criteria: { text: string; items: string[]; mark: 'verified' | 'failed' | 'undetermined' }[];
  /** Flags that were excused, and why. */
  excused: { message: string; reason: string }[];
  report: string;
}

export interface Fix {
  kind: 'fix';
  cycle: number;
  /** Only `committed` and `unchanged` are followed by an evaluation. */
  status: 'committed' | 'unchanged' | 'gates-failed' | 'commit-refused' | 'aborted';
  items: string[];
  commit?: string;
  /** Why it was not committed. */
  cause?: string;
}

export type Cycle = Evaluation | Fix;

export interface FeatureOptions {
  /** Null is unlimited. */
  maxRetries: number | null;
  pause: boolean;
  keepEnv: boolean;
  onlyPhases: number[] | null;
  pr: boolean;
  ignoreDeps: boolean;
}

/** All that `--dry-run` prints of a feature, beside its groups. */
export interface FeatureSchedule {
  id: string;
  title: string;
  folder: string;
  options: FeatureOptions;
  gates: QualityGate[];
  items: Pick<Contract['items'][number], 'id' | 'title' | 'manual' | 'ui'>[];
  manifest: Contract['manifest'];
  prd: string | null;
  /** Null when there is none that can be updated. */
  progress: string | null;
  /** Dependencies that are not done. */
  waitsFor: { id: string; status: string }[];
}

export interface Merge {
  /** Such as `origin/main`. */
  ref: string;
  /** `conflict` is followed by `resolved`, unless the run is blocked. */
  status: 'up-to-date' | 'merged' | 'conflict' | 'resolved';
  conflicts: string[];
  /** The merge commit, once there is one. */
  commit?: string;
}

export type PullRequest =
  | { status: 'created' | 'existing'; url: string; closes?: number }
  | { status: 'not-asked' }
  /** `commands` are shell lines that do the rest by hand, in order. */
  | {
      status: 'by-hand';
      cause: 'default-branch' | 'no-remote' | 'no-gh' | 'fetch' | 'commit' | 'secret' | 'push' | 'create';
      detail: string;
      commands: string[];
    };

/** The environment that `--keep-env` left running. */
export interface KeptEnvironment {
  urls: string[];
  /** A shell line. Empty when nothing was left running. */
  stop: string;
  notes: string;
}

export interface Conclusion {
  outcome: FeatureOutcome;
  /** The fix cycles spent. */
  cycles: number;
  /** For `stuck`, `exhausted`, `aborted` and `pr-blocked`. */
  cause?:
    | { kind: 'dependencies'; waitsFor: FeatureSchedule['waitsFor'] }
    | { kind: 'blocked' | 'fixer'; reason: string }
    | { kind: 'items'; failed: string[]; blocked: string[]; abort: string | null }
    /** `open` is whether the merge is still under way in the tree. */
    | { kind: 'merge'; ref: string; files: string[]; reason: string; open: boolean };
  /** What a failed fix left uncommitted. */
  uncommitted: string[];
  /** In the ending of a `manual-pending` run. */
  handOver?: HandOver;
}

/** What a person runs once the manual items are judged: shell lines for the repository's root, in order. */
export interface HandOver {
  /** What to know or do before them. */
  detail: string;
  commands: string[];
}

/** What a pull request's body is written from. */
export interface PullRequestFacts {
  id: string;
  title: string;
  summary: string | null;
  evaluation: Evaluation;
  groups: number;
  fixes: number;
  /** Like `reports`, relative to the repository. */
  documents: string[];
  reports: string[];
  closes?: number;
  /** The address that a path is appended to. Without one, paths are not links. */
  linkBase: string | null;
}

export type FeatureEvent =
  /** `id` is the run's name in the feature's folder, and `journal` the path of its orchestration journal. */
  | { type: 'feature.started'; id: string; journal: string; branch: string; notes: string[] }
  | { type: 'feature.cycle'; cycle: Cycle }
  /** `commit` is about to be merged into `head`. */
  | { type: 'feature.merging'; ref: string; commit: string; head: string }
  | { type: 'feature.merged'; merge: Merge }
  | { type: 'feature.concluded'; conclusion: Conclusion }
  | { type: 'feature.published'; pullRequest: PullRequest }
  | { type: 'feature.kept'; environment: KeptEnvironment };

export function idsWith(evaluation: Evaluation, status: ItemStatus): string[] {
  return evaluation.items.filter((item) => item.status === status).map(({ id }) => id);
}

export function lastEvaluation(holder: { cycles: Cycle[] } | null | undefined): Evaluation | undefined {
  return holder?.cycles.findLast((cycle) => cycle.kind === 'evaluation');
}

export interface QualityGate {
  /** Lower case with hyphens, as in `fail-gate-<name>`. */
  name: string;
  command: string;
}

export interface Contract {
  /** The section's markdown. */
  prerequisites: string;
  /** Empty when the contract names none. */
  gates: QualityGate[];
  manifest: { criterion: string; items: string[] }[];
  items: Item[];
}

/** One thing that the evaluator must exercise. */
export interface Item {
  id: string;
  title: string;
  /** Its own markdown: the heading, and given, when and then. */
  text: string;
  /** How the section that it stands in says to exercise it. */
  mode: string;
  /** It is noted as subjective, so a person judges it. */
  manual: boolean;
  /** It needs a browser. */
  ui: boolean;
  line: number;
}
