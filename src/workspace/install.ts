import { join } from 'node:path';
import { restoreFiles } from '../git/files/restore.ts';
import type { Repo } from '../git/repo.ts';
import type { WorkTree } from '../git/snapshots/work-tree.ts';
import type { Install, InstallFailure } from '../model/dependencies.ts';
import type { Emit } from '../model/events.ts';
import type { Base } from '../model/records.ts';
import { runLogged } from '../system/process/run.ts';
import type { Env } from '../system/process/spec.ts';

const TIMEOUT_MS = 30 * 60_000;

export interface InstallContext {
  /** An existing folder, for the logs. */
  dir: string;
  env: Env;
  signal: AbortSignal;
  onStart(install: Install): void;
}

/** Runs the installs in order, and stops at the first that fails. */
export async function runInstalls(installs: Install[], context: InstallContext): Promise<InstallFailure | null> {
  const { dir, env, signal } = context;
  for (const [at, install] of installs.entries()) {
    context.onStart(install);
    const log = join(dir, `install-${at + 1}.log`);
    const { ok, end, exitCode, excerpt } = await runLogged({ ...install, env, signal, timeoutMs: TIMEOUT_MS }, log);
    if (!ok) return { ...install, how: end === 'timeout' ? 'timed out' : `exit code ${exitCode}`, excerpt, log };
  }
  return null;
}

/**
 * Runs the installs, then puts back every file that they changed or added. What that replaces is saved first.
 * `pinAs` names a ref for the files as they were, in a tree that has uncommitted work.
 */
export async function installKeepingTree(
  tree: WorkTree,
  base: Base,
  installs: Install[],
  context: InstallContext & { emit: Emit; pinAs?: string },
): Promise<InstallFailure | null> {
  const before = (await tree.snapshot(base)).tree;
  if (context.pinAs) await tree.pin({ [`${context.pinAs}/${before}`]: before });
  try {
    return await runInstalls(installs, context);
  } finally {
    const changes = await tree.changes(before, (await tree.snapshot(base)).tree);
    const files = new Map(changes.map((change) => [change.path, change.before]));
    await restoreFiles(tree.repo as Repo, join(context.dir, 'install-index'), files, {
      keptIn: before,
      emit: context.emit,
    });
  }
}
