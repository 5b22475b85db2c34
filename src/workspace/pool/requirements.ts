import { gitVersion } from '../../git/repo.ts';
import { realOrSame } from '../../project/folders.ts';
import type { Roots } from '../../project/project.ts';
import { UserError } from '../../system/errors.ts';
import { isInside } from '../../system/files.ts';
import { poolsFolder } from './location.ts';

const IN_PLACE = 'or build in the checkout with --no-isolate.';

/** Throws unless this project's units can be built in workspaces. `plans` are the absolute paths of their plan files. */
export async function requireIsolatable({ repoRoot }: Roots, ...plans: string[]): Promise<void> {
  if (!repoRoot) {
    throw new UserError('usage', {
      message: '--isolate needs a git repository, and this project is not in one.',
      hint: `Run \`git init\`, ${IN_PLACE}`,
    });
  }
  const version = await gitVersion(repoRoot);
  if (!canMergeTrees(version)) {
    throw new UserError('usage', {
      message: `--isolate needs git 2.38 or later, and this is git ${version}.`,
      hint: `Update git, ${IN_PLACE}`,
    });
  }
  const outside = plans.find((plan) => !isInside(repoRoot, realOrSame(plan)));
  if (outside) {
    throw new UserError('usage', {
      file: outside,
      message: `--isolate needs the plan inside the repository ${repoRoot}, or a workspace would not have it.`,
      hint: `Move it there, ${IN_PLACE}`,
    });
  }
  if (isInside(repoRoot, poolsFolder())) {
    throw new UserError('usage', {
      message: `--isolate keeps its workspaces in ${poolsFolder()}, which is inside this repository.`,
      hint: `Set XDG_CACHE_HOME to a folder outside it, ${IN_PLACE}`,
    });
  }
}

/** Whether the plans in the project root could be built in workspaces. */
export function canIsolate(project: Roots): Promise<boolean> {
  return requireIsolatable(project, project.workspaceRoot).then(
    () => true,
    () => false,
  );
}

/** `git merge-tree --write-tree` came with git 2.38. */
function canMergeTrees(version: string): boolean {
  const [major = 0, minor = 0] = version.split('.').map((part) => Number.parseInt(part, 10));
  return major > 2 || (major === 2 && minor >= 38);
}
