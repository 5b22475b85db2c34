import type { SharedRemote } from '../../../git/remotes/shared-refs.ts';
import type { Repo } from '../../../git/repo.ts';
import type { Ending } from '../../../model/endings.ts';
import type { Config } from '../../../project/config.ts';
import type { AgentChoice } from '../../../remote/workers.ts';
import type { State } from '../../../state/state.ts';
import type { PoolUse } from '../../../workspace/pool/context.ts';
import type { Run } from '../../run.ts';

/** What a worker's process gives each of its tasks. */
export interface WorkerHost {
  name: string;
  /** Its own clone, which it never builds in. */
  repo: Repo;
  remote: SharedRemote;
  /** Each task has a store in here, for as long as it runs. */
  folder: string;
  poolUse: PoolUse;
  /** By run: the usage limits that this machine's logins have met. A new run tries them again, as it does locally. */
  limits: Map<string, State['limits']>;
  /** By ref: the workspace that a job last had. It is kept for the job while the ref exists. */
  workspaces: Map<string, { root: string; isReserved: boolean }>;
  /** By ref: the task that is running, and how to stop it. */
  running: Map<string, { stop: AbortController; done: Promise<unknown> }>;
  agentsFrom(agents: AgentChoice, config: Config): Run['agentsFor'];
  endingOf(error: unknown): Ending;
  /** One line for the worker's own output. */
  log(line: string): void;
}
