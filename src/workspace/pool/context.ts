import type { Repo } from '../../git/repo.ts';
import type { Store } from '../../journal/store/store.ts';
import type { Emit } from '../../model/events.ts';
import { serial } from '../../system/serial.ts';

/** What a pool needs of the run that uses it. */
export interface PoolContext {
  /** The user's checkout. */
  repo: Repo;
  store: Store;
  /** The run's id, for the folders that take install logs and scratch files. */
  id: string;
  signal: AbortSignal;
  emit: Emit;
  /** Set if the checks run on workers, so that a workspace here gets no dependencies unless it is asked to install. */
  workers?: object;
  /** Given where several runs of one process share the pool. */
  use?: PoolUse;
}

export interface PoolUse {
  /** The workspaces in use, each with its PORT once it has one. */
  busy: Map<string, number | null>;
  /** Adds one worktree at a time. */
  adding: ReturnType<typeof serial>;
}

export function newPoolUse(): PoolUse {
  return { busy: new Map(), adding: serial() };
}
