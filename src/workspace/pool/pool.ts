import { existsSync, mkdirSync, realpathSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { commitTree } from '../../git/history/branches.ts';
import type { Repo } from '../../git/repo.ts';
import { openRepo, treeOf } from '../../git/repo.ts';
import { GitTree } from '../../git/snapshots/git-tree.ts';
import { DEPENDENCY_FOLDERS } from '../../git/snapshots/ignore.ts';
import { listFiles } from '../../git/snapshots/objects.ts';
import { addDetachedWorktree, resetWorktree } from '../../git/worktrees/detached.ts';
import type { Store } from '../../journal/store/store.ts';
import type { InstallFailure } from '../../model/dependencies.ts';
import type { Emit } from '../../model/events.ts';
import { isManifest } from '../../plans/modules.ts';
import { isInside, readIfExists, relativePath, writeAtomic } from '../../system/files.ts';
import { digest } from '../../system/hash.ts';
import { serial } from '../../system/serial.ts';
import { worktreeEnv } from '../environment.ts';
import { installKeepingTree } from '../install.ts';
import { installsFor } from '../install-commands.ts';
import { copyLocalFiles } from '../local-files.ts';
import { updateSubmodules } from '../submodules.ts';
import type { Contents, Workspace, WorkspacePool } from '../workspace.ts';

export interface PoolContext {
  store: Store;
  /** The run's id, for the folder that takes the install logs. */
  id: string;
  signal: AbortSignal;
  emit: Emit;
  /** The workspaces that open jobs hold. */
  reserved(): string[];
}

/** Thrown when a workspace's dependencies cannot be installed. */
export class InstallFailed extends Error {
  readonly failure: InstallFailure;

  constructor(failure: InstallFailure) {
    super(failure.excerpt);
    this.failure = failure;
  }
}

/** Where a checkout's workspaces are: outside the repository, so that no import can resolve into it. */
export function poolFolder({ root, gitDir }: Repo): string {
  const cache = process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
  return join(cache, 'phase-run', 'workspaces', `${basename(root)}-${digest(gitDir).slice(0, 8)}`);
}

/** One checkout's pool. The run's lock on that checkout keeps other processes out of it. */
export class Pool implements WorkspacePool {
  readonly inCheckout = serial();
  /** Git does not guard one `worktree add` against another. */
  private readonly adding = serial();
  private readonly busy = new Set<string>();
  private readonly checkout: Workspace;
  private readonly repo: Repo;
  private readonly context: PoolContext;

  constructor(checkout: Workspace, context: PoolContext) {
    this.checkout = checkout;
    this.repo = checkout.tree.repo as Repo;
    this.context = context;
  }

  async acquire(contents: Contents): Promise<Workspace> {
    const root = this.takeIdle();
    const commit = await this.commitOf(contents);
    if (!existsSync(join(root, '.git'))) {
      rmSync(root, { recursive: true, force: true });
      rmSync(`${root}.json`, { force: true });
      await this.adding(() => addDetachedWorktree(this.repo, root, commit));
    }
    const workspace = await this.open(root);
    await this.fill(workspace, commit);
    return workspace;
  }

  async reopen(root: string): Promise<Workspace | null> {
    if (!existsSync(join(root, '.git'))) return null;
    this.busy.add(root);
    return this.open(root);
  }

  async refill(workspace: Workspace, contents: Contents): Promise<void> {
    await this.fill(workspace, await this.commitOf(contents));
  }

  async install(workspace: Workspace): Promise<InstallFailure | null> {
    const { tree, project, env } = workspace;
    const { store, id, signal, emit } = this.context;
    const installs = installsFor(project);
    const record = `${tree.root}.json`;
    const wanted =
      installs.length > 0 ? JSON.stringify({ version: 1, installed: await manifestDigest(tree.root) }) : null;
    if (!wanted || readIfExists(record)?.toString() === wanted) return null;
    rmSync(record, { force: true });
    const dir = store.folder('runs', id, `install-workspace-${basename(tree.root)}`);
    const { base } = await tree.openBase();
    const failure = await installKeepingTree(tree, base, installs, { dir, env, signal, emit, onStart: () => {} });
    if (!failure) writeAtomic(record, wanted);
    return failure;
  }

  async release({ tree }: Workspace): Promise<void> {
    tree.close();
    this.busy.delete(tree.root);
  }

  private takeIdle(): string {
    const folder = poolFolder(this.repo);
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const reserved = this.context.reserved();
    for (let n = 1; ; n++) {
      const root = join(realpathSync(folder), String(n));
      if (this.busy.has(root) || reserved.includes(root)) continue;
      this.busy.add(root);
      return root;
    }
  }

  /** Uncommitted work becomes a commit, so that `git diff` in the workspace shows only the job's own. */
  private async commitOf({ tree, head }: Contents): Promise<string> {
    if (head && (await treeOf(this.repo, head)) === tree) return head;
    return commitTree(this.repo, tree, head, 'The uncommitted work that this builds on\n');
  }

  private async fill(workspace: Workspace, commit: string): Promise<void> {
    const { tree, project } = workspace;
    const { store, id, signal } = this.context;
    await resetWorktree(tree.root, commit, DEPENDENCY_FOLDERS);
    tree.restart?.();
    await copyLocalFiles(this.repo.root, tree.root, project.config.worktree?.copy ?? []);
    const dir = store.folder('scratch', id, `workspace-${basename(tree.root)}`);
    await updateSubmodules(this.repo.root, tree.root, { dir, env: workspace.env, signal, timeoutMs: 10 * 60_000 });
    const failure = await this.install(workspace);
    if (failure) throw new InstallFailed(failure);
    Object.assign(workspace.env, await worktreeEnv(project.appRoot));
  }

  private async open(root: string): Promise<Workspace> {
    const { project, tree: original } = this.checkout;
    const { store, id } = this.context;
    const inside = (path: string): string =>
      isInside(original.root, path) ? join(root, relativePath(original.root, path)) : path;
    const tree = new GitTree(await openRepo(root), join(store.dir, 'scratch', id, `tree-${basename(root)}`));
    Object.assign(tree, { exposed: original.exposed, included: original.included });
    const appRoot = inside(project.appRoot);
    return {
      project: {
        ...project,
        repoRoot: root,
        workspaceRoot: inside(project.workspaceRoot),
        appRoot,
        conventionFiles: project.conventionFiles.map(inside),
      },
      tree,
      env: await worktreeEnv(appRoot),
      checkoutRoot: original.root,
      records: new Set(),
      guards: { reportedEnvFiles: new Set() },
      cache: {},
    };
  }
}

async function manifestDigest(root: string): Promise<string> {
  const manifests = (await listFiles(await openRepo(root), 'HEAD')).filter(isManifest);
  return digest(...manifests.flatMap((path) => [path, readIfExists(join(root, path)) ?? '']));
}
