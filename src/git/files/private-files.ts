import type { Repo } from '../repo.ts';
import { existsOnDisk } from '../run/names.ts';
import { gitLine, gitList } from '../run/run.ts';

/** The tracked files whose local edits the user hides from git, with assume-unchanged or skip-worktree. */
export async function privateFiles(repo: Repo): Promise<string[]> {
  // A lower-case tag is assume-unchanged, and S is skip-worktree.
  const marked = (await gitList(repo.root, ['ls-files', '-z', '-v'])).filter((entry) => /^[a-zS] /.test(entry));
  if (marked.length === 0) return [];
  const isOn = async (key: string): Promise<boolean> => {
    const values = await gitLine(repo.root, ['config', '--show-scope', '--type=bool', '--get-all', key], {
      allow: [1],
    });
    // The command scope holds phase-run's own overrides.
    return (
      values
        .split('\n')
        .findLast((line) => !line.startsWith('command'))
        ?.endsWith('true') === true
    );
  };
  // Git sets the marks itself: on every file under core.ignoreStat, and on those that a sparse checkout leaves out.
  const [ignoresStat, isSparse] = await Promise.all([isOn('core.ignoreStat'), isOn('core.sparseCheckout')]);
  return marked
    .filter((entry) => (/^s/i.test(entry) ? !isSparse || existsOnDisk(repo.root, entry.slice(2)) : !ignoresStat))
    .map((entry) => entry.slice(2));
}
