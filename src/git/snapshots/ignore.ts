import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { DRAFT_SUFFIX, readIfExists } from '../../system/files.ts';
import type { Repo } from '../repo.ts';
import { listFiles, readTexts } from './objects.ts';

/** Left out wherever they are, even with no .gitignore. */
export const DEPENDENCY_FOLDERS = [
  'node_modules',
  'bower_components',
  '.pnpm-store',
  '.next',
  '.nuxt',
  '.svelte-kit',
  '.turbo',
  '.parcel-cache',
  '.nyc_output',
  '.venv',
  '__pycache__',
  '.pytest_cache',
  '.mypy_cache',
  '.ruff_cache',
  '.tox',
  '.gradle',
  '.dart_tool',
  '.terraform',
];

/** Logs, caches, databases and other files that projects commonly ignore and that hold no source. */
export const CLUTTER =
  /\.(log|tmp|pid|pyc|class|o|tsbuildinfo|sqlite3?|db|db-(journal|wal|shm)|lcov)$|(^|\/)(\.env(\.[\w.]+)?|\.DS_Store|\.coverage|\.eslintcache|next-env\.d\.ts)$|(^|\/)(\.[\w-]*cache|\.idea|\.husky\/_|\.hypothesis|\.vercel|\.wrangler|test-results|playwright-report|htmlcov|[\w.-]+\.egg-info)\//;

const JS = ['package.json'];
const PYTHON = ['pyproject.toml', 'setup.py'];

/** Folder names that can mean source or build output, each with the files that mark it as build output. */
const BUILD_FOLDERS = new Map([
  ['target', ['Cargo.toml', 'pom.xml', 'build.sbt', 'target/CACHEDIR.TAG']],
  ['dist', [...JS, ...PYTHON]],
  ['build', [...JS, ...PYTHON, 'build.gradle', 'build.gradle.kts', 'build/CMakeCache.txt']],
  ['coverage', [...JS, 'Gemfile']],
  ['venv', ['venv/pyvenv.cfg']],
  ['env', ['env/pyvenv.cfg']],
  ['vendor', ['vendor/autoload.php', 'vendor/bundle']],
  ['obj', ['obj/project.assets.json']],
  ['bin', ['obj/project.assets.json']],
]);

/**
 * Every ignore rule now in force, as one exclude file. Snapshots go by this copy,
 * so that no later edit to an ignore file hides or exposes anything.
 */
export async function freezeRules(repo: Repo, ignoreFiles: string[], rulesFrom?: string): Promise<string> {
  const onDisk = new Map(ignoreFiles.map((file) => [file, rulesIn(join(repo.root, file))]));
  const files = [...(rulesFrom ? await earlierRules(repo, rulesFrom, onDisk) : onDisk)];
  return [
    ...DEPENDENCY_FOLDERS.map((name) => `${name}/`),
    ...repo.excludeFiles.flatMap((file) => rulesIn(file)),
    ...files
      .sort(([a], [b]) => a.split('/').length - b.split('/').length)
      .flatMap(([file, rules]) => rules.map((rule) => anchor(rule, posix.dirname(file)))),
    `*${DRAFT_SUFFIX}`,
    '**/docs/phases/.runs/',
  ].join('\n');
}

/** Whether a new `.gitignore` could go unseen under these frozen rules. A tool's dot-folder that ignores itself does not count. */
export function mayHideIgnoreFiles(rules: string): boolean {
  return rules.split('\n').some((rule) => {
    if (rule.startsWith('!') || /(^|\/)\.[\w-]+\/./.test(rule)) return false;
    const name = rule.trimEnd().split('/').at(-1) as string;
    const pattern = name
      .replace(/\[.*\]|\\/g, '*')
      .replace(/[^\w*?]/g, '\\$&')
      .replace(/\*+/g, '.*')
      .replaceAll('?', '.');
    return new RegExp(`^${pattern}$`, 'i').test('.gitignore');
  });
}

/** The frozen rules, plus one rule for each of these exact paths. */
export function alsoIgnoring(rules: string, paths: string[]): string {
  return [rules, ...paths.map((path) => `/${literal(path).replace(/ $/, '\\ ')}`)].join('\n');
}

/** A rule of the ignore file in `folder`, rewritten to mean the same from the repository root. */
export function anchor(rule: string, folder: string): string {
  if (folder === '.') return rule;
  const negated = rule.startsWith('!') ? '!' : '';
  const pattern = rule.slice(negated.length);
  const rooted = pattern.trimEnd().slice(0, -1).includes('/');
  return `${negated}/${literal(folder)}/${rooted ? pattern.replace(/^\//, '') : `**/${pattern}`}`;
}

export function hasBuildName(path: string): boolean {
  return path.split('/').some((name) => BUILD_FOLDERS.has(name));
}

/** The folders among these paths that look like a build's output. */
export function buildFolders(root: string, paths: string[]): string[] {
  const seen = new Map<string, boolean>();
  for (const path of paths) {
    const parts = path.split('/').slice(0, -1);
    parts.forEach((name, depth) => {
      const markers = BUILD_FOLDERS.get(name);
      const folder = markers && parts.slice(0, depth + 1).join('/');
      if (!folder || seen.has(folder)) return;
      seen.set(
        folder,
        markers.some((marker) => existsSync(join(root, folder, '..', marker))),
      );
    });
  }
  return [...seen].filter(([, isOutput]) => isOutput).map(([folder]) => folder);
}

/** A tool's folder that ignores itself is in no tree, so its rule is taken from the disk. */
async function earlierRules(repo: Repo, tree: string, onDisk: Map<string, string[]>): Promise<Map<string, string[]>> {
  const files = (await listFiles(repo, tree)).filter((path) => posix.basename(path) === '.gitignore');
  const texts = await readTexts(
    repo,
    files.map((file) => `${tree}:${file}`),
  );
  const selfIgnoring = [...onDisk].filter(([file, rules]) => /(^|\/)\.[^/]+\//.test(file) && rules.includes('*'));
  return new Map([...selfIgnoring, ...files.map((file, at): [string, string[]] => [file, rulesOf(texts[at] ?? '')])]);
}

function literal(path: string): string {
  return path.replace(/[\\*?[\]]/g, '\\$&').replaceAll('\n', '?');
}

function rulesIn(file: string): string[] {
  return rulesOf(readIfExists(file)?.toString() ?? '');
}

function rulesOf(text: string): string[] {
  return text
    .replace(/^\ufeff/, '')
    .split(/\r?\n/)
    .filter((line) => line.trim() !== '' && !line.startsWith('#'));
}
