import { join } from 'node:path';
import { acquireLock } from '../../journal/locks/lock.ts';
import { isolatedJobs } from '../../state/state.ts';
import { endSurvivors } from '../../system/process/survivors.ts';
import { createScreen } from '../../views/terminal/screen.ts';
import { cleaningPassages } from '../../views/wording/workspaces.ts';
import { type Cleaning, removeWorkspaces, workspacesOf } from '../../workspace/pool/remove.ts';
import { type Location, locateForReading, storedState } from '../location.ts';

export async function clean(flags: { json?: boolean }): Promise<number> {
  const cleaning = await cleanWorkspaces(await locateForReading());
  if (flags.json) process.stdout.write(`${JSON.stringify({ status: 'ok', ...cleaning })}\n`);
  else createScreen(process.stdout).block(cleaningPassages(cleaning));
  return 0;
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
