import type { Repo } from '../repo.ts';
import { gitList } from '../run/run.ts';

export async function unmergedPaths(repo: Repo): Promise<string[]> {
  const entries = await gitList(repo.root, ['ls-files', '-z', '--unmerged']);
  return [...new Set(entries.map((entry) => entry.slice(entry.indexOf('\t') + 1)))];
}
