import type { Install } from '../../model/dependencies.ts';
import { checkoutJob } from '../../state/state.ts';
import { installKeepingTree } from '../../workspace/install.ts';
import { reinstallsFor } from '../../workspace/install-commands.ts';
import { Halt, type Run } from '../run.ts';

/** Installs if parking, undo or a landing has changed a manifest. A failure pauses the run, and the next run tries again. */
export async function installIfStale(run: Run): Promise<void> {
  const { state } = run;
  // The pool installs in its own workspaces.
  if (run.checkoutRoot || state.dependencies.stale.length === 0 || checkoutJob(state)?.parking) return;
  const installs = dueInstalls(run);
  const automatic = installs.filter(({ manual }) => !manual);
  if (automatic.length > 0) await install(run, automatic);
  const manual = installs.filter(({ manual }) => manual);
  askToInstall(run, manual);
  run.emit({ type: 'dependencies.installed' });
}

/** For a command that ends with the dependencies still stale. */
export function noteStaleDependencies(run: Run): void {
  if (!checkoutJob(run.state)?.parking && !run.state.dependencies.reported) askToInstall(run, dueInstalls(run));
}

function dueInstalls({ tree: { root, repo }, project: { appRoot, config }, state }: Run): Install[] {
  const isWorktree = repo?.gitDir !== repo?.commonDir;
  return reinstallsFor({ root, appRoot, config, isWorktree }, state.dependencies.stale);
}

function askToInstall(run: Run, installs: Install[]): void {
  if (installs.length > 0) run.emit({ type: 'notice', notice: { kind: 'install-needed', installs } });
}

async function install(run: Run, installs: Install[]): Promise<void> {
  const { tree, state, store, signal } = run;
  const base = checkoutJob(state)?.base ?? (await tree.openBase()).base;
  const manifests = state.dependencies.stale;
  const failure = await installKeepingTree(tree, base, installs, {
    dir: store.folder('runs', run.id, `install-${state.jobsStarted}`),
    pinAs: `${run.id}/install`,
    env: run.env,
    signal,
    emit: run.emit,
    onStart: (install) => run.emit({ type: 'notice', notice: { kind: 'installing', install, manifests } }),
  });
  if (failure) throw new Halt({ kind: 'install-failed', ...failure });
}
