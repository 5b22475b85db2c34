import { join } from 'node:path';
import { fill } from '../../agents/prompts/template.ts';
import { BUILT_IN_AGENTS, isInstalled } from '../../agents/registry.ts';
import { recentSubjects } from '../../git/history/log.ts';
import { findPlans } from '../../plans/formats.ts';
import { projectChecks } from '../../project/checks.ts';
import { rewritingSteps } from '../../project/checks-node.ts';
import { CONFIG_FILE } from '../../project/config.ts';
import { namesIn } from '../../project/folders.ts';
import type { Project, ProjectCheck } from '../../project/project.ts';
import { readIfExists, relativePath } from '../../system/files.ts';
import { oneLine } from '../../system/text.ts';
import { canIsolate } from '../../workspace/pool/requirements.ts';
import { type CreatedFile, createFile, shipped } from './files.ts';

const STACKS: Record<string, RegExp> = {
  Node: /^package\.json$/,
  Deno: /^deno\.jsonc?$/,
  Python: /^(?:pyproject\.toml|setup\.(?:py|cfg)|requirements\.txt|Pipfile)$/,
  Rust: /^Cargo\.toml$/,
  Go: /^go\.(?:mod|work)$/,
  JVM: /^(?:pom\.xml|(?:build|settings)\.gradle(?:\.kts)?)$/,
  Ruby: /^Gemfile$/,
  PHP: /^composer\.json$/,
  Elixir: /^mix\.exs$/,
  Dart: /^pubspec\.yaml$/,
  Swift: /^Package\.swift$/,
  CMake: /^CMakeLists\.txt$/,
  '.NET': /\.(?:slnx?|csproj|fsproj)$/,
};

export interface Setup {
  root: string;
  /** Relative to `root`. */
  appRoot: string;
  /** The user picked the app root, and the config that was kept does not say so. */
  appRootUnsaved: boolean;
  git: boolean;
  stacks: string[];
  checks: ProjectCheck[];
  /** A sentence for each step of the checks that rewrites files. */
  rewriting: string[];
  /** Those on PATH. */
  agents: string[];
  /** The one that a run would use. */
  agent: string | null;
  /** Those that were there before. */
  plans: string[];
  files: CreatedFile[];
}

const COMMITLINT_CONFIG = /^(?:\.commitlintrc(?:\.\w+)?|commitlint\.config\.\w+)$/;
const CONVENTIONAL = /^(?:feat|fix|docs|style|refactor|perf|test|build|ci|chore|revert)(?:\([^()]+\))?!?: \S/;
const SAMPLE = 30;

/** `chosen` is whether the user picked the app root among several, so that it is written into the config. */
export async function setUp(project: Project, chosen: boolean): Promise<Setup> {
  const { workspaceRoot: root } = project;
  const appRoot = relativePath(root, project.appRoot) || '.';
  const names = namesIn(project.appRoot);
  const stacks = Object.entries(STACKS).flatMap(([stack, manifest]) =>
    names.some((name) => manifest.test(name)) ? stack : [],
  );
  const checks = projectChecks(project);
  const agents = BUILT_IN_AGENTS.filter((name) => isInstalled(name, {}));
  const plans = findPlans(project);
  const [first = '', second = ''] = [...agents, ...BUILT_IN_AGENTS.filter((name) => !agents.includes(name))];
  // The file is the team's, so nothing of the user's own config goes into it.
  const shared = projectChecks({ ...project, config: {} });
  const text = fill(shipped('start', 'config.yaml'), {
    agent: first,
    reviewer: second,
    pinned: chosen,
    isolate: await canIsolate(project),
    git: project.repoRoot !== null,
    conventional: await usesConventionalCommits(project),
    appRoot: scalar(project.userKeys?.includes('app_root') ? '.' : appRoot),
    check: scalar(oneLine(shared.map(({ command }) => command).join(' && '), Infinity) || 'make test'),
  });
  const config = createFile(join(root, CONFIG_FILE), text);
  const template = join(root, 'docs', 'phases', 'Phase-1-First-Steps.md');
  const files = [config, ...(plans.length === 0 ? [createFile(template, shipped('start', 'phase.md'))] : [])];
  const agent = project.config.agent ?? agents[0] ?? null;
  const appRootUnsaved = chosen && config.outcome === 'kept';
  const rewriting = rewritingSteps(
    project,
    checks.map(({ command }) => command),
  );
  const git = project.repoRoot !== null;
  return { root, appRoot, appRootUnsaved, git, stacks, checks, rewriting, agents, agent, plans, files };
}

/** Quoted unless YAML is sure to read it as this text. */
function scalar(text: string): string {
  const isPlain = /^(?:\.|[a-z][\w ./&=-]*\w)$/i.test(text) && !/^(?:true|false|null)$/i.test(text);
  return isPlain ? text : JSON.stringify(text);
}

/** Whether commitlint is set up, or most of the recent commits follow Conventional Commits. */
async function usesConventionalCommits({ repoRoot, appRoot }: Project): Promise<boolean> {
  if (!repoRoot) return false;
  if ([repoRoot, appRoot].some(hasCommitlint)) return true;
  const subjects = await recentSubjects(repoRoot, SAMPLE);
  return subjects.filter((subject) => CONVENTIONAL.test(subject)).length > subjects.length / 2;
}

function hasCommitlint(folder: string): boolean {
  const manifest = readIfExists(join(folder, 'package.json'))?.toString() ?? '';
  return namesIn(folder).some((name) => COMMITLINT_CONFIG.test(name)) || /"commitlint"\s*:\s*\{/.test(manifest);
}
