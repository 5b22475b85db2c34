import { join } from 'node:path';
import { restoreFiles } from '../git/files/restore.ts';
import type { Repo } from '../git/repo.ts';
import type { WorkTree } from '../git/snapshots/work-tree.ts';
import type { Install, InstallFailure } from '../model/dependencies.ts';
import type { Emit } from '../model/events.ts';
import type { Base } from '../model/records.ts';
import { Excerpt } from '../system/process/excerpt.ts';
import { runProcess } from '../system/process/run.ts';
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
  for (const [at, install] of installs.entries()) {
    context.onStart(install);
    const failure = await runInstall(install, join(context.dir, `install-${at + 1}.log`), context);
    if (failure) return failure;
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

async function runInstall(
  install: Install,
  log: string,
  { env, signal }: InstallContext,
): Promise<InstallFailure | null> {
  const excerpt = new Excerpt();
  const add = (line: string): void => excerpt.add(line);
  const result = await runProcess({
    command: install.command,
    cwd: install.cwd,
    env: { ...env, CI: 'true' },
    stdoutFile: log,
    stderrFile: log,
    onLine: add,
    onStderrLine: add,
    timeoutMs: TIMEOUT_MS,
    signal,
  });
  signal.throwIfAborted();
  if (result.end === 'exit' && result.exitCode === 0) return null;
  if (result.end === 'not-started') add(result.stderr);
  const how = result.end === 'timeout' ? 'timed out' : `exit code ${result.exitCode}`;
  return { ...install, how, excerpt: excerpt.ofFailure(), log };
}
