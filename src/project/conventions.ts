import { join, resolve } from 'node:path';
import { readText } from '../system/encoding.ts';
import { isInside } from '../system/files.ts';
import { unique } from '../system/text.ts';
import { ancestors, homeFolder, isFile, isFolder, namesIn, projectAncestors, realOrSame } from './folders.ts';
import type { Roots } from './project.ts';
import type { ToolFiles } from './tools.ts';

const RULES_DEPTH = 3;

/** The files that say how work is done in this project, nearest to the app root first. */
export function findConventionFiles(
  { workspaceRoot, appRoot, repoRoot }: Roots,
  { conventions, rules }: Required<ToolFiles>,
): string[] {
  const home = homeFolder();
  const main = repoRoot && mainCheckout(repoRoot);
  // A worktree inside the main checkout has its own copy of those files.
  const isOwn = (folder: string): boolean =>
    !repoRoot || !main || isInside(repoRoot, folder) || !isInside(main, folder);
  const folders = unique([...projectAncestors(appRoot), ...projectAncestors(workspaceRoot)]).filter(isOwn);
  const files = folders.flatMap((folder) => {
    // Dot folders in the home folder hold the user's tool settings, not this project's conventions.
    const inFolder = (names: string[]): string[] =>
      names.filter((name) => folder !== home || !name.startsWith('.')).map((name) => join(folder, name));
    return [...inFolder(conventions).filter(isFile), ...inFolder(rules).flatMap((path) => ruleFiles(path, 1))];
  });
  return unique(files.map(realOrSame));
}

function ruleFiles(folder: string, depth: number): string[] {
  if (depth > RULES_DEPTH || !isFolder(folder)) return [];
  return namesIn(folder).flatMap((name) => {
    const path = join(folder, name);
    return /\.(?:mdc?|txt)$/i.test(name) && isFile(path) ? [path] : ruleFiles(path, depth + 1);
  });
}

/** The checkout that a linked worktree was made from. */
function mainCheckout(repoRoot: string): string | undefined {
  const gitDir = /^gitdir: (.*[\\/]\.git[\\/]worktrees[\\/][^\\/\n]+)$/m.exec(readText(join(repoRoot, '.git')))?.[1];
  return gitDir && ancestors(realOrSame(resolve(repoRoot, gitDir)))[3];
}
