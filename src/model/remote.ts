// What a run under --temporal stores.

/** Where a run's jobs go. */
export interface RemoteTarget {
  address: string;
  /** The git remote that trees travel through. */
  repo: string;
  namespace: string;
  taskQueue: string;
}

/** A request to the workers. It is a commit under `ref` in the remote, and a Temporal workflow. */
export interface RemoteRequest {
  ref: string;
  commit: string;
}

export type RemoteEvent =
  /** From here until `remote.closed`, the target may hold refs and tasks of this checkout. */
  | { type: 'remote.opened'; target: RemoteTarget }
  | { type: 'remote.closed' }
  /** The job has been sent to the workers. `tree` is what its workspace held. `target.repo` has no password. */
  | ({ type: 'remote.sent'; target: RemoteTarget; tree: string } & RemoteRequest)
  /** The worker that the entry names has begun a request, or taken it over. */
  | { type: 'remote.assigned' }
  /** The job's workspace now holds the work that its worker has reported. */
  | { type: 'remote.received'; tree: string }
  /** No worker has the job any longer. */
  | { type: 'remote.returned' };

/** `commits` are not yet in the remote. `withheld` are the env files and hidden edits that stay here. */
export interface Sending {
  repo: string;
  commits: number;
  uncommitted: string[];
  withheld: string[];
}

/** What `--dry-run` says. Without `namespace`, Temporal's own settings name it. */
export type PlannedSending = Sending & { address: string; namespace?: string; taskQueue: string };

export type RemoteNotice =
  | ({ kind: 'remote-sending' } & Sending)
  /** An earlier run sent the job, and this worker was the last to report on it. */
  | { kind: 'remote-following'; worker: string }
  | { kind: 'remote-queued'; taskQueue: string }
  | { kind: 'remote-unreachable'; what: string; detail: string }
  | { kind: 'remote-red'; worker: string };
