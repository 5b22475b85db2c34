import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { loadSkills } from '../../../agents/prompts/skills.ts';
import type { Folder } from '../../../git/remotes/message-commit.ts';
import { listRefs } from '../../../git/remotes/shared-refs.ts';
import { treeOf } from '../../../git/repo.ts';
import { GitTree } from '../../../git/snapshots/git-tree.ts';
import { activityRecorder } from '../../../journal/logs/activity.ts';
import type { Store } from '../../../journal/store/store.ts';
import { REF_PREFIX, type Task } from '../../../remote/protocol.ts';
import type { TaskContext } from '../../../remote/task-context.ts';
import { recorder } from '../../../state/recorder.ts';
import { applyEntry, foldState } from '../../../state/state.ts';
import { systemClock as clock } from '../../../system/clock.ts';
import { openProject, ROOTS_ONLY } from '../../../workspace/open-project.ts';
import { Pool } from '../../../workspace/pool/pool.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { runTreeCheck } from '../../checks/tree-check.ts';
import { forJob, Halt, type Run } from '../../run.ts';
import { type TaskOutcome, type TaskReport, type TaskRequest, withFolders } from '../messages.ts';
import type { WorkerHost } from './host.ts';
import { runJobHere } from './job.ts';
import { RemoteUser } from './remote-user.ts';
import { Reporter } from './reporter.ts';

interface Parts {
  host: WorkerHost;
  task: Task;
  context: TaskContext;
  stop: AbortController;
  store: Store;
  folder: Folder;
  tip: string;
  request: TaskRequest;
  report?: TaskReport;
}

/** A run for one task on a worker. Its state is a copy of the real run's, and its journal is the reports that it pushes. */
export class TaskRun {
  readonly reporter: Reporter;
  readonly signal: AbortSignal;
  readonly label: string;
  private readonly parts: Parts;
  /** In the worker's clone. */
  private readonly checkout: Run;
  private readonly user: RemoteUser;
  private readonly pool: Pool;
  /** The run's folders, each with its counterpart here. */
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
      ...{ host, task, context, tip },
      signal: this.signal,
      store: folder,
      earlier: report ?? { entries: [], tree: request.tree },
      forTheRun: (value) =>
        withFolders(
          value,
          this.folders.map(([there, here]) => [here, there]),
        ),
      onLost: () => stop.abort(),
    });

    // Each request has a folder of its own in the run's, since every worker counts its calls from 1.
    const id = `${request.run}/${task.commit.slice(0, 8)}`;
    const state = foldState([]);
    this.user = new RemoteUser(context, state, request.settings.budget);
    const listeners = [activityRecorder(), this.reporter.listen];
    const emit = recorder({ run: id, clock, journal: { append: () => {} }, state, listeners });
    const project = withFolders(request.project, [[folders.checkout, host.repo.root]]);
    const run: Run = {
      ...{ id, store, clock, state, emit, project },
      tree: new GitTree(host.repo, join(store.dir, 'scratch', 'clone')),
      settings: request.settings,
      skills: new Map(),
      signal: this.signal,
      costShares: new Map(),
      otherStops: [],
      ask: this.user.asker(this.reporter, this.signal),
      steering: this.user,
      agentsFor: host.agentsFrom(request.agents, project.config),
      onWorker: {
        betweenSteps: async () => void (await Promise.all([this.reporter.secureCalls(), this.user.listen()])),
        beforeCall: () => this.reporter.reportOnce(),
      },
      env: {},
      records: new Set(),
      guards: { reportedEnvFiles: new Set() },
      cache: { mcpServers: new Map() },
    };
    this.checkout = request.job ? forJob(run, request.job) : run;
    const reserved = (): string[] =>
      [...host.workspaces].flatMap(([ref, { root, isReserved }]) => (isReserved && ref !== task.ref ? root : []));
    this.pool = new Pool(this.checkout, { ...this.checkout, repo: host.repo, use: host.poolUse }, reserved);
    this.checkout.cache.pool = this.pool;
  }

  /** Whether another worker, or a later request, has taken the task's place. */
  get isLost(): boolean {
    return this.parts.stop.signal.aborted;
  }

  async carryOut(): Promise<TaskOutcome> {
    const { host, request, report } = this.parts;
    const { checkout } = this;
    checkout.emit({ type: 'remote.assigned' });
    const workspace = await this.takeWorkspace();
    const { state: shared, work, entries } = withFolders({ ...request, entries: report?.entries ?? [] }, this.folders);
    Object.assign(checkout.state, shared);
    for (const entry of entries) applyEntry(checkout.state, entry);
    // Another worker's usage limit is not that of the logins here.
    checkout.state.limits = host.limits.get(request.run) ?? new Map();
    host.limits.set(request.run, checkout.state.limits);
    const { exposed, included } = checkout.state;
    for (const { tree } of [checkout, workspace]) Object.assign(tree, { exposed, included, pin: async () => {} });

    const there: Run = { ...checkout, ...workspace };
    if (work.kind === 'check')
      return { kind: 'check', checked: { ...(await runTreeCheck(there, work.check)), worker: host.name } };
    const files = { from: await treeOf(host.repo, request.head), to: report?.tree ?? request.tree };
    return runJobHere(there, {
      checkout,
      spec: work.spec,
      files,
      worker: host.name,
      reporter: this.reporter,
      prepare: () => this.readProject(there),
    });
  }

  async close(isReported: boolean): Promise<void> {
    this.user.close();
    await this.reporter.close();
    // Work that no report holds is saved in the clone before the workspace is used again.
    if (this.workspace) await this.pool.release(this.workspace, isReported);
  }

  /** A job gets the workspace that it had, because an agent finds a conversation by its folder. */
  private async takeWorkspace(): Promise<Workspace> {
    const { host, task, request } = this.parts;
    const others = [...host.workspaces].filter(([ref, { isReserved }]) => isReserved && !host.running.has(ref));
    const open = others.length > 0 ? await listRefs(host.remote, `${REF_PREFIX}/*`) : undefined;
    for (const [ref, kept] of others) kept.isReserved = open?.has(ref) === true;

    const contents = { head: request.head, tree: await treeOf(host.repo, request.head) };
    this.workspace = await this.pool.acquire(contents, host.workspaces.get(task.ref)?.root);
    const { root } = this.workspace.tree;
    for (const [ref, kept] of host.workspaces) if (kept.root === root) host.workspaces.delete(ref);
    if (request.folders.workspace) {
      host.workspaces.set(task.ref, { root, isReserved: true });
      this.folders.push([request.folders.workspace, root]);
    }
    return this.workspace;
  }

  /** The prompts come from the project, and the installed skills from this machine. */
  private async readProject(there: Run): Promise<void> {
    const { project } = there;
    const own = await openProject({ cwd: project.workspaceRoot, phases: false, ...ROOTS_ONLY });
    const skills = [...project.skills.filter(({ path }) => existsSync(path)), ...own.skills];
    there.skills = loadSkills(project.workspaceRoot);
    there.project = {
      ...project,
      conventionFiles: project.conventionFiles.filter((path) => existsSync(path)),
      skills: [...new Map(skills.map((skill) => [skill.path, skill])).values()],
    };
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
