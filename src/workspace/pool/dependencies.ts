import { rm } from 'node:fs/promises';
import { basename, join, posix } from 'node:path';
import { DEPENDENCY_FOLDERS } from '../../git/snapshots/ignore.ts';
import { untrackedEntries, workingFiles } from '../../git/worktrees/detached.ts';
import type { Install, InstallFailure } from '../../model/dependencies.ts';
import { isManifest } from '../../plans/modules.ts';
import { readIfExists } from '../../system/files.ts';
import { digest } from '../../system/hash.ts';
import { installKeepingTree } from '../install.ts';
import { installsForCopy } from '../install-commands.ts';
import { checkedOutSubmodules } from '../submodules.ts';
import type { Workspace } from '../workspace.ts';
import type { PoolContext } from './context.ts';
import { detachInstalled, fingerprint, restoreInstalled } from './installed-files.ts';
import { readRecord, updateRecord } from './record.ts';

/** Besides manifests and lockfiles, these decide what an install gives. */
const INSTALL_SETTINGS = /(^|\/)(\.npmrc|\.yarnrc(\.yml)?|\.pnpmfile\.cjs|\.python-version|patches\/[^/]+\.patch)$/;

/** Thrown when a workspace's dependencies cannot be installed. */
export class InstallFailed extends Error {
  readonly failure: InstallFailure;

  constructor(failure: InstallFailure) {
    super(failure.excerpt);
    this.failure = failure;
  }
}

/** The installed paths that the next job can use, with what the last one added to them removed. None if it changed any. */
export async function reusableInstall(root: string): Promise<string[]> {
  const { installed } = readRecord(root);
  if (installed?.files && (await restoreInstalled(root, installed.files))) return installed.files.paths;
  if (installed) updateRecord(root, { installed: undefined });
  return [];
}

/**
 * Installs, unless the manifests are those that were last installed here.
 * Only an install in a workspace that `isFresh`, with no job's work in it, is kept for later jobs.
 */
export async function installDependencies(
  workspace: Workspace,
  context: PoolContext,
  isFresh: boolean,
): Promise<InstallFailure | null> {
  const { repo, emit } = context;
  const { tree, project } = workspace;
  const { root } = tree;
  const files = await installInputs(root);
  const installs = installsForCopy(project, repo.root, files);
  const inputs = digestOf(root, installs, files);
  const { installed } = readRecord(root);
  if (installed ? installed.inputs === inputs : installs.length === 0) return null;

  updateRecord(root, { installed: undefined });
  emit({ type: 'install.started', root });
  try {
    const outdated = isFresh ? (installed?.files?.paths ?? []) : [];
    const made = await replaceInstalled(workspace, installs, outdated, context);
    if (!Array.isArray(made)) return made;
    updateRecord(root, { installed: { inputs, files: isFresh ? fingerprint(root, made) : undefined } });
    return null;
  } finally {
    emit({ type: 'install.finished', root });
  }
}

/** Deletes the `outdated` paths, and installs. Returns the paths that the installs made, or their failure. */
async function replaceInstalled(
  { tree, env }: Workspace,
  installs: Install[],
  outdated: string[],
  { repo, store, id, signal, emit }: PoolContext,
): Promise<string[] | InstallFailure> {
  const { root } = tree;
  const before = new Set(await untrackedEverywhere(root));
  // This can take a minute, during which the other jobs and the terminal must go on.
  for (const path of outdated) if (before.delete(path)) await rm(join(root, path), { recursive: true, force: true });
  const failure = await installKeepingTree(tree, (await tree.openBase()).base, installs, {
    dir: store.folder('runs', id, `install-workspace-${basename(root)}`),
    env,
    signal,
    emit,
    onStart: (install) => emit({ type: 'notice', notice: { kind: 'workspace-installing', root, install } }),
  });
  if (failure) return failure;
  const made = (await untrackedEverywhere(root)).filter(
    (path) => !before.has(path) || DEPENDENCY_FOLDERS.includes(basename(path)),
  );
  await detachInstalled(root, made, repo.root);
  return made;
}

async function installInputs(root: string): Promise<string[]> {
  const files = await workingFiles(root);
  return files.filter((path) => isManifest(path) || INSTALL_SETTINGS.test(path)).sort();
}

function digestOf(root: string, installs: Install[], files: string[]): string {
  // Native addons are built for one version of Node.
  const parts = [process.versions.modules, JSON.stringify(installs)];
  return digest(...parts, ...files.flatMap((path) => [path, readIfExists(join(root, path)) ?? '']));
}

async function untrackedEverywhere(root: string): Promise<string[]> {
  const found: string[] = [];
  for (const folder of ['', ...(await checkedOutSubmodules(root))])
    for (const path of await untrackedEntries(join(root, folder))) found.push(posix.join(folder, path));
  return found;
}
