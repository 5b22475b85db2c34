import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { changedSinceFork, dirtyPaths } from '../../git/files/queries.ts';
import { openRepo } from '../../git/repo.ts';
import { listWorktrees, type Worktree } from '../../git/worktrees/worktrees.ts';
import { readJournal } from '../../journal/journal.ts';
import { storeFor } from '../../journal/store/store.ts';
import { type Plan, unitModules } from '../../model/unit.ts';
import { isSchema } from '../../plans/modules.ts';
import { readablePlan } from '../../plans/source.ts';
import { namesIn } from '../../project/folders.ts';
import type { Project } from '../../project/project.ts';
import type { JobState } from '../../state/job-state.ts';
import { foldState } from '../../state/state.ts';
import { readText } from '../../system/encoding.ts';
import { UserError } from '../../system/errors.ts';
import { isInside, relativePath } from '../../system/files.ts';
import { unique } from '../../system/text.ts';
import { isPooled } from '../../workspace/pool/location.ts';
import { headingOf, idOf, type WorktreeRecord, worktreeAt } from '../../workspace/worktree-record.ts';
import type { WorktreeLocation } from './location.ts';
import { planFilesOf, planSourceOf } from './plan.ts';

/** What a person should know before a worktree is made. */
export interface Findings {
  dirty: string[];
  toolConflicts: ToolConflict[];
  /** Other worktrees that involve a schema, if this phase does too. */
  sharedDatabase: string[];
}

/** A config under which a tool would take the worktrees for part of the project. */
export interface ToolConflict {
  file: string;
  tool: string;
  line: string;
}

interface Tool {
  name: string;
  /** In order of precedence. package.json counts only if it names the tool. */
  configs: RegExp[];
  /** It never looks into a folder whose name starts with a dot. */
  skipsDotFolders?: boolean;
  /** The settings that list where it looks. */
  roots?: string;
  line(dir: string): string;
}

const TOOLS: Tool[] = [
  {
    name: 'tsc',
    configs: [/^tsconfig\.json$/],
    skipsDotFolders: true,
    roots: 'include|files',
    line: (dir) => `"exclude": ["node_modules", "${dir}"]`,
  },
  { name: 'eslint', configs: [/^eslint\.config\.[cm]?[jt]s$/], line: (dir) => `{ ignores: ['${dir}/**'] }` },
  { name: 'eslint', configs: [/^\.eslintrc/], skipsDotFolders: true, line: (dir) => `"ignorePatterns": ["${dir}/"]` },
  {
    name: 'biome',
    configs: [/^biome\.jsonc?$/],
    roots: 'includes?',
    line: (dir) => `"files": { "includes": ["**", "!${dir}"] }`,
  },
  {
    name: 'vitest',
    configs: [/^vitest\.config\.[cm]?[jt]s$/, /^vite\.config\.[cm]?[jt]s$/, /^package\.json$/],
    roots: 'include',
    line: (dir) => `test: { exclude: ['**/node_modules/**', '${dir}/**'] }`,
  },
  {
    name: 'jest',
    configs: [/^jest\.config\.\w+$/, /^package\.json$/],
    roots: 'roots',
    line: (dir) => `"modulePathIgnorePatterns": ["<rootDir>/${dir}/"]`,
  },
  {
    name: 'pytest',
    configs: [/^pytest\.ini$/, /^pyproject\.toml$/],
    skipsDotFolders: true,
    roots: 'testpaths',
    line: (dir) => `addopts = "--ignore=${dir}"`,
  },
];

/** Files that many tools share, so their presence does not show that a tool is used. */
const SHARED = /^(package\.json|pyproject\.toml|vite\.config\..*)$/;

/** Throws if the phase is under way elsewhere. A resumed set-up has no findings. */
export async function inspect(location: WorktreeLocation, project: Project, plan: Plan): Promise<Findings> {
  const { repo, record } = location;
  const others = (await listWorktrees(repo)).filter((tree) => tree.path !== record.path && !isPooled(tree.path));
  for (const tree of others) await refuseIfUnderWay(location, tree, plan);
  if (location.resumed) return { dirty: [], toolConflicts: [], sharedDatabase: [] };

  const sharedDatabase: string[] = [];
  for (const tree of involvesSchema(plan) ? others : []) {
    if (tree.path !== repo.root && (await worksOnSchema(location, tree))) sharedDatabase.push(tree.path);
  }
  return {
    dirty: await dirtyPaths(repo),
    toolConflicts: toolConflicts(unique([repo.root, project.workspaceRoot, project.appRoot]), dirname(record.path)),
    sharedDatabase,
  };
}

/** A shared database is only a warning. So is uncommitted work beside a task list, unless it is in the list itself. */
export function needsConsent({ dirty, toolConflicts }: Findings, record: WorktreeRecord): boolean {
  const missed = record.list === undefined ? dirty : planFilesOf(record).filter((file) => dirty.includes(file));
  return missed.length + toolConflicts.length > 0;
}

async function refuseIfUnderWay({ record, resumed }: WorktreeLocation, tree: Worktree, plan: Plan): Promise<void> {
  const refusal = (why: string, hint: string): UserError =>
    new UserError('tree', { message: `${headingOf(idOf(record))} is under way in ${tree.path}: ${why}.`, hint });
  if (tree.branch === record.branch) {
    const hint = tree.prunable ? 'Its folder is gone; run `git worktree prune`.' : 'Go on there, without --worktree.';
    throw refusal(`it has the branch ${record.branch}`, hint);
  }
  if (resumed || !existsSync(join(tree.path, '.git'))) return;
  const { jobs } = foldState(readJournal(storeFor((await openRepo(tree.path)).gitDir, tree.path).journal));
  const isOurs = ({ plan }: JobState): boolean =>
    record.list === undefined ? plan.phase === record.phase : plan.path === join(tree.path, record.plan);
  if ([...jobs.values()].some(isOurs))
    throw refusal('it has an open wave', 'Go on there without --worktree, or abandon that wave.');
  const ours = begun(plan);
  if (begun(readablePlan(planSourceOf(record, tree.path))).some((task) => !ours.includes(task)))
    throw refusal('its copy of the plan is further on', `Go on there, or merge ${tree.branch ?? 'its work'} first.`);
}

function begun(plan: Plan | null): string[] {
  return (plan?.units ?? []).flatMap(({ id, tasks }) =>
    tasks.filter(({ status }) => status === 'done' || status === 'active').map(({ n }) => `${id} ${n}`),
  );
}

async function worksOnSchema({ repo }: WorktreeLocation, tree: Worktree): Promise<boolean> {
  const record = worktreeAt(repo.commonDir, tree.path);
  if (record && involvesSchema(readablePlan(planSourceOf(record, tree.path)))) return true;
  return (await changedSinceFork(repo.root, tree.head)).some(isSchema);
}

function involvesSchema(plan: Plan | null): boolean {
  return (plan?.units ?? []).some(
    (unit) => unitModules(unit).some(isSchema) || unit.tasks.some(({ text }) => /\bmigrations?\b/i.test(text)),
  );
}

/** The configs in these folders that reach into `worktrees`. It reads them as text, and runs none. */
export function toolConflicts(folders: string[], worktrees: string): ToolConflict[] {
  return folders
    .filter((folder) => folder !== worktrees && isInside(folder, worktrees))
    .flatMap((folder) => TOOLS.flatMap((tool) => toolConflict(tool, folder, relativePath(folder, worktrees)) ?? []));
}

function toolConflict(tool: Tool, folder: string, dir: string): ToolConflict | null {
  if (tool.skipsDotFolders && /(^|\/)\./.test(dir)) return null;
  const names = namesIn(folder);
  const name = tool.configs.flatMap((pattern) => names.filter((item) => pattern.test(item)))[0];
  if (!name) return null;
  const text = readText(join(folder, name));
  const manifest = name.startsWith('vite.') ? readText(join(folder, 'package.json')) : text;
  if (SHARED.test(name) && !new RegExp(`["'.]${tool.name}\\b(?!-)`).test(manifest)) return null;

  const top = dir.split('/')[0] as string;
  const words = text.split(/[\s"'`/!,=[\]\\]+/);
  if (words.includes(top)) return null;
  const roots = tool.roots && new RegExp(`\\b(?:${tool.roots})["']?\\s*[:=]\\s*(\\[[^\\]]*\\]|.*)`).exec(text)?.[1];
  if (roots && !/["'](?:\.\/|<rootDir>\/)?(?:\*\*|(?:\.|<rootDir>)\/?["'])/.test(roots)) return null;
  return { file: join(folder, name), tool: tool.name, line: tool.line(dir) };
}
