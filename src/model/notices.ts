import type { InstallNotice } from './dependencies.ts';
import type { Problem } from './problem.ts';
import type { AgentFailure, Refusal, Role } from './records.ts';
import type { RemoteNotice } from './remote.ts';
import type { WorkspaceNotice } from './workspaces.ts';

/** Something a person should know that changes nothing about what happens next. */
export type Notice =
  | Warning
  | InstallNotice
  | WorkspaceNotice
  | RemoteNotice
  | { kind: 'lock-taken-over'; pid: number }
  | { kind: 'outside-git' }
  /** The base is HEAD, because the unit was begun elsewhere or no snapshot could be made. */
  | { kind: 'low-confidence'; units: string[]; cause?: string }
  | { kind: 'no-checks'; units: string[] }
  | { kind: 'checks-found'; checks: { command: string; why: string }[] }
  | { kind: 'user-edits'; paths: string[] }
  | { kind: 'user-commits'; head: string; paths: string[] }
  | { kind: 'work-gone'; units: string[]; paths: string[] }
  /** An isolated job will not land. The last commit of `ref` holds its work. */
  | { kind: 'request-unreadable'; file: string }
  | { kind: 'note-too-late'; unit: string; text: string }
  | { kind: 'work-kept'; units: string[]; why: 'skipped' | 'closed'; ref: string }
  | { kind: 'check-leftovers'; paths: string[] }
  /** `ref` is a tree of just these files, as they were. */
  | {
      kind: 'work-overwritten';
      by: 'checks' | 'killed-checks' | 'agent';
      paths: string[];
      ref: string;
      /** The submodule that holds `ref`, as an absolute path. */
      root?: string;
    }
  /** Parked work inside the submodule at `root` went into that submodule's stash. */
  | { kind: 'submodule-stashed'; root: string; paths: string[]; commit: string }
  /** What changed during the baseline was put back. `ref` is a tree of the changed versions. */
  | { kind: 'baseline-undone'; paths: string[]; ref?: string }
  | { kind: 'marks-restored'; marks: { unit: string; n: number }[] }
  | { kind: 'unassigned-tasks'; unit: string; numbers: number[] }
  | { kind: 'tools-refused'; role: Role; units: string[]; refused: Refusal[] }
  | { kind: 'agent-committed'; head: string }
  /** The commit that HEAD was before a call is no longer on the branch. */
  | { kind: 'history-rewritten'; was: string }
  | { kind: 'call-repeated'; role: Role; units: string[]; failure: AgentFailure; how: 'block-only' | 'fresh' }
  | { kind: 'handed-over'; role: Role; units: string[]; from: string; to: string }
  /** A token budget cannot count this agent's calls. */
  | { kind: 'tokens-unknown'; agent: string }
  | { kind: 'version-unknown'; agent: string }
  | { kind: 'verdicts-asked-again'; problems: string[] }
  | { kind: 'review-void'; paths: string[] };

/** The notices that are shown as warnings, and that a feature's journal lists as soft failures. */
export type Warning =
  /** A problem that was worded where it arose, such as in a plan. */
  | { kind: 'warning'; problem: Problem }
  /** A wave was parked, and the commits that were made during it stay on the user's branch. */
  | { kind: 'commits-stay' }
  | { kind: 'server-not-connected'; name: string }
  | { kind: 'config-differs'; file: string }
  | { kind: 'plan-differs'; file: string; units: string[] }
  | { kind: 'no-wave-test'; units: string[] }
  | { kind: 'plan-not-committed'; what: 'report' | 'status' | 'decision'; file: string; refusal: string }
  | { kind: 'folder-lock-taken-over'; file: string; pid: number }
  | { kind: 'keep-env-ignored' }
  | { kind: 'several-issues'; feature: string; numbers: number[] }
  | { kind: 'journal-not-pushed'; refusal: string }
  /** The planner is asked to mend `problem`, and `more` others. */
  | { kind: 'draft-mending'; problem: Problem; more: number; round: number }
  /** `copy` holds the changed version, unless the file was deleted. */
  | { kind: 'stray-put-back'; file: string; copy?: string }
  | { kind: 'record-put-back'; file: string; copy?: string }
  /** An env file that no snapshot holds. `copy` has it as it was, if any of its lines are gone. */
  | { kind: 'env-file-changed'; file: string; deleted: boolean; copy?: string }
  /** These files are about to be overwritten or removed. The commit at `ref` holds them, and nothing else. */
  | { kind: 'files-saved'; root: string; paths: string[]; ref: string }
  /** The store was deleted or its journal replaced, and the open wave was recovered from its backup. */
  | { kind: 'store-lost'; file: string }
  /** These paths changed after a gate had passed the work. */
  | { kind: 'changed-since-gate'; paths: string[] }
  /** A merge that a killed run had begun was taken back. `saved` is a ref with what was staged. */
  | { kind: 'merge-taken-back'; ref: string; saved: string }
  /** `names` are the first of `count` files. `snapshot` has them as they were, where git can restore from it. */
  | { kind: 'strays-left'; by: 'planner' | 'killed-planner'; names: string[]; count: number; snapshot?: string };
