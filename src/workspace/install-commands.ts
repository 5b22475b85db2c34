import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Install } from '../model/dependencies.ts';
import { isManifest } from '../plans/modules.ts';
import { ancestors } from '../project/folders.ts';
import type { Project } from '../project/project.ts';
import { isInside } from '../system/files.ts';
import { distinct } from '../system/text.ts';

interface Manager {
  lockfile: string;
  /** The file that shows it is in use, if that is not the lockfile. */
  marker?: string;
  install: string;
  /** For a checkout that already has dependencies. */
  reinstall?: string;
  /** Brings the lockfile in line with its manifests, and keeps the versions that it already pins. */
  regenerate?: string;
}

interface Ecosystem {
  manifests: RegExp;
  /** Where it installs to, beside the lockfile. */
  folder: string;
  /** The first whose lockfile is found decides. */
  managers: Manager[];
}

// Unlike `npm ci`, this does not begin by deleting node_modules, so a failure leaves what was installed.
const NPM_REINSTALL = 'npm install --no-save';

const NPM = {
  install: 'npm ci',
  reinstall: NPM_REINSTALL,
  regenerate: 'npm install --package-lock-only --ignore-scripts --no-audit --no-fund',
};
const BUN = { install: 'bun install --frozen-lockfile', regenerate: 'bun install --lockfile-only --ignore-scripts' };

const ECOSYSTEMS: Ecosystem[] = [
  {
    manifests: /^(package\.json|pnpm-workspace\.yaml)$/,
    folder: 'node_modules',
    managers: [
      {
        lockfile: 'pnpm-lock.yaml',
        install: 'pnpm install --frozen-lockfile',
        regenerate: 'pnpm install --lockfile-only --no-frozen-lockfile --ignore-scripts',
      },
      { lockfile: 'bun.lock', ...BUN },
      { lockfile: 'bun.lockb', ...BUN },
      {
        lockfile: 'yarn.lock',
        marker: '.yarnrc.yml',
        install: 'yarn install --immutable',
        regenerate: 'YARN_ENABLE_IMMUTABLE_INSTALLS=false yarn install --mode=update-lockfile',
      },
      { lockfile: 'yarn.lock', install: 'yarn install --frozen-lockfile', regenerate: 'yarn install --ignore-scripts' },
      { lockfile: 'package-lock.json', ...NPM },
      { lockfile: 'npm-shrinkwrap.json', ...NPM },
    ],
  },
  {
    manifests: /^(pyproject\.toml|setup\.(py|cfg)|Pipfile|.*\.(txt|in))$/,
    folder: '.venv',
    managers: [
      { lockfile: 'uv.lock', install: 'uv sync --frozen', regenerate: 'uv lock' },
      {
        lockfile: 'poetry.lock',
        install: 'poetry install',
        // Poetry 1 upgrades everything without --no-update, and Poetry 2 refuses that flag.
        regenerate: 'poetry lock $(poetry lock --help | grep -o -m1 -e --no-update)',
      },
      { lockfile: 'pdm.lock', install: 'pdm sync', regenerate: 'pdm lock --update-reuse' },
      { lockfile: 'Pipfile.lock', install: 'pipenv sync --dev' },
      {
        lockfile: 'requirements.txt',
        install: 'python3 -m venv .venv && .venv/bin/pip install -r requirements.txt',
        reinstall: '.venv/bin/pip install -r requirements.txt',
      },
    ],
  },
  {
    manifests: /^Gemfile$|\.gemspec$/,
    folder: 'vendor/bundle',
    managers: [{ lockfile: 'Gemfile.lock', install: 'bundle install', regenerate: 'bundle lock' }],
  },
  {
    manifests: /^composer\.json$/,
    folder: 'vendor',
    managers: [{ lockfile: 'composer.lock', install: 'composer install --no-interaction' }],
  },
  {
    manifests: /^mix\.exs$/,
    folder: 'deps',
    managers: [{ lockfile: 'mix.lock', install: 'mix deps.get', regenerate: 'mix deps.get' }],
  },
];

const LOCKFILES: Pick<Manager, 'lockfile' | 'marker' | 'regenerate'>[] = [
  ...ECOSYSTEMS.flatMap(({ managers }) => managers),
  // Their builds fetch what they need, so there is nothing to install.
  { lockfile: 'Cargo.lock', regenerate: 'cargo update --workspace' },
  { lockfile: 'go.sum', regenerate: 'go mod tidy' },
];

export function canRegenerate(path: string): boolean {
  return LOCKFILES.some(({ lockfile, regenerate }) => regenerate && lockfile === basename(path));
}

/** The commands that write these lockfiles of the tree at `root` again. They must hold no conflict markers. */
export function regenerationsFor(root: string, lockfiles: string[]): Install[] {
  return lockfiles.flatMap((path) => {
    const cwd = join(root, dirname(path));
    const command = LOCKFILES.find(
      ({ lockfile, marker }) => lockfile === basename(path) && (!marker || existsSync(join(cwd, marker))),
    )?.regenerate;
    return command ? { command, cwd } : [];
  });
}

/** For a new worktree: the configured command, else what the lockfiles nearest to the app root ask for. */
export function installsFor({ appRoot, repoRoot, config }: Project): Install[] {
  const command = config.worktree?.install ?? config.install;
  if (command) return [{ command, cwd: appRoot }];
  return ECOSYSTEMS.flatMap((ecosystem) => {
    const found = nearestManager(ecosystem, repoRoot ?? appRoot, appRoot);
    return found ? { command: found.manager.install, cwd: found.cwd } : [];
  });
}

/**
 * For a copy of the checkout at `original`: what `installsFor` gives, and an install for every other place where the
 * checkout has dependencies, with or without a lockfile. `manifests` are the copy's, from its root.
 */
export function installsForCopy(project: Project, original: string, manifests: string[]): Install[] {
  const { config, repoRoot, appRoot } = project;
  const root = repoRoot ?? appRoot;
  const installs = installsFor(project);
  if (config.worktree?.install ?? config.install) return installs;
  const outermostFirst = manifests.toSorted((a, b) => a.split('/').length - b.split('/').length);
  for (const ecosystem of ECOSYSTEMS) {
    const unlocked: string[] = [];
    for (const manifest of outermostFirst.filter((path) => ecosystem.manifests.test(basename(path)))) {
      const [cwd, installed] = [join(root, dirname(manifest)), join(original, dirname(manifest), ecosystem.folder)];
      if (!existsSync(installed) || !existsSync(join(root, manifest))) continue;
      const found = nearestManager(ecosystem, root, cwd);
      if (found) installs.push({ command: found.manager.install, cwd: found.cwd });
      const command = !found && unlockedInstall(basename(manifest), installed);
      if (!command || unlocked.some((folder) => isInside(folder, cwd))) continue;
      installs.push({ command, cwd });
      unlocked.push(cwd);
    }
  }
  return distinct(installs);
}

/** For a manifest with no lockfile. What the checkout has in the folder `installed` shows which manager is in use. */
function unlockedInstall(manifest: string, installed: string): string | null {
  if (manifest === 'package.json')
    return existsSync(join(installed, '.pnpm')) ? 'pnpm install --no-lockfile' : 'npm install --no-package-lock';
  return /^(pyproject\.toml|setup\.py)$/.test(manifest) ? 'python3 -m venv .venv && .venv/bin/pip install -e .' : null;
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
    ({ manifests, managers }) =>
      manifests.test(name) || managers.some(({ lockfile, marker }) => [lockfile, marker].includes(name)),
  );
  if (!ecosystem) return null;
  const found = nearestManager(ecosystem, root, dirname(manifest));
  const cwd = found?.cwd ?? dirname(manifest);
  const isInstalled = existsSync(join(cwd, ecosystem.folder));
  if (!found)
    return name === 'package.json' && isInstalled && existsSync(manifest) ? { command: NPM_REINSTALL, cwd } : null;
  // A lockfile away from the app, with nothing installed beside it, belongs to an example or a fixture.
  if (!isInstalled && !isInside(cwd, appRoot)) return null;
  const { lockfile, install, reinstall = install } = found.manager;
  // With no .venv, pip might install into the system's Python.
  if (lockfile === 'requirements.txt' && !isInstalled)
    return { command: 'pip install -r requirements.txt', cwd, manual: true };
  return { command: reinstall, cwd };
}

function nearestManager({ managers }: Ecosystem, root: string, from: string): { manager: Manager; cwd: string } | null {
  for (const cwd of ancestors(from).filter((folder) => isInside(root, folder))) {
    const manager = managers.find(({ lockfile, marker = lockfile }) => existsSync(join(cwd, marker)));
    if (manager) return { manager, cwd };
  }
  return null;
}
