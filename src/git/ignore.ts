import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { DRAFT_SUFFIX, readIfExists } from '../system/files.ts';
import type { Repo } from './repo.ts';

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

const JS = ['package.json'];
const PYTHON = ['pyproject.toml', 'setup.py'];

/** Names that source folders have too, and the files beside or in one that show it to be a tool's output. */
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
export function freezeRules(repo: Repo, ignoreFiles: string[]): string {
  const shallowFirst = ignoreFiles.toSorted((a, b) => a.split('/').length - b.split('/').length);
  return [
    `*${DRAFT_SUFFIX}`,
    ...DEPENDENCY_FOLDERS.map((name) => `${name}/`),
    ...repo.excludeFiles.flatMap((file) => rulesIn(file)),
    ...shallowFirst.flatMap((file) => rulesIn(join(repo.root, file)).map((rule) => anchor(rule, posix.dirname(file)))),
  ].join('\n');
}

/** A rule of the ignore file in `folder`, rewritten to mean the same from the repository root. */
export function anchor(rule: string, folder: string): string {
  if (folder === '.') return rule;
  const negated = rule.startsWith('!') ? '!' : '';
  const pattern = rule.slice(negated.length);
  const rooted = pattern.trimEnd().slice(0, -1).includes('/');
  const prefix = folder.replace(/[\\*?[\]]/g, '\\$&').replaceAll('\n', '?');
  return `${negated}/${prefix}/${rooted ? pattern.replace(/^\//, '') : `**/${pattern}`}`;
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

function rulesIn(file: string): string[] {
  const text = readIfExists(file)?.toString() ?? '';
  return text
    .replace(/^\ufeff/, '')
    .split(/\r?\n/)
    .filter((line) => line.trim() !== '' && !line.startsWith('#'));
}
