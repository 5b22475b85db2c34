import { cpSync, existsSync, lstatSync, mkdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { AGENTS } from '../agents/registry.ts';
import { ignoredAmong, untrackedEnvFiles, untrackedFiles, untrackedPaths } from '../git/files/queries.ts';
import { DEPENDENCY_FOLDERS } from '../git/snapshots/ignore.ts';
import { allToolFiles } from '../project/tools.ts';
import { DRAFT_SUFFIX } from '../system/files.ts';
import { unique } from '../system/text.ts';

export interface Copies {
  copied: string[];
  /** Files that the target's rules do not ignore. A commit there would take them in. */
  withheld: string[];
}

/** Folders that hold more than one tool's files. */
const SHARED_FOLDERS = /^(\.github|\.config)\//;

/**
 * Copies the ignored env files and agent config of the checkout `source`, and its untracked files that match `globs`,
 * to the checkout `target`. A file that is there already stays.
 */
export async function copyLocalFiles(source: string, target: string, globs: string[]): Promise<Copies> {
  const isMissing = (path: string): boolean =>
    existsSync(join(source, path)) && !lstatSync(join(target, path), { throwIfNoEntry: false });
  const isFile = (path: string): boolean => statSync(join(source, path)).isFile();
  const [env, config, matching] = await Promise.all([
    untrackedEnvFiles(source),
    untrackedAgentConfig(source, target),
    untrackedFiles(source, globs),
  ]);
  const wanted = [...env.filter(isMissing).filter(isFile), ...config.filter(isMissing)];
  const ignored = await ignoredAmong(source, unique(wanted));
  const named = matching.filter(isMissing).filter(isFile);

  const copied = unique([...(await ignoredAmong(target, ignored)), ...named]);
  for (const path of copied) copy(join(source, path), join(target, path));
  return { copied, withheld: ignored.filter((path) => !copied.includes(path)) };
}

/** Links are followed, so that an edit to the copy never reaches the original. A linked or cloned skill is a folder. */
function copy(from: string, to: string): void {
  const draft = to + DRAFT_SUFFIX;
  const skipped = ['.git', 'worktrees', ...DEPENDENCY_FOLDERS];
  const filter = (path: string): boolean => path === from || (existsSync(path) && !skipped.includes(basename(path)));
  mkdirSync(dirname(draft), { recursive: true });
  rmSync(draft, { recursive: true, force: true });
  cpSync(from, draft, { dereference: true, recursive: true, filter });
  renameSync(draft, to);
}

/** The untracked instructions, skills and settings of coding tools in `source`, for the folders that `target` has too. */
async function untrackedAgentConfig(source: string, target: string): Promise<string[]> {
  const names = configNames();
  return (await untrackedPaths(source)).filter((path) => {
    if (/(^|\/)\.claude\/worktrees(\/|$)/.test(path)) return false;
    const starts = [
      ...names.map((name) => `/${path}/`.indexOf(`/${name}/`)),
      ...AGENTS.map(({ settings }) => path.toLowerCase().search(settings)),
    ].filter((at) => at >= 0);
    return starts.length > 0 && existsSync(join(target, path.slice(0, Math.min(...starts))));
  });
}

/** Files and whole folders, such as `CLAUDE.md`, `CLAUDE.local.md` and `.claude`. */
function configNames(): string[] {
  const paths = Object.values(allToolFiles(AGENTS.map(({ reads }) => reads))).flat();
  return paths.flatMap((path) => {
    if (path.startsWith('.') && !SHARED_FOLDERS.test(path)) return path.replace(/\/.*/, '');
    return [path, path.replace(/\.md$/, '.local.md'), path.replace(/\.md$/, '.override.md')];
  });
}
