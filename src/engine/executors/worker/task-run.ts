import { join } from 'node:path';
import type { Folder } from '../../../git/remotes/message-commit.ts';
import { treeOf } from '../../../git/repo.ts';
import { GitTree } from '../../../git/snapshots/git-tree.ts';
import { activityRecorder } from '../../../journal/logs/activity.ts';
import type { Store } from '../../../journal/store/store.ts';
import type { Entry } from '../../../model/events.ts';
import type { Task } from '../../../remote/protocol.ts';
import type { TaskContext } from '../../../remote/task-context.ts';
import { recorder } from '../../../state/recorder.ts';
import { applyEntry, foldState, type State } from '../../../state/state.ts';
import { systemClock as clock } from '../../../system/clock.ts';
import { Pool } from '../../../workspace/pool/pool.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { runTreeCheck } from '../../checks/tree-check.ts';
import { forJob, Halt, type Run } from '../../run.ts';
import { type SharedState, type TaskOutcome, type TaskReport, type TaskRequest, withFolders } from '../messages.ts';
import type { WorkerHost } from './host.ts';
import { runJobHere } from './job.ts';
import { RemoteUser } from './remote-user.ts';
import { Reporter } from './reporter.ts';
import { freeEndedJobs, reassign, reservedForOthers } from './reservations.ts';

interface Parts {
  host: WorkerHost;
  task: Task;
  context: TaskContext;
  /** Aborted when another worker, or a later request, takes the task's place. */
  stop: AbortController;
  /** The task's own store on this worker. `folder` is the same one, as git reads and writes it. */
  store: Store;
  folder: Folder;
  /** The commit under the task's ref: the request, or else the latest report. */
  tip: string;
  request: TaskRequest;
  /** Set if a worker has begun the task before. */
  report?: TaskReport;
}

/** A run for one task on a worker. Its state is a copy of the real run's, and its journal is the reports that it pushes. */
export class TaskRun {
  readonly reporter: Reporter;
  readonly signal: AbortSignal;
  readonly label: string;
  private readonly parts: Parts;
  /** The run in the worker's clone. */
  private readonly checkout: Run;
  private readonly user: RemoteUser;
  private readonly pool: Pool;
  /** The coordinator's folders, each with its counterpart on this worker. */
  private readonly folders: [string, string][];
  private workspace?: Workspace;

  constructor(parts: Parts) {
    const { host, task, context, stop, store, folder, tip, request, report } = parts;
    const { work, folders } = request;
    this.parts = parts;
    this.label = work.kind === 'job' ? `Unit ${work.spec.units[0]?.id}` : `Checks (${work.check.folder})`;
    this.folders = [[folders.store, store.dir]];
    this.signal = haltOn(AbortSignal.any([context.signal, stop.signal]));
    this.reporter = new Reporter({
      host,
      task,
      context,
      tip,
      signal: this.signal,
      store: folder,
      earlier: report ?? { entries: [], tree: request.tree },
      forTheRun: (value) => this.withCoordinatorPaths(value),
      onLost: () => stop.abort(),
    });
    const state = foldState([]);
    this.user = new RemoteUser(context, state, request.settings.budget);
    const run = this.createRun(state);
    this.checkout = request.job ? forJob(run, request.job) : run;
    const poolHost = { ...this.checkout, repo: host.repo, use: host.poolUse };
    this.pool = new Pool(this.checkout, poolHost, () => reservedForOthers(host, task.ref));
    this.checkout.cache.pool = this.pool;
  }

  /** Whether another worker, or a later request, has taken the task's place. */
  get isLost(): boolean {
    return this.parts.stop.signal.aborted;
  }

  async carryOut(): Promise<TaskOutcome> {
    const { host, request, report } = this.parts;
    const { checkout, reporter } = this;
    checkout.emit({ type: 'remote.assigned' });
    const workspace = await this.takeWorkspace();
    // Only now are all the folders known.
    const { state, work, entries } = withFolders({ ...request, entries: report?.entries ?? [] }, this.folders);
    this.restoreState(state, entries);
    const { exposed, included } = checkout.state;
    // The coordinator pins the trees that a report names.
    for (const { tree } of [checkout, workspace]) Object.assign(tree, { exposed, included, pin: async () => {} });

    const run: Run = { ...checkout, ...workspace };
    if (work.kind === 'check')
      return { kind: 'check', checked: { ...(await runTreeCheck(run, work.check)), worker: host.name } };
    const files = { from: await treeOf(host.repo, request.head), to: report?.tree ?? request.tree };
    return runJobHere(run, { checkout, spec: work.spec, files, worker: host.name, reporter });
  }

  async close(isReported: boolean): Promise<void> {
    this.user.close();
    await this.reporter.close();
    // Work that no report holds is saved in the clone before the workspace is used again.
    if (this.workspace) await this.pool.release(this.workspace, isReported);
  }

  /** Its events go to the reporter instead of a journal, and its questions to the user at the coordinator. */
  private createRun(state: State): Run {
    const { host, task, store, request } = this.parts;
    const { reporter, user, signal } = this;
    // Each request has a folder of its own in the run's, since every worker counts its calls from 1.
    const id = `${request.run}/${task.commit.slice(0, 8)}`;
    const listeners = [activityRecorder(), reporter.listen];
    const project = withFolders(request.project, [[request.folders.checkout, host.repo.root]]);
    return {
      id,
      store,
      clock,
      state,
      project,
      signal,
      emit: recorder({ run: id, clock, journal: { append: () => {} }, state, listeners }),
      tree: new GitTree(host.repo, join(store.dir, 'scratch', 'clone')),
      settings: request.settings,
      skills: new Map(),
      costShares: new Map(),
      otherStops: [],
      ask: user.asker(reporter, signal),
      steering: user,
      agentsFor: host.agentsFrom(request.agents, project.config),
      onWorker: {
        betweenSteps: async () => void (await Promise.all([reporter.secureCalls(), user.listen()])),
        beforeCall: () => reporter.reportOnce(),
      },
      env: {},
      records: new Set(),
      guards: { reportedEnvFiles: new Set() },
      cache: { mcpServers: new Map() },
    };
  }

  /** Starts from the state in the request, and folds in the entries that workers have reported since. */
  private restoreState(shared: SharedState, entries: Entry[]): void {
    const { host, request } = this.parts;
    const { state } = this.checkout;
    Object.assign(state, shared);
    for (const entry of entries) applyEntry(state, entry);
    // Another worker's usage limit is not that of the logins here.
    state.limits = host.limits.get(request.run) ?? new Map();
    host.limits.set(request.run, state.limits);
  }

  private async takeWorkspace(): Promise<Workspace> {
    const { host, task, request } = this.parts;
    await freeEndedJobs(host);
    const contents = { head: request.head, tree: await treeOf(host.repo, request.head) };
    this.workspace = await this.pool.acquire(contents, host.workspaces.get(task.ref)?.root);
    const { root } = this.workspace.tree;
    // Only a job has a workspace at the coordinator. A check has none.
    const atCoordinator = request.folders.workspace;
    reassign(host, root, atCoordinator && task.ref);
    if (atCoordinator) this.folders.push([atCoordinator, root]);
    return this.workspace;
  }

  private withCoordinatorPaths<T>(value: T): T {
    const reversed = this.folders.map(([there, here]): [string, string] => [here, there]);
    return withFolders(value, reversed);
  }
}

/** The engine expects a Halt as the reason of its signal. */
function haltOn(signal: AbortSignal): AbortSignal {
  const halt = new AbortController();
  const abort = (): void => halt.abort(new Halt({ kind: 'signal', signal: 'SIGTERM' }));
  if (signal.aborted) abort();
  signal.addEventListener('abort', abort);
  return halt.signal;
}
