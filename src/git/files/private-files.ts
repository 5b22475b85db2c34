import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readIfExists } from '../../system/files.ts';
import type { Repo } from '../repo.ts';
import { existsOnDisk } from '../run/names.ts';
import { gitLine, gitList } from '../run/run.ts';
import { alsoIgnoring } from '../snapshots/ignore.ts';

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

/** Adds a path to `.git/info/exclude`, so that only this clone ignores it. A folder's path ends in a slash. */
export function excludeLocally(repo: Repo, path: string): void {
  const file = join(repo.commonDir, 'info', 'exclude');
  const text = readIfExists(file)?.toString() ?? '';
  const rule = alsoIgnoring('', [path]).trim();
  if (text.split(/\r?\n/).includes(rule)) return;
  mkdirSync(dirname(file), { recursive: true });
  appendFileSync(file, `${/[^\n]$/.test(text) ? '\n' : ''}${rule}\n`);
}
