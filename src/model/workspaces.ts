import type { Install } from './dependencies.ts';

/** Work that was left in a workspace, and is now under `ref` in the repository at `root`. */
export interface SavedWork {
  root: string;
  ref: string;
  paths: string[];
}

export type WorkspaceNotice =
  | { kind: 'workspace-installing'; root: string; install: Install }
  | ({ kind: 'workspace-saved' } & SavedWork)
  | { kind: 'workspace-submodule-failed'; folder: string; said: string }
  /** The checkout has these uncommitted files inside submodules, and no workspace gets them. */
  | { kind: 'workspace-lacks-edits'; paths: string[] }
  /** The baseline failed in the workspace at `root`. `missing` is what the checkout has and the workspace lacks. */
  | { kind: 'workspace-red'; root: string; missing: string[] };
