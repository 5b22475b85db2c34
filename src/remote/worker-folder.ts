import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { hostname } from 'node:os';
import { basename, join } from 'node:path';
import { cloneRemote } from '../git/remotes/shared-refs.ts';
import { repositoryName } from '../git/remotes/url.ts';
import { openRepo, type Repo } from '../git/repo.ts';
import { acquireLock, type Lock } from '../journal/locks/lock.ts';
import { cacheFolder, realOrSame } from '../project/folders.ts';
import { UserError } from '../system/errors.ts';
import { readIfExists, writeAtomic } from '../system/files.ts';
import { digest } from '../system/hash.ts';

/** What a worker keeps on its machine, from one start to the next. */
export interface WorkerFolder {
  root: string;
  /** It stays the same after a restart, so that the worker's jobs come back to it. */
  name: string;
  clone: Repo;
  lock: Lock;
}

/** Takes the first folder for this repository that no other worker of this user has, and clones into it if need be. */
export async function openWorkerFolder(url: string, signal: AbortSignal): Promise<WorkerFolder> {
  const repository = repositoryName(url);
  const { root, lock } = takeFolder(
    join(cacheFolder(), 'workers', `${basename(repository)}-${digest(repository).slice(0, 8)}`),
  );
  try {
    const clone = join(root, 'clone');
    if (!existsSync(clone)) {
      const draft = join(root, 'cloning');
      rmSync(draft, { recursive: true, force: true });
      await cloneRemote({ repo: { root }, url, signal }, draft);
      renameSync(draft, clone);
    }
    const idFile = join(root, 'worker-id');
    if (!existsSync(idFile)) writeAtomic(idFile, randomBytes(2).toString('hex'));
    const name = `${hostname().replace(/\..*/, '')}-${readIfExists(idFile)}`;
    return { root, name, clone: await openRepo(clone), lock };
  } catch (error) {
    lock.release();
    throw error;
  }
}

function takeFolder(parent: string): Pick<WorkerFolder, 'root' | 'lock'> {
  for (let n = 1; ; n++) {
    mkdirSync(join(parent, String(n)), { recursive: true, mode: 0o700 });
    const root = realOrSame(join(parent, String(n)));
    try {
      return { root, lock: acquireLock(root, { command: 'phase-run worker' }) };
    } catch (error) {
      if (!(error instanceof UserError) || error.kind !== 'lock') throw error;
    }
  }
}
