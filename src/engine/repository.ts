import { excludeLocally } from '../git/files/private-files.ts';
import { readHead } from '../git/history/head.ts';
import type { Run } from './run.ts';

/** The commit that HEAD is at. Null outside git, and before the first commit. */
export async function currentHead({ tree: { repo } }: Run): Promise<string | null> {
  return repo && (await readHead(repo)).head;
}

/** Empty on a detached HEAD, and outside git. */
export async function currentBranch({ tree: { repo } }: Run): Promise<string> {
  return (repo && (await readHead(repo)).branch) ?? '';
}

/** Has git ignore a path of the tree, in this clone alone. */
export function keepOutOfGit({ tree: { repo } }: Run, path: string): void {
  if (repo) excludeLocally(repo, path);
}
