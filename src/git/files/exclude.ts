import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readIfExists } from '../../system/files.ts';
import type { Repo } from '../repo.ts';
import { alsoIgnoring } from '../snapshots/ignore.ts';

/** Adds a path to `.git/info/exclude`, so that only this clone ignores it. A folder's path ends in a slash. */
export function excludeLocally(repo: Repo, path: string): void {
  const file = join(repo.commonDir, 'info', 'exclude');
  const text = readIfExists(file)?.toString() ?? '';
  const rule = alsoIgnoring('', [path]).trim();
  if (text.split(/\r?\n/).includes(rule)) return;
  mkdirSync(dirname(file), { recursive: true });
  appendFileSync(file, `${/[^\n]$/.test(text) ? '\n' : ''}${rule}\n`);
}
