import { join } from 'node:path';
import { isEnvFile } from '../../gates/scope/kinds.ts';
import { withFiles } from '../../git/history/branches.ts';
import type { Repo } from '../../git/repo.ts';
import type { Base } from '../../model/records.ts';
import { type Run, scratchOf } from '../run.ts';

/** A tree of all that another machine needs to hold the same work: a snapshot, and the new files that it leaves out. */
export async function workspaceFiles(run: Pick<Run, 'store' | 'id' | 'tree'>, base: Base): Promise<string> {
  const { tree, hidden } = await run.tree.snapshot(base);
  const leftOut = [...hidden, ...(run.tree.buildOutput ?? [])].filter((path) => !isEnvFile(path));
  return withFiles(run.tree.repo as Repo, join(scratchOf(run), 'files'), tree, leftOut);
}
