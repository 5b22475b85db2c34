import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Install } from '../model/dependencies.ts';
import { isManifest } from '../plans/modules.ts';
import { ancestors } from '../project/folders.ts';
import type { Project } from '../project/project.ts';
import { isInside } from '../system/files.ts';
import { distinct } from '../system/text.ts';

/** A package manager, the file that shows it is in use, and its command for a checkout that already has dependencies. */
type Manager = [lockfile: string, install: string, reinstall?: string];

interface Ecosystem {
  manifests: RegExp;
  /** Where it installs to, beside the lockfile. */
  folder: string;
  /** The first whose lockfile is found decides. */
  managers: Manager[];
}

// Unlike `npm ci`, this does not begin by deleting node_modules, so a failure leaves what was installed.
const NPM_REINSTALL = 'npm install --no-save';

const ECOSYSTEMS: Ecosystem[] = [
  {
    manifests: /^(package\.json|pnpm-workspace\.yaml)$/,
    folder: 'node_modules',
    managers: [
      ['pnpm-lock.yaml', 'pnpm install --frozen-lockfile'],
      ['bun.lock', 'bun install --frozen-lockfile'],
      ['bun.lockb', 'bun install --frozen-lockfile'],
      ['.yarnrc.yml', 'yarn install --immutable'],
      ['yarn.lock', 'yarn install --frozen-lockfile'],
      ['package-lock.json', 'npm ci', NPM_REINSTALL],
      ['npm-shrinkwrap.json', 'npm ci', NPM_REINSTALL],
    ],
  },
  {
    manifests: /^(pyproject\.toml|setup\.(py|cfg)|Pipfile|.*\.(txt|in))$/,
    folder: '.venv',
    managers: [
      ['uv.lock', 'uv sync --frozen'],
      ['poetry.lock', 'poetry install'],
      ['pdm.lock', 'pdm sync'],
      ['Pipfile.lock', 'pipenv sync --dev'],
      [
        'requirements.txt',
        'python3 -m venv .venv && .venv/bin/pip install -r requirements.txt',
        '.venv/bin/pip install -r requirements.txt',
      ],
    ],
  },
  { manifests: /^Gemfile$|\.gemspec$/, folder: 'vendor/bundle', managers: [['Gemfile.lock', 'bundle install']] },
  {
    manifests: /^composer\.json$/,
    folder: 'vendor',
    managers: [['composer.lock', 'composer install --no-interaction']],
  },
  { manifests: /^mix\.exs$/, folder: 'deps', managers: [['mix.lock', 'mix deps.get']] },
];

/** For a new worktree: the configured command, else what the lockfiles nearest to the app root ask for. */
export function installsFor({ appRoot, repoRoot, config }: Project): Install[] {
  const command = config.worktree?.install ?? config.install;
  if (command) return [{ command, cwd: appRoot }];
  return ECOSYSTEMS.flatMap((ecosystem) => {
    const found = nearestManager(ecosystem, repoRoot ?? appRoot, appRoot);
    return found ? { command: found.manager[1], cwd: found.cwd } : [];
  });
}

export interface Checkout {
  root: string;
  appRoot: string;
  config: Project['config'];
  /** `worktree.install` may set up more than dependencies, so it never runs in the main checkout. */
  isWorktree: boolean;
}

/** What makes a checkout's installed dependencies match again, after these paths have changed. */
export function reinstallsFor(checkout: Checkout, changed: string[]): Install[] {
  const { root, appRoot, config, isWorktree } = checkout;
  const manifests = changed.filter(isManifest).map((path) => join(root, path));
  const command = config.install ?? (isWorktree ? config.worktree?.install : undefined);
  if (command) return manifests.length > 0 ? [{ command, cwd: appRoot }] : [];
  return distinct(manifests.flatMap((manifest) => reinstallFor(checkout, manifest) ?? []));
}

function reinstallFor({ root, appRoot }: Checkout, manifest: string): Install | null {
  const name = basename(manifest);
  const ecosystem = ECOSYSTEMS.find(
    ({ manifests, managers }) => manifests.test(name) || managers.some(([lockfile]) => lockfile === name),
  );
  if (!ecosystem) return null;
  const found = nearestManager(ecosystem, root, dirname(manifest));
  const cwd = found?.cwd ?? dirname(manifest);
  const isInstalled = existsSync(join(cwd, ecosystem.folder));
  if (!found)
    return name === 'package.json' && isInstalled && existsSync(manifest) ? { command: NPM_REINSTALL, cwd } : null;
  // A lockfile away from the app, with nothing installed beside it, belongs to an example or a fixture.
  if (!isInstalled && !isInside(cwd, appRoot)) return null;
  const [lockfile, install, reinstall = install] = found.manager;
  // With no .venv, pip might install into the system's Python.
  if (lockfile === 'requirements.txt' && !isInstalled)
    return { command: 'pip install -r requirements.txt', cwd, manual: true };
  return { command: reinstall, cwd };
}

function nearestManager({ managers }: Ecosystem, root: string, from: string): { manager: Manager; cwd: string } | null {
  for (const cwd of ancestors(from).filter((folder) => isInside(root, folder))) {
    const manager = managers.find(([lockfile]) => existsSync(join(cwd, lockfile)));
    if (manager) return { manager, cwd };
  }
  return null;
}
