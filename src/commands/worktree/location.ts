import { join, resolve } from 'node:path';
import { isInCommit } from '../../git/files/queries.ts';
import { readHead } from '../../git/history/head.ts';
import { openRepo, type Repo } from '../../git/repo.ts';
import { listWorktrees } from '../../git/worktrees/worktrees.ts';
import type { Plan } from '../../model/unit.ts';
import { realOrSame } from '../../project/folders.ts';
import type { Project } from '../../project/project.ts';
import { UserError } from '../../system/errors.ts';
import { isInside, relativePath } from '../../system/files.ts';
import { openProject } from '../../workspace/open-project.ts';
import { readWorktreeRecord, type WorktreeRecord } from '../../workspace/worktree-record.ts';

/** Where a phase's worktree is, or is to be. */
export interface WorktreeLocation {
  /** The main checkout. */
  repo: Repo;
  record: WorktreeRecord;
  /** An earlier run began its set-up, so the user is not asked again. */
  resumed: boolean;
}

/** The project's repository. Throws if the project cannot have a worktree. */
export async function repoOf({ repoRoot, workspaceRoot }: Project): Promise<Repo> {
  if (!repoRoot) {
    throw new UserError('usage', {
      message: '--worktree needs a git repository, and this project is not in one.',
      hint: 'Run `git init` and commit the plan, or leave out --worktree.',
    });
  }
  if (!isInside(repoRoot, workspaceRoot)) throw outside(join(workspaceRoot, 'docs', 'phases'), repoRoot);
  return openRepo(repoRoot);
}

/** The project as the main checkout has it, even when the command was started in a phase's worktree. */
export async function mainProject(options: Parameters<typeof openProject>[0]): Promise<Project> {
  const here = await openProject(options);
  const repo = await repoOf(here);
  const mainRoot = await mainRootOf(repo);
  if (mainRoot === repo.root) return here;
  return openProject({ ...options, cwd: join(mainRoot, relativePath(repo.root, here.workspaceRoot)) });
}

/** Where a folder of the main checkout is in the worktree. */
export function pathInWorktree({ mainRoot, path }: WorktreeRecord, folder: string): string {
  return join(path, relativePath(mainRoot, folder));
}

/** The checkout that this one was made from, if it is the worktree of some phase. */
async function mainRootOf(repo: Repo): Promise<string> {
  const phase = /^phase\/(\d+)$/.exec((await readHead(repo)).branch ?? '')?.[1];
  const record = phase ? readWorktreeRecord(repo.commonDir, Number(phase)) : null;
  return record?.path === repo.root ? record.mainRoot : repo.root;
}

/** Reads, and writes nothing. `project` and `plan` are those of the main checkout. */
export async function locateWorktree(
  repo: Repo,
  project: Project,
  phase: number,
  plan: Plan,
): Promise<WorktreeLocation> {
  const known = readWorktreeRecord(repo.commonDir, phase);
  if (known?.mainRoot === repo.root) return { repo, record: known, resumed: true };
  if (!isInside(repo.root, realOrSame(plan.path))) throw outside(plan.path, repo.root);

  const file = relativePath(repo.root, plan.path);
  const { head, branch: startedFrom } = await readHead(repo);
  if (!head || !(await isInCommit(repo.root, head, file))) {
    throw new UserError('usage', {
      file: plan.path,
      message: 'Git does not track this plan, so a worktree would not have it.',
      hint: 'Commit it, or leave out --worktree.',
    });
  }
  if (!startedFrom) {
    throw new UserError('usage', {
      message: 'HEAD is detached, so the phase would have no branch to be merged back into.',
      hint: 'Switch to a branch first.',
    });
  }
  const branch = `phase/${phase}`;
  const folder = realOrSame(resolve(repo.root, project.config.worktree?.dir ?? '.claude/worktrees'));
  const path = join(folder, `phase-${phase}`);
  const record: WorktreeRecord = {
    version: 1,
    phase,
    title: plan.title,
    path,
    branch,
    startedFrom,
    mainRoot: repo.root,
    plan: file,
    installed: false,
  };
  const resumed = (await listWorktrees(repo)).some((tree) => tree.path === path && tree.branch === branch);
  return { repo, record, resumed };
}

function outside(file: string, root: string): UserError {
  return new UserError('usage', {
    file,
    message: `The plan is outside the repository ${root}, so a worktree would not have it.`,
    hint: 'Move docs/phases into the repository and commit it, or leave out --worktree.',
  });
}
