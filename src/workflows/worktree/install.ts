import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Excerpt } from '../../gates/checks/excerpt.ts';
import { ancestors } from '../../project/folders.ts';
import type { Project } from '../../project/project.ts';
import { UserError } from '../../system/errors.ts';
import { isInside } from '../../system/files.ts';
import { runProcess } from '../../system/process/run.ts';

export interface Install {
  command: string;
  cwd: string;
}

const TIMEOUT_MS = 30 * 60_000;

/** For each ecosystem, the first of its files that is found decides. */
const ECOSYSTEMS: [file: string, command: string][][] = [
  [
    ['pnpm-lock.yaml', 'pnpm install --frozen-lockfile'],
    ['bun.lock', 'bun install --frozen-lockfile'],
    ['bun.lockb', 'bun install --frozen-lockfile'],
    ['.yarnrc.yml', 'yarn install --immutable'],
    ['yarn.lock', 'yarn install --frozen-lockfile'],
    ['package-lock.json', 'npm ci'],
    ['npm-shrinkwrap.json', 'npm ci'],
  ],
  [
    ['uv.lock', 'uv sync --frozen'],
    ['poetry.lock', 'poetry install'],
    ['pdm.lock', 'pdm sync'],
    ['Pipfile.lock', 'pipenv sync --dev'],
    ['requirements.txt', 'python3 -m venv .venv && .venv/bin/pip install -r requirements.txt'],
  ],
  [['Gemfile.lock', 'bundle install']],
  [['composer.lock', 'composer install --no-interaction']],
  [['mix.lock', 'mix deps.get']],
];

/** `worktree.install`; else what the lockfiles nearest to the app root ask for. */
export function installsFor({ appRoot, repoRoot, config }: Project): Install[] {
  if (config.worktree?.install) return [{ command: config.worktree.install, cwd: appRoot }];
  const folders = ancestors(appRoot).filter((folder) => isInside(repoRoot ?? appRoot, folder));
  return ECOSYSTEMS.flatMap((files) =>
    folders
      .flatMap((cwd) => files.filter(([file]) => existsSync(join(cwd, file))).map(([, command]) => ({ command, cwd })))
      .slice(0, 1),
  );
}

export async function runInstall({ command, cwd }: Install, log: string, signal: AbortSignal): Promise<void> {
  const excerpt = new Excerpt();
  const add = (line: string): void => excerpt.add(line);
  const result = await runProcess({
    command,
    cwd,
    env: { CI: 'true' },
    stdoutFile: log,
    stderrFile: log,
    onLine: add,
    onStderrLine: add,
    timeoutMs: TIMEOUT_MS,
    signal,
  });
  signal.throwIfAborted();
  if (result.end === 'exit' && result.exitCode === 0) return;
  if (result.end === 'not-started') add(result.stderr);
  const how = result.end === 'timeout' ? 'timed out' : `exit code ${result.exitCode}`;
  throw new UserError('install', {
    message: `The install failed (${how}): ${command}\n${excerpt.ofFailure()}`,
    hint: `Its output is in ${log}\nMend that or set worktree.install, then run the same command again.`,
  });
}
