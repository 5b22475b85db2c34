import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { AGENTS } from '../agents/registry.ts';
import { untrackedPaths } from '../git/files/untracked.ts';
import { allToolFiles } from '../project/tools.ts';

/** Folders that hold more than one tool's files. */
const SHARED_FOLDERS = /^(\.github|\.config)\//;

/** The untracked instructions, skills and settings of coding tools in `source`, for the folders that `target` has too. */
export async function untrackedAgentConfig(source: string, target: string): Promise<string[]> {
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
