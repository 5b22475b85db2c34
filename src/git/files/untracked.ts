import { gitList } from '../run/run.ts';
import { DEPENDENCY_FOLDERS } from '../snapshots/ignore.ts';

/** Everything that is not in the index, ignored or not, outside dependency folders. A nested repository is one path. */
export async function untrackedPaths(root: string): Promise<string[]> {
  const skipped = DEPENDENCY_FOLDERS.map((name) => `--exclude=${name}/`);
  return (await gitList(root, ['ls-files', '-z', '--others', ...skipped])).map((path) => path.replace(/\/$/, ''));
}
