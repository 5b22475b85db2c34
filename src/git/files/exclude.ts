import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readIfExists } from '../../system/files.ts';
import type { Repo } from '../repo.ts';
import { alsoIgnoring } from '../snapshots/ignore.ts';

/** Has git ignore a path of the tree in this clone alone. A folder's path ends in a slash. */
export function excludeLocally(repo: Repo, path: string): void {
  const file = join(repo.commonDir, 'info', 'exclude');
  const text = readIfExists(file)?.toString() ?? '';
  const rule = alsoIgnoring('', [path]).trim();
  if (text.split(/\r?\n/).includes(rule)) return;
  mkdirSync(dirname(file), { recursive: true });
  appendFileSync(file, `${/[^\n]$/.test(text) ? '\n' : ''}${rule}\n`);
}
