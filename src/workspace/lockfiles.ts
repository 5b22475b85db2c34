import { dirname, join, posix } from 'node:path';
import type { InstallFailure } from '../model/dependencies.ts';
import type { InstallContext } from './install.ts';
import { runInstalls } from './install.ts';

/** The command that brings each lockfile in line with its manifests, keeping the versions that it already pins. */
const REGENERATE = new Map([
  ['package-lock.json', 'npm install --package-lock-only --ignore-scripts'],
  ['npm-shrinkwrap.json', 'npm install --package-lock-only --ignore-scripts'],
  ['pnpm-lock.yaml', 'pnpm install --lockfile-only --no-frozen-lockfile --ignore-scripts'],
  ['yarn.lock', 'YARN_ENABLE_IMMUTABLE_INSTALLS=false yarn install'],
  ['bun.lock', 'bun install --lockfile-only'],
  ['uv.lock', 'uv lock'],
  ['poetry.lock', 'poetry lock'],
  ['pdm.lock', 'pdm lock --update-reuse'],
  ['Cargo.lock', 'cargo update --workspace'],
  ['go.sum', 'go mod tidy'],
  ['Gemfile.lock', 'bundle lock'],
]);

export function canRegenerate(path: string): boolean {
  return REGENERATE.has(posix.basename(path));
}

/** Has the package manager write these lockfiles of the tree at `root` again. They must hold no conflict markers. */
export function regenerateLockfiles(
  root: string,
  paths: string[],
  context: InstallContext,
): Promise<InstallFailure | null> {
  const commands = paths.map((path) => ({
    command: REGENERATE.get(posix.basename(path)) as string,
    cwd: join(root, dirname(path)),
  }));
  return runInstalls(commands, context);
}
