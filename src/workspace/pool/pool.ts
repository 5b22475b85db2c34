import { mkdirSync, realpathSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readHead } from '../../git/history/head.ts';
import type { Repo } from '../../git/repo.ts';
import { GitTree } from '../../git/snapshots/git-tree.ts';
import { addDetachedWorktree, deleteWorktree, removeStaleLocks, usableGitDir } from '../../git/worktrees/detached.ts';
import { waitForLock } from '../../journal/locks/lock.ts';
import type { InstallFailure } from '../../model/dependencies.ts';
import type { Project } from '../../project/project.ts';
import { onDisk } from '../../system/files.ts';
import { freePort } from '../../system/ports.ts';
import { serial } from '../../system/serial.ts';
import { SharedStore } from '../shared-store.ts';
import type { Contents, Workspace, WorkspacePool } from '../workspace.ts';
import { newPoolUse, type PoolContext, type PoolUse } from './context.ts';
import { InstallFailed, installDependencies, reusableInstall } from './dependencies.ts';
import { workspaceEnv } from './environment.ts';
import { type Filling, prepareFilling, writeFiles } from './files.ts';
import { counterpart, poolFolder } from './location.ts';
import { updateRecord } from './record.ts';
import { type Saving, saveWork } from './save.ts';

const ADD_WAIT_MS = 10 * 60_000;

/** One checkout's pool. The run's lock on that checkout keeps other processes out of it. */
export class Pool implements WorkspacePool {
  readonly inCheckout = serial();
  private readonly adding: PoolUse['adding'];
  private readonly busy: PoolUse['busy'];
  private readonly checkout: Workspace;
  private readonly context: PoolContext;
  private readonly reserved: () => string[];

  /** `reserved` gives the workspaces that open jobs hold. */
  constructor(checkout: Workspace, context: PoolContext, reserved: () => string[]) {
    this.checkout = checkout;
    this.context = context;
    this.reserved = reserved;
    ({ adding: this.adding, busy: this.busy } = context.use ?? newPoolUse());
  }

  async acquire(contents: Contents, preferred?: string): Promise<Workspace> {
    const { repo } = this.context;
    const root = this.takeIdle(preferred);
    try {
      const index = this.scratchIndex(root);
      await this.saveWork(root, { next: contents.tree });
      updateRecord(root, { owner: repo.gitDir, status: 'filling' });
      const filling = await prepareFilling(repo, contents, index);
      if (!usableGitDir(repo, root)) await this.adding(() => this.add(root, filling.commit));
      const workspace = await this.open(root);
      await this.fill(workspace, filling);
      return workspace;
    } catch (error) {
      this.busy.delete(root);
      throw error;
    }
  }

  async reopen(root: string): Promise<Workspace | null> {
    const gitDir = usableGitDir(this.context.repo, root);
    if (!gitDir) return null;
    removeStaleLocks(gitDir);
    return this.open(root);
  }

  async refill(workspace: Workspace, contents: Contents, kept?: string): Promise<void> {
    const { root } = workspace.tree;
    await this.saveWork(root, { next: kept });
    updateRecord(root, { status: 'filling' });
    await this.fill(workspace, await prepareFilling(this.context.repo, contents, this.scratchIndex(root)));
  }

  async install(workspace: Workspace): Promise<InstallFailure | null> {
    return this.installIn(workspace, false);
  }

  async release({ tree }: Workspace, isDisposable = false, except: string[] = []): Promise<void> {
    tree.close();
    if (except.length > 0) await this.saveWork(tree.root, { only: except });
    const head = isDisposable && (await readHead(tree.repo as Repo).catch(() => null))?.head;
    if (head) updateRecord(tree.root, { status: 'released', head });
    this.busy.delete(tree.root);
  }

  private async saveWork(root: string, which: Omit<Saving, 'index'>): Promise<void> {
    const { repo, emit } = this.context;
    for (const saved of await saveWork(repo, root, { index: this.scratchIndex(root), ...which }))
      emit({ type: 'notice', notice: { kind: 'workspace-saved', ...saved } });
  }

  private takeIdle(preferred?: string): string {
    const folder = poolFolder(this.context.repo);
    const hint = 'Set XDG_CACHE_HOME to a folder that you can write to.';
    onDisk(folder, { verb: 'make the folder for workspaces', hint }, () =>
      mkdirSync(folder, { recursive: true, mode: 0o700 }),
    );
    const reserved = this.reserved();
    for (let n = preferred ? 0 : 1; ; n++) {
      const root = preferred && n === 0 ? preferred : join(realpathSync(folder), String(n));
      if (this.busy.has(root) || reserved.includes(root)) continue;
      this.busy.set(root, null);
      return root;
    }
  }

  /** Replaces whatever is left of a worktree. Two `git worktree add` commands must not run at once, and git has no lock for that. */
  private async add(root: string, commit: string): Promise<void> {
    const { repo, signal } = this.context;
    const { dir } = new SharedStore(repo.commonDir).setup;
    const lock = await waitForLock(dir, { command: 'phase-run' }, { signal, deadline: Date.now() + ADD_WAIT_MS });
    try {
      await deleteWorktree(repo, root);
      await addDetachedWorktree(repo, root, commit);
    } finally {
      lock.release();
    }
  }

  private async fill(workspace: Workspace, filling: Filling): Promise<void> {
    const { tree } = workspace;
    await writeFiles(workspace, filling, await reusableInstall(tree.root), this.context);
    tree.restart?.();
    const failure = this.context.workers ? null : await this.installIn(workspace, true);
    if (failure) throw new InstallFailed(failure);
    updateRecord(tree.root, { status: 'in-use', commit: filling.commit, privateFiles: filling.privateFiles });
  }

  /** The environment depends on the lockfiles that are there, and on what the install makes. */
  private async installIn(workspace: Workspace, isFresh: boolean): Promise<InstallFailure | null> {
    this.updateEnv(workspace);
    const failure = await installDependencies(workspace, this.context, isFresh);
    this.updateEnv(workspace);
    return failure;
  }

  private updateEnv({ env, tree, project }: Workspace): void {
    for (const name of Object.keys(env)) if (name !== 'PORT') delete env[name];
    Object.assign(env, workspaceEnv(this.context.repo.root, tree.root, project.appRoot));
  }

  private async open(root: string): Promise<Workspace> {
    const { project, tree: original } = this.checkout;
    const { repo, store, id } = this.context;
    const gitDir = usableGitDir(repo, root) as string;
    const tree = new GitTree({ ...repo, root, gitDir }, join(store.dir, 'scratch', id, `tree-${basename(root)}`));
    Object.assign(tree, { exposed: original.exposed, included: original.included });
    const workspace: Workspace = {
      project: projectIn(project, original.root, root),
      tree,
      env: { PORT: String(await this.takePort(root)) },
      checkoutRoot: original.root,
      records: new Set(),
      guards: { reportedEnvFiles: new Set() },
      cache: { mcpServers: this.checkout.cache.mcpServers },
    };
    this.updateEnv(workspace);
    return workspace;
  }

  /** The system may offer a port again while the workspace that has it is not listening. */
  private async takePort(root: string): Promise<number> {
    for (;;) {
      const port = await freePort();
      if ([...this.busy.values()].includes(port)) continue;
      this.busy.set(root, port);
      return port;
    }
  }

  private scratchIndex(root: string): string {
    const { store, id } = this.context;
    return join(store.folder('scratch', id), `fill-${basename(root)}`);
  }
}

/** The project, with every path that led into the checkout leading into the workspace. */
function projectIn(project: Project, checkoutRoot: string, root: string): Project {
  const inside = (path: string): string => counterpart(checkoutRoot, root, path);
  return {
    ...project,
    repoRoot: root,
    workspaceRoot: inside(project.workspaceRoot),
    appRoot: inside(project.appRoot),
    conventionFiles: project.conventionFiles.map(inside),
    skills: project.skills.map((skill) => ({ ...skill, path: inside(skill.path) })),
  };
}
