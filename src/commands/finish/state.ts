import * as z from 'zod';
import type { Run } from '../../engine/index.ts';
import type { Repo } from '../../git/repo.ts';
import { readStored } from '../../journal/store/store.ts';
import type { CommitRefusal } from '../../model/commits.ts';
import type { Install, InstallFailure } from '../../model/dependencies.ts';
import type { Ending } from '../../model/endings.ts';
import type { Notice } from '../../model/notices.ts';
import type { CheckResult } from '../../model/records.ts';
import { writeAtomic } from '../../system/files.ts';
import type { Env } from '../../system/process/spec.ts';
import { SharedStore, type WorktreeId } from '../../workspace/shared-store.ts';
import type { WorktreeRecord } from '../../workspace/worktree-record.ts';
import { idOf, labelOf } from '../../workspace/worktree-record.ts';

/** One finish under way. Its caller holds the repository's finish lock. */
export interface Finish {
  record: WorktreeRecord;
  main: Repo;
  /** The value of `--check`. */
  check?: string;
  /** Hand conflicts to an agent. */
  resolve: boolean;
  /** Starts a run in the worktree, whose lock is held already. Returns the run's exit code. */
  startRun(work: (run: Run) => Promise<Ending>): Promise<number>;
  timeoutMs: number;
  signal: AbortSignal;
  chooseAppRoot?(candidates: string[]): Promise<string | null>;
  /** For hooks, installs and checks. It is made anew before the checks, since an install may have added a .venv. */
  env: Env;
  /** Asked once the phase is merged. */
  wantsCleanup(): Promise<boolean>;
  tell(step: Step): void;
}

export type Step =
  | { kind: 'waiting'; pid: number }
  | { kind: 'committed'; files: string[] }
  | { kind: 'merge-redone'; saved: string }
  | { kind: 'merge-taken-back'; saved: string }
  | { kind: 'regenerating'; command: string }
  | { kind: 'left-out'; files: string[] }
  | { kind: 'rewritten' }
  | { kind: 'updated' }
  | { kind: 'submodules'; paths: string[] }
  | { kind: 'notice'; notice: Notice }
  | { kind: 'check'; command: string };

export type Failure =
  /** `said` is why no agent resolved it, and `saved` the ref of its attempt. `install` is a lockfile's failed command. */
  | { status: 'CONFLICT'; reason: 'conflict'; files: string[]; said?: string; saved?: string; install?: InstallFailure }
  /** The resolver's run ended early. The merge stays open for the next finish. */
  | { status: 'BLOCKED'; reason: 'resolver'; paused: boolean }
  | { status: 'CHECK_FAILED'; reason: 'checks'; checks: CheckResult[] }
  | { status: 'CHECK_FAILED'; reason: 'hook'; said: string }
  | { status: 'BLOCKED'; reason: 'uncommitted'; files: string[] }
  | { status: 'BLOCKED'; reason: 'other-branch'; folder: string; on: string | null; wanted: string }
  | { status: 'BLOCKED'; reason: 'operation'; folder: string; operation: string }
  | { status: 'BLOCKED'; reason: 'git'; folder: string; said: string }
  | { status: 'BLOCKED'; reason: 'commit'; refusal: CommitRefusal }
  | { status: 'BLOCKED'; reason: 'submodule'; path: string; said: string }
  | { status: 'BLOCKED'; reason: 'install'; install: InstallFailure }
  | { status: 'BLOCKED'; reason: 'live-run'; pid: number }
  | { status: 'BLOCKED'; reason: 'no-base' | 'moving' };

export type Removal =
  | { removed: true; logs: string | null; saved: string[] }
  | { removed: false; why: 'not-asked' | 'locked' | 'unmerged' | 'stray' | 'in-use' }
  | { removed: false; why: 'uncommitted' | 'nested' | 'workspaces'; files: string[] };

export interface Merged {
  commit: string;
  already: boolean;
  /** What brings the main checkout's dependencies up to date, if the phase changed a manifest. */
  installs?: Install[];
  /** The tasks of a list that are not done. */
  left?: TasksLeft;
}

export interface TasksLeft {
  open: string[];
  parked: { id: string; branch: string }[];
}

export type Outcome = Failure | ({ status: 'MERGED'; cleanup: Removal } & Merged);

/** A merge whose conflicts are being resolved. */
const RESOLVING = z.object({
  step: z.enum(['dependencies', 'agent', 'taking-back']),
  /** The branch's tip before the merge. */
  head: z.string(),
  /** The files to stage once it is resolved. */
  conflicts: z.array(z.string()),
  /** Those of them that are left to the agent. */
  left: z.array(z.string()).optional(),
  /** The ref that holds the files that are being taken back. */
  saved: z.string().optional(),
});

export type Resolving = z.infer<typeof RESOLVING>;

/** What a finish must know of the one before it, which may have been killed. */
const MEMO = z
  .object({
    /** Missing in the oldest memos. */
    version: z.literal(1),
    /** The commit that is being merged into the worktree. */
    merging: z.string(),
    resolving: RESOLVING,
    /** How the last finish failed, for `status`. */
    failed: z.object({ status: z.string(), reason: z.string(), files: z.array(z.string()).optional() }),
    /** The files that the running checks may overwrite. */
    savedBeforeChecks: z.object({ tree: z.string(), buildFiles: z.string().optional(), paths: z.array(z.string()) }),
    /** Changes came in that no check has passed yet. */
    unchecked: z.boolean(),
    /** Checks are running, so any new file was made by a check. */
    checking: z.boolean(),
    /** The commit on which the checks passed. */
    checked: z.string(),
    /** Manifests that a merge brings in, with no install since. */
    manifests: z.array(z.string()),
    leftovers: z.array(z.string()),
    /** The merged tip, once its removal has begun. */
    removed: z.string(),
  })
  .partial();

export type Memo = z.infer<typeof MEMO>;

export function readMemo(commonDir: string, id: WorktreeId): Memo {
  const hint = `Update phase-run, or delete this file. Then run the checks in the worktree, and clear away what does not belong in a commit, before \`phase-run finish ${id}\`.`;
  const fits = (memo: Memo): boolean => MEMO.safeParse(memo).success;
  return (
    readStored(new SharedStore(commonDir).memo(id), fits, `The record of ${labelOf(id)}'s last finish`, hint) ?? {}
  );
}

export function remember({ main, record }: Finish, changes: Memo): void {
  const memo = { ...readMemo(main.commonDir, idOf(record)), ...changes, version: 1 };
  writeAtomic(new SharedStore(main.commonDir).memo(idOf(record)), JSON.stringify(memo));
}
