import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { readText } from '../system/encoding.ts';
import { UserError } from '../system/errors.ts';
import { isInside } from '../system/files.ts';
import { shellQuote, unique } from '../system/text.ts';
import { CONFIG_FILE, loadLayers } from './config.ts';
import { mergeLayers, valuesInForce } from './config-merge.ts';
import {
  ancestors,
  findRepoRoot,
  homeFolder,
  isFile,
  isFolder,
  namesIn,
  projectAncestors,
  realOrSame,
} from './folders.ts';
import type { Project, Roots } from './project.ts';
import { findSkills } from './skills.ts';
import { allToolFiles, type ToolFiles } from './tools.ts';
import { userConfigPath } from './user-config.ts';

const MANIFEST =
  /^(?:package\.json|deno\.jsonc?|pyproject\.toml|setup\.(?:py|cfg)|requirements\.txt|Pipfile|Cargo\.toml|go\.(?:mod|work)|pom\.xml|(?:build|settings)\.gradle(?:\.kts)?|Gemfile|composer\.json|mix\.exs|pubspec\.yaml|Package\.swift|CMakeLists\.txt|.+\.(?:slnx?|csproj|fsproj))$/;
/** Folders that often have a manifest without being the app. */
const NOT_AN_APP = ['docs', 'vendor', 'dist', 'build', 'target', 'venv'];

export interface OpenOptions {
  cwd: string;
  /** Whether to search for `docs/phases/`. Otherwise the project root is the repository. */
  phases: boolean;
  /** For finding a project whose config cannot be read. */
  withoutConfig?: boolean;
  /** Asks which folder is the app. The names are relative to the project root; null declines. */
  chooseAppRoot?: (candidates: string[]) => Promise<string | null>;
}

const RULES_DEPTH = 3;

/** Finds the project around a folder and reads its config. It runs no process and writes nothing. */
export async function readProject(options: OpenOptions, agents: ToolFiles[]): Promise<Project> {
  const cwd = realOrSame(resolve(options.cwd));
  if (!isFolder(cwd)) throw new UserError('usage', { message: `There is no folder ${cwd}.` });
  const repo = findRepoRoot(cwd);
  const workspaceRoot = (options.phases ? findWorkspace(cwd, repo) : undefined) ?? repo ?? cwd;
  const layers = options.withoutConfig ? [] : await loadLayers(workspaceRoot);
  const config = mergeLayers(layers);
  const configValues = valuesInForce(layers);
  const appRoot = config.app_root
    ? configuredAppRoot(workspaceRoot, config.app_root, configValues.find(({ key }) => key === 'app_root')?.file)
    : await findAppRoot(workspaceRoot, options.chooseAppRoot);
  const roots = { workspaceRoot, appRoot, repoRoot: findRepoRoot(appRoot) };
  const tools = allToolFiles(agents);
  return {
    ...roots,
    config,
    userKeys: configValues.filter(({ file }) => file === userConfigPath()).map(({ key }) => key),
    conventionFiles: findConventionFiles(roots, tools),
    skills: findSkills(roots, tools.skills),
  };
}

function findWorkspace(cwd: string, repo: string | null): string | undefined {
  const hasPhases = (folder: string): boolean => isFolder(join(folder, 'docs', 'phases'));
  const above = ancestors(cwd);
  const found = (repo ? above.slice(0, above.indexOf(repo) + 2) : projectAncestors(cwd)).find(hasPhases);
  if (found) return found;

  const children = childFolders(cwd).filter((name) => hasPhases(join(cwd, name)));
  const [first] = children;
  if (first === undefined) return undefined;
  if (children.length === 1) return realOrSame(join(cwd, first));
  throw new UserError('usage', {
    message: `Several folders here have docs/phases: ${children.join(', ')}.`,
    hint: `Run it inside one of them, or add -C ${shellQuote(first)}.`,
  });
}

function configuredAppRoot(workspaceRoot: string, setting: string, file?: string): string {
  const folder = resolve(workspaceRoot, setting);
  if (isFolder(folder)) return realOrSame(folder);
  throw new UserError('config', {
    file,
    message: `app_root is "${setting}", but there is no folder ${folder}.`,
    hint: `Create it, or give a path relative to ${CONFIG_FILE}.`,
  });
}

async function findAppRoot(workspaceRoot: string, choose: OpenOptions['chooseAppRoot']): Promise<string> {
  const candidates = appCandidates(workspaceRoot);
  const chosen = candidates.length > 1 ? await choose?.(candidates) : (candidates[0] ?? '.');
  if (chosen) return realOrSame(resolve(workspaceRoot, chosen));
  throw new UserError('config', {
    message: `Several folders could be the app: ${candidates.join(', ')}.`,
    hint: `Add "app_root: ${candidates[0]}" to ${join(workspaceRoot, CONFIG_FILE)}, or "app_root: ." for all of them.`,
  });
}

function appCandidates(workspaceRoot: string): string[] {
  const hasManifest = (folder: string): boolean => namesIn(folder).some((name) => MANIFEST.test(name));
  if (hasManifest(workspaceRoot)) return [];
  const children = childFolders(workspaceRoot).filter((name) => !NOT_AN_APP.includes(name));
  const apps = children.filter((name) => hasManifest(join(workspaceRoot, name)));
  if (apps.length > 0 || findRepoRoot(workspaceRoot)) return apps;
  // Plans kept beside a repository are for that repository, even before it has a manifest.
  return children.filter((name) => existsSync(join(workspaceRoot, name, '.git')));
}

function childFolders(folder: string): string[] {
  return namesIn(folder).filter(
    (name) => !name.startsWith('.') && name !== 'node_modules' && isFolder(join(folder, name)),
  );
}

/** The files that say how work is done in this project, nearest to the app root first. */
function findConventionFiles(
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
