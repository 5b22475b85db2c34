import { existsSync } from 'node:fs';
import { openRepo, type Repo } from '../git/repo.ts';
import { JobBackup } from '../journal/job-backup.ts';
import { readJournal, relocate } from '../journal/journal.ts';
import { type Store, storeFor } from '../journal/store/store.ts';
import type { Project } from '../project/project.ts';
import { foldState, type State } from '../state/state.ts';
import { UserError } from '../system/errors.ts';
import { chooseAppRoot } from '../views/questions.ts';
import { type OpenOptions, openProject, ROOTS_ONLY } from '../workspace/open-project.ts';
import { canAsk } from './asking.ts';
import type { SharedFlags } from './flags.ts';

/** A project, and where phase-run keeps its records of it. */
export interface Location {
  project: Project;
  repo: Repo | null;
  store: Store;
  /** Null outside git. */
  backup: JobBackup | null;
  /** The root of the files that a run works on. */
  treeRoot: string;
  /** Set when the config could not be read. If a killed agent broke it, the session restores it. */
  configError?: UserError;
}

export function projectOptions(flags: SharedFlags, phases: boolean): OpenOptions {
  return { cwd: flags.cwd ?? process.cwd(), phases, chooseAppRoot: canAsk(flags) ? chooseOnce : undefined };
}

let chosen: Promise<string | null> | undefined;

function chooseOnce(candidates: string[]): Promise<string | null> {
  chosen ??= chooseAppRoot(candidates);
  return chosen;
}

export async function locate(options: OpenOptions): Promise<Location> {
  try {
    return await locationOf(await openProject(options));
  } catch (configError) {
    if (!(configError instanceof UserError) || configError.kind !== 'config') throw configError;
    const bare = await openProject({ ...options, ...ROOTS_ONLY });
    const location = await locationOf(bare);
    if (!hasRecords(location)) throw configError;
    return { ...location, configError };
  }
}

/** For a command that only reads: it asks nothing, and a broken config does not stop it. */
export async function locateForReading(): Promise<Location> {
  const options = { cwd: process.cwd(), phases: true, chooseAppRoot: async () => '.' };
  try {
    return await locate(options);
  } catch (configError) {
    if (!(configError instanceof UserError) || configError.kind !== 'config') throw configError;
    return { ...(await locate({ ...options, withoutConfig: true })), configError };
  }
}

async function locationOf(project: Project): Promise<Location> {
  const repo = project.repoRoot ? await openRepo(project.repoRoot) : null;
  const store = storeFor(repo?.gitDir ?? null, project.workspaceRoot);
  return {
    project,
    repo,
    store,
    backup: repo && new JobBackup(repo.gitDir, store),
    treeRoot: repo?.root ?? project.appRoot,
  };
}

/** Whether a run has worked here, even if its store is lost. */
export function hasRecords({ store, backup }: Location): boolean {
  return existsSync(store.journal) || backup?.exists() === true;
}

/** The journal's state, read without the lock. */
export function storedState({ store, treeRoot }: Location): State {
  return foldState(relocate(readJournal(store.journal), treeRoot));
}
