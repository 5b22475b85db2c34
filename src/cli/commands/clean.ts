import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { acquireLock, readLock } from '../../journal/locks/lock.ts';
import { isolatedJobs } from '../../state/state.ts';
import { endSurvivors } from '../../system/process/survivors.ts';
import { createScreen } from '../../views/terminal/screen.ts';
import { cleaningPassages } from '../../views/wording/workspaces.ts';
import { ROOTS_ONLY } from '../../workspace/open-project.ts';
import { type Cleaning, removeWorkspaces, workspacesOf } from '../../workspace/pool/remove.ts';
import { worktreeRecords } from '../../workspace/worktree-record.ts';
import { type Location, locate, locateForReading, storedState } from '../location.ts';

export async function clean(flags: { json?: boolean }): Promise<number> {
  const location = await locateForReading();
  const cleaning = await cleanWorkspaces(location);
  for (const worktree of await idleWorktrees(location)) {
    const { removed, kept, saved } = await cleanWorkspaces(worktree);
    cleaning.removed.push(...removed);
    cleaning.kept.push(...kept);
    cleaning.saved.push(...saved);
  }
  if (flags.json) process.stdout.write(`${JSON.stringify({ status: 'ok', ...cleaning })}\n`);
  else createScreen(process.stdout).block(cleaningPassages(cleaning));
  return 0;
}

/** The worktrees that were made from this checkout, and in which nothing runs. */
async function idleWorktrees({ repo }: Location): Promise<Location[]> {
  const records = (repo ? worktreeRecords(repo.commonDir) : []).filter(
    ({ mainRoot, path }) => mainRoot === repo?.root && existsSync(join(path, '.git')),
  );
  const locations = await Promise.all(records.map(({ path }) => locate({ cwd: path, phases: false, ...ROOTS_ONLY })));
  return locations.filter(({ store }) => !readLock(store.dir));
}

/** Removes the workspaces that no open job holds, under the checkout's run lock. */
export async function cleanWorkspaces(location: Location): Promise<Cleaning> {
  const { store, repo } = location;
  if (!repo || workspacesOf(repo).length === 0) return { removed: [], kept: [], saved: [] };
  const lock = acquireLock(store.dir, { command: 'phase-run clean' });
  try {
    await endSurvivors(store.folder('processes'));
    const reserved = isolatedJobs(storedState(location)).flatMap(({ placement }) => placement?.root ?? []);
    return await removeWorkspaces(repo, reserved, join(store.folder('scratch'), 'clean'));
  } finally {
    lock.release();
  }
}
