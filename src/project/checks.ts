import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readText } from '../system/encoding.ts';
import { relativePath } from '../system/files.ts';
import { findProgram } from '../system/programs.ts';
import { labelledCommand } from './checks-labelled.ts';
import { nodeChecks } from './checks-node.ts';
import { CONFIG_FILE } from './config.ts';
import { namesIn } from './folders.ts';
import type { Project, ProjectCheck } from './project.ts';

const PYTEST_FILES = ['pytest.ini', 'pytest.toml', 'conftest.py'];
const PYTHON_SETTINGS = [
  'pyproject.toml',
  'setup.cfg',
  'tox.ini',
  'requirements.txt',
  'requirements-dev.txt',
  'Pipfile',
];
const PYTHON_TEST = /^(?:test_.*|.*_test|conftest)\.py$/;
const PYTHON_RUNNERS = [
  ['uv.lock', 'uv run pytest'],
  ['poetry.lock', 'poetry run pytest'],
  ['.venv/bin/python', '.venv/bin/python -m pytest'],
  ['venv/bin/python', 'venv/bin/python -m pytest'],
] as const;

/** The project's check commands, in order, from the first source that has any. `flag` is the value of `--check`. */
export function projectChecks(project: Project, flag?: string): ProjectCheck[] {
  if (flag?.trim()) return [{ command: flag, why: '--check' }];
  if (project.config.check) return [{ command: project.config.check, why: `"check" in ${CONFIG_FILE}` }];
  for (const file of project.conventionFiles) {
    const found = labelledCommand(readText(file));
    if (!found) continue;
    const why = `labelled "${found.label}" in ${relativePath(project.workspaceRoot, file)}:${found.line}`;
    return [{ command: fromAppRoot(found.command, project), why }];
  }
  const detected = [...nodeChecks(project), ...stackChecks(project.appRoot)];
  // A Makefile beside a manifest usually wraps the same commands.
  return detected.length > 0 ? detected : makeChecks(project.appRoot);
}

/** A workspace's notes say `cd app && …`, but a check already runs there. */
function fromAppRoot(command: string, { workspaceRoot, appRoot }: Project): string {
  const [, folder, rest] = /^cd (?:\.\/)?(\S+?)\/? *&& *(.+)$/.exec(command) ?? [];
  return rest && folder === relativePath(workspaceRoot, appRoot) ? rest : command;
}

/** The test commands of the Python, Rust and Go projects in a folder. */
function stackChecks(appRoot: string): ProjectCheck[] {
  const names = namesIn(appRoot);
  const checks: ProjectCheck[] = [];
  const python = signOfPytest(appRoot, names);
  if (python) checks.push({ command: pytestCommand(appRoot), why: python });
  if (names.includes('Cargo.toml')) checks.push({ command: 'cargo test', why: 'Cargo.toml' });
  if (names.includes('go.mod')) checks.push({ command: 'go test ./...', why: 'go.mod' });
  return checks;
}

/** A Makefile's `check` and `test` targets. If one runs the other, only that one. */
function makeChecks(appRoot: string): ProjectCheck[] {
  const names = namesIn(appRoot);
  const file = ['GNUmakefile', 'makefile', 'Makefile'].find((name) => names.includes(name));
  if (!file) return [];
  const needs = new Map<string, string[]>();
  for (const [, targets = '', rest = ''] of readText(join(appRoot, file)).matchAll(
    /^(\w[^:=#\n]*)::?(?![:=])([^#;\n]*)/gm,
  )) {
    if (rest.includes('=')) continue;
    for (const target of targets.trim().split(/\s+/)) needs.set(target, rest.trim().split(/\s+/));
  }
  const wanted = ['check', 'test'].filter((target) => needs.has(target));
  const covering = wanted.find((target) => wanted.some((other) => needs.get(target)?.includes(other)));
  return (covering ? [covering] : wanted).map((target) => ({
    command: `make ${target}`,
    why: `${file} target "${target}"`,
  }));
}

function signOfPytest(appRoot: string, names: string[]): string | undefined {
  const mentionsPytest = (name: string): boolean =>
    names.includes(name) && /\bpytest\b/.test(readText(join(appRoot, name)));
  const testsIn = (folder: string): string[] =>
    namesIn(join(appRoot, folder)).flatMap((name) => (PYTHON_TEST.test(name) ? folder + name : []));
  const nested = (folder: string): string[] => namesIn(join(appRoot, folder)).map((name) => `${folder}${name}/`);
  const isPython = names.some((name) => PYTHON_SETTINGS.includes(name) || name === 'setup.py');
  return (
    PYTEST_FILES.find((name) => names.includes(name)) ??
    PYTHON_SETTINGS.find(mentionsPytest) ??
    ['', 'tests/', 'test/', ...(isPython ? nested('tests/') : [])].flatMap(testsIn)[0]
  );
}

/** `python3 -m` puts the project on the import path, but a pytest from pipx or Homebrew has a Python of its own. */
function pytestCommand(appRoot: string): string {
  const runner = PYTHON_RUNNERS.find(([file]) => existsSync(join(appRoot, file)));
  if (runner) return runner[1];
  const pytest = findProgram('pytest');
  return pytest && dirname(pytest) !== dirname(findProgram('python3') ?? '') ? 'pytest' : 'python3 -m pytest';
}
