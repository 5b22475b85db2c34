import { existsSync } from 'node:fs';
import { openRepo, type Repo } from '../git/repo.ts';
import { JobBackup } from '../journal/job-backup.ts';
import { readJournal } from '../journal/journal.ts';
import { relocate } from '../journal/relocate.ts';
import { type Store, storeFor } from '../journal/store/store.ts';
import type { Entry } from '../model/events.ts';
import type { Project } from '../project/project.ts';
import { foldState, type State } from '../state/state.ts';
import { UserError } from '../system/errors.ts';
import { chooseAppRoot } from '../views/questions.ts';
import { type OpenOptions, openProject } from '../workspace/open-project.ts';
import { canAsk } from './asking.ts';
import type { SharedFlags } from './flags.ts';

/** A project, and where phase-run keeps its records of it. */
export interface Place {
  project: Project;
  repo: Repo | null;
  store: Store;
  /** Null outside git. */
  backup: JobBackup | null;
  /** The root of the files that a run works on. */
  treeRoot: string;
  /** Set when the config could not be read. A killed agent may have broken it, and then it can be put back. */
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

export async function findPlace(options: OpenOptions): Promise<Place> {
  try {
    return await placeOf(await openProject(options));
  } catch (configError) {
    if (!(configError instanceof UserError) || configError.kind !== 'config') throw configError;
    const bare = await openProject({ ...options, withoutConfig: true, chooseAppRoot: async () => '.' });
    const place = await placeOf(bare);
    if (!hasRecords(place)) throw configError;
    return { ...place, configError };
  }
}

async function placeOf(project: Project): Promise<Place> {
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
export function hasRecords({ store, backup }: Place): boolean {
  return existsSync(store.journal) || backup?.exists() === true;
}

/** What the journal says, for a command that only looks and so takes no lock. */
function storedEntries({ store, treeRoot }: Place): Entry[] {
  return relocate(readJournal(store.journal), treeRoot);
}

export function storedState(place: Place): State {
  return foldState(storedEntries(place));
}
