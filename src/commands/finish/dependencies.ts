import { resolve } from 'node:path';
import { listChanges } from '../../git/snapshots/diff.ts';
import { treeIds } from '../../git/snapshots/objects.ts';
import type { Install } from '../../model/dependencies.ts';
import { isManifest } from '../../plans/modules.ts';
import { loadConfig } from '../../project/config.ts';
import type { Project } from '../../project/project.ts';
import { unique } from '../../system/text.ts';
import { installKeepingTree } from '../../workspace/install.ts';
import { reinstallsFor } from '../../workspace/install-commands.ts';
import { updateSubmodules } from '../../workspace/submodules.ts';
import { idOf, workspaceIn } from '../../workspace/worktree-record.ts';
import { type Failure, type Finish, readMemo, remember } from './state.ts';
import { contextOf, type Finishing, noticesOf, projectOf, withWorkTree } from './work.ts';

// Git merges tracked files alone. Submodules and installed dependencies must be brought along.

/** A submodule that stayed at its old commit would be committed as a change, and so take the merge's update back. */
export async function followSubmodules(finish: Finishing): Promise<Failure | null> {
  const { main, tree } = finish;
  const updates = await updateSubmodules(main.root, tree.root, contextOf(finish));
  const paths = updates.filter(({ refusal }) => !refusal).map(({ path }) => path);
  if (paths.length > 0) finish.tell({ kind: 'submodules', paths });
  const stuck = updates.find(({ refusal, wasBehind }) => refusal && wasBehind);
  return stuck ? { status: 'BLOCKED', reason: 'submodule', path: stuck.path, said: stuck.refusal ?? '' } : null;
}

/** Comes before the merge, which may be killed, or conflict and be made by hand. */
export async function noteIncomingManifests(finish: Finishing, tip: string, base: string): Promise<void> {
  const { manifests = [] } = readMemo(finish.main.commonDir, idOf(finish.record));
  remember(finish, { manifests: unique([...manifests, ...(await manifestsChanged(finish, tip, base))]) });
}

/** Installs in the worktree if a manifest has changed since its last wave passed. */
export async function installBeforeChecks(finish: Finishing, tip: string): Promise<Failure | null> {
  const { record, state } = finish;
  const verified = state.past.findLast(({ outcome }) => outcome === 'passed')?.tree;
  const [kept] = verified ? await treeIds(finish.tree, [verified]) : [];
  const changed = [
    ...state.dependencies.stale,
    ...(readMemo(finish.main.commonDir, idOf(record)).manifests ?? []),
    ...(kept ? await manifestsChanged(finish, kept, tip) : []),
  ];
  if (changed.length === 0) return null;
  const { appRoot, config } = await projectOf(finish);
  const installs = reinstallsFor({ root: record.path, appRoot, config, isWorktree: true }, changed);
  const manual = installs.filter((install) => install.manual);
  if (manual.length > 0) finish.tell({ kind: 'notice', notice: { kind: 'install-needed', installs: manual } });
  const automatic = installs.filter((install) => !install.manual);
  const failure = automatic.length > 0 ? await install(finish, automatic, unique(changed)) : null;
  if (!failure) remember(finish, { manifests: undefined });
  return failure;
}

/** What the user has to run in the main checkout, once it has moved from `base` to `tip`. */
export async function installsAfterLanding(finish: Finish, base: string, tip: string): Promise<Install[]> {
  const { main, record } = finish;
  const workspace = workspaceIn(main.root, record);
  // The phase is merged by now, so a broken config is no reason to fail.
  const config = await loadConfig(workspace).catch((): Project['config'] => ({}));
  const checkout = { root: main.root, appRoot: resolve(workspace, config.app_root ?? '.'), config, isWorktree: false };
  return reinstallsFor(checkout, await manifestsChanged(finish, base, tip));
}

async function install(finish: Finishing, installs: Install[], manifests: string[]): Promise<Failure | null> {
  const failure = await withWorkTree(finish, async (tree) =>
    installKeepingTree(tree, (await tree.openBase()).base, installs, {
      ...contextOf(finish),
      emit: noticesOf(finish),
      onStart: (install) => finish.tell({ kind: 'notice', notice: { kind: 'installing', install, manifests } }),
    }),
  );
  return failure && { status: 'BLOCKED', reason: 'install', install: failure };
}

async function manifestsChanged({ main }: Finish, from: string, to: string): Promise<string[]> {
  return (await listChanges(main, from, to)).map(({ path }) => path).filter(isManifest);
}
