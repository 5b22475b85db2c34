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
import { digest } from '../../system/hash.ts';
import { unique } from '../../system/text.ts';
import { openProject } from '../../workspace/open-project.ts';
import { worktreeName } from '../../workspace/shared-store.ts';
import {
  idOf,
  readWorktreeRecord,
  type WorktreeRecord,
  type WorktreeSubject,
  worktreeAt,
  worktreeRecords,
} from '../../workspace/worktree-record.ts';

/** Where a worktree is, or is to be. */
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

/** The project as the main checkout has it, even when the command was started in a worktree. */
export async function mainProject(options: Parameters<typeof openProject>[0]): Promise<Project> {
  const here = await openProject(options);
  const repo = await repoOf(here);
  const mainRoot = worktreeAt(repo.commonDir, repo.root)?.mainRoot ?? repo.root;
  if (mainRoot === repo.root) return here;
  return openProject({ ...options, cwd: join(mainRoot, relativePath(repo.root, here.workspaceRoot)) });
}

/** Where a folder of the main checkout is in the worktree. */
export function pathInWorktree({ mainRoot, path }: WorktreeRecord, folder: string): string {
  return join(path, relativePath(mainRoot, folder));
}

/** A list's name: that of its worktree if it has one, and otherwise one made from its path. */
export function listName(repo: Repo, path: string): string {
  const file = relativePath(repo.root, path);
  const records = worktreeRecords(repo.commonDir);
  const known = records.find(({ plan }) => plan === file)?.list;
  if (known) return known;
  const words =
    file
      .toLowerCase()
      .replace(/\.\w+$/, '')
      .match(/[a-z0-9]+/g) ?? [];
  const name = unique(words).join('-').slice(0, 60);
  // `finish` takes a number for a phase.
  const isFree = /[a-z]/.test(name) && !records.some(({ list }) => list === name);
  return isFree ? name : ['list', ...(name ? [name] : []), digest(file).slice(0, 6)].join('-');
}

/** Reads, and writes nothing. `project` and `plan` are those of the main checkout. */
export async function locateWorktree(
  repo: Repo,
  project: Project,
  subject: WorktreeSubject,
  plan: Plan,
): Promise<WorktreeLocation> {
  const id = idOf(subject);
  const known = readWorktreeRecord(repo.commonDir, id);
  if (known?.mainRoot === repo.root)
    return {
      repo,
      record: known.list === undefined ? known : { ...known, listPhase: subject.listPhase },
      resumed: true,
    };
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
      message: 'HEAD is detached, so the work would have no branch to be merged back into.',
      hint: 'Switch to a branch first.',
    });
  }
  const branch = worktreeName(id).replace('-', '/');
  const folder = realOrSame(resolve(repo.root, project.config.worktree?.dir ?? '.claude/worktrees'));
  const path = join(folder, worktreeName(id));
  const record: WorktreeRecord = {
    version: 1,
    ...subject,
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
    hint: 'Move the plan into the repository and commit it, or leave out --worktree.',
  });
}
