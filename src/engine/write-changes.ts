import { join } from 'node:path';
import { restoreFiles } from '../git/files/restore.ts';
import type { Repo } from '../git/repo.ts';
import { type Run, scratchOf } from './run.ts';

/** Makes the working files follow what changed between two trees. */
export async function writeChanges(run: Run, from: string, to: string): Promise<void> {
  const files = new Map((await run.tree.changes(from, to)).map(({ path, after }) => [path, after]));
  const index = join(scratchOf(run), 'write');
  await restoreFiles(run.tree.repo as Repo, index, files, { keptIn: from, emit: run.emit });
}
