import type { Repo } from '../../git/repo.ts';
import type { Store } from '../../journal/store/store.ts';
import type { Emit } from '../../model/events.ts';

/** What a pool needs of the run that uses it. */
export interface PoolContext {
  /** The user's checkout. */
  repo: Repo;
  store: Store;
  /** The run's id, for the folders that take install logs and scratch files. */
  id: string;
  signal: AbortSignal;
  emit: Emit;
}
