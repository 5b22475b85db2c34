import { join } from 'node:path';
import { Excerpt } from '../gates/checks/excerpt.ts';
import type { Repo } from '../git/repo.ts';
import { restoreFiles } from '../git/restore.ts';
import type { WorkTree } from '../git/work-tree.ts';
import type { Install, InstallChanges, InstallFailure } from '../journal/dependencies.ts';
import type { Base } from '../journal/records.ts';
import { runProcess } from '../system/process/run.ts';

const TIMEOUT_MS = 30 * 60_000;

export interface InstallContext {
  /** An existing folder, for the logs. */
  dir: string;
  signal: AbortSignal;
  onStart(install: Install): void;
}

/** Runs the installs in order, and stops at the first that fails. */
export async function runInstalls(installs: Install[], context: InstallContext): Promise<InstallFailure | null> {
  for (const [at, install] of installs.entries()) {
    context.onStart(install);
    const failure = await runInstall(install, join(context.dir, `install-${at + 1}.log`), context.signal);
    if (failure) return failure;
  }
  return null;
}

/** Saves the files that differ from the snapshot `before`, then puts them back. Null if none does. */
export async function revertInstallChanges(
  tree: WorkTree,
  base: Base,
  before: string,
  scratch: string,
): Promise<InstallChanges | null> {
  const after = (await tree.snapshot(base)).tree;
  const changes = await tree.changes(before, after);
  if (changes.length === 0) return null;
  // Not under a run's name, so that pruning never removes it.
  const name = `install/${after.slice(0, 12)}`;
  await tree.pin({ [name]: after });
  const files = new Map(changes.map((change) => [change.path, change.before]));
  await restoreFiles(tree.repo as Repo, join(scratch, 'install-index'), files);
  return { root: tree.root, paths: [...files.keys()], saved: `refs/phase-run/${name}` };
}

async function runInstall(install: Install, log: string, signal: AbortSignal): Promise<InstallFailure | null> {
  const excerpt = new Excerpt();
  const add = (line: string): void => excerpt.add(line);
  const result = await runProcess({
    command: install.command,
    cwd: install.cwd,
    env: { CI: 'true' },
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
