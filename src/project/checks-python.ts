import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parse } from 'smol-toml';
import { readText } from '../system/encoding.ts';
import { orElse } from '../system/errors.ts';
import { findProgram } from '../system/programs.ts';
import { shellQuote } from '../system/text.ts';
import { namesIn } from './folders.ts';
import type { ProjectCheck } from './project.ts';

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
  ['poetry.lock', 'poetry run pytest'],
  ['.venv/bin/python', '.venv/bin/python -m pytest'],
  ['venv/bin/python', 'venv/bin/python -m pytest'],
  ['Pipfile', 'pipenv run pytest'],
  ['pdm.lock', 'pdm run pytest'],
] as const;

/** The parts of pyproject.toml that list requirements. */
interface Pyproject {
  project?: { dependencies?: unknown; 'optional-dependencies'?: object };
  'dependency-groups'?: { dev?: unknown };
  tool?: { uv?: { 'dev-dependencies'?: unknown } };
}

/** The pytest command of the Python project in a folder, if it has one. */
export function pythonChecks(appRoot: string): ProjectCheck[] {
  const why = signOfPytest(appRoot, namesIn(appRoot));
  return why ? [{ command: pytestCommand(appRoot), why }] : [];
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
  if (existsSync(join(appRoot, 'uv.lock'))) return ['uv run', ...uvOptions(appRoot), 'pytest'].join(' ');
  const runner = PYTHON_RUNNERS.find(([file]) => existsSync(join(appRoot, file)));
  if (runner) return runner[1];
  const pytest = findProgram('pytest');
  return pytest && dirname(pytest) !== dirname(findProgram('python3') ?? '') ? 'pytest' : 'python3 -m pytest';
}

/** `uv run` installs no extra, and no group but `dev`, unless it is asked to. */
function uvOptions(appRoot: string): string[] {
  // uv itself reports a file that cannot be read.
  const pyproject = orElse(() => parse(readText(join(appRoot, 'pyproject.toml'))) as Pyproject, {});
  const { project, tool, 'dependency-groups': groups } = pyproject;
  if ([project?.dependencies, groups?.dev, tool?.uv?.['dev-dependencies']].some(requiresPytest)) return [];
  const choices = Object.entries({ '--group': groups, '--extra': project?.['optional-dependencies'] }).flatMap(
    ([option, lists]) =>
      Object.entries(lists ?? {}).flatMap(([name, list]) => (requiresPytest(list) ? { option, name } : [])),
  );
  const choice = choices.find(({ name }) => /^test/.test(name)) ?? choices[0];
  return choice ? [choice.option, shellQuote(choice.name)] : [];
}

/** A plugin such as pytest-cov brings pytest with it. */
function requiresPytest(requirements: unknown): boolean {
  return Array.isArray(requirements) && requirements.some((one) => typeof one === 'string' && /^pytest\b/i.test(one));
}
