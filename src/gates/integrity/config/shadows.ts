import { basename } from 'node:path/posix';
import type { Flag, Surroundings } from '../flag.ts';
import { folderOf } from './scripts.ts';

/** A file's name and, if other tools share the file, the text that shows this tool's settings in it. */
type Source = [name: string, section?: RegExp];

interface Lookup {
  tool: string;
  level: Flag['level'];
  /** The tool reads only the first of these that a folder has. */
  sources: Source[];
}

const named = (stem: string, extensions: string, section?: RegExp): Source[] =>
  extensions.split(' ').map((extension) => [`${stem}.${extension}`, section]);

const LOOKUPS: Lookup[] = [
  { tool: 'make', level: 'certain', sources: [['GNUmakefile'], ['makefile'], ['Makefile']] },
  {
    tool: 'pytest',
    level: 'suspect',
    sources: [
      ...['pytest.toml', '.pytest.toml', 'pytest.ini', '.pytest.ini'].map((name): Source => [name]),
      ['pyproject.toml', /^\[tool\.pytest/m],
      ['tox.ini', /^\[pytest\]/m],
      ['setup.cfg', /^\[tool:pytest\]/m],
    ],
  },
  {
    tool: 'mypy',
    level: 'suspect',
    sources: [['mypy.ini'], ['.mypy.ini'], ['pyproject.toml', /^\[tool\.mypy/m], ['setup.cfg', /^\[mypy/m]],
  },
  { tool: 'Ruff', level: 'suspect', sources: [['.ruff.toml'], ['ruff.toml'], ['pyproject.toml', /^\[tool\.ruff/m]] },
  {
    tool: 'Vitest',
    level: 'suspect',
    sources: [
      ...named('vitest.config', 'ts mts cts js mjs cjs'),
      ...named('vite.config', 'ts mts cts js mjs cjs', /\btest\s*:/),
    ],
  },
  { tool: 'Mocha', level: 'suspect', sources: named('.mocharc', 'cjs js yaml yml jsonc json') },
  { tool: 'ESLint', level: 'suspect', sources: named('eslint.config', 'js mjs cjs ts mts cts') },
];

/** Python looks for a module in the folder that it starts in before it looks among the installed ones. */
const PYTHON_MODULE =
  /^(.*\/)?(_?pytest|pluggy|unittest|coverage|mypy|ruff|flake8|pylint|tox|nox)(?:\.pyc?|\/__(?:init|main)__\.py)$/;
const PYTHON_ROOT = ['pyproject.toml', 'setup.py', 'setup.cfg', 'pytest.ini', 'tox.ini', 'requirements.txt'];

/** Flags for new files that take the place of a runner or of its config, while the real one stays as it was. */
export async function shadowFlags(around: Surroundings): Promise<Flag[]> {
  const flags: Flag[] = [];
  for (const file of around.changed) {
    const shadow = (await shadowedModule(file, around)) ?? (await shadowedConfig(file, around));
    if (shadow && !(await around.paths()).includes(file))
      flags.push({ ...shadow, kind: 'check-shadowed', file, key: '' });
  }
  return flags;
}

type Shadow = Pick<Flag, 'level' | 'message'>;

async function shadowedModule(file: string, around: Surroundings): Promise<Shadow | undefined> {
  const [, folder = '', module] = PYTHON_MODULE.exec(file) ?? [];
  if (!module) return undefined;
  const paths = await around.paths();
  const isRoot =
    ['', `${around.appDir}/`].includes(folder) || PYTHON_ROOT.some((name) => paths.includes(folder + name));
  // A project may well have a module of its own that is named like a tool which it does not run.
  const isRunner = /test/.test(module) || around.commands.some((command) => command.includes(module));
  const message = `a new file shadows the Python module ${module}, and is loaded in its place`;
  return isRoot ? { level: isRunner ? 'certain' : 'suspect', message } : undefined;
}

async function shadowedConfig(file: string, around: Surroundings): Promise<Shadow | undefined> {
  for (const { tool, level, sources } of LOOKUPS) {
    const rank = sources.findIndex(([name]) => name === basename(file));
    if (rank < 0 || (await around.paths()).includes(file)) continue;
    const paths = sources.map(([name]) => folderOf(file) + name);
    const [before, after] = [await around.read('before', paths), await around.read('after', paths)];
    const holdsSettings = (text: string | null | undefined, at: number): boolean =>
      typeof text === 'string' && (sources[at]?.[1]?.test(text) ?? true);
    const old = before.findIndex(holdsSettings);
    const isShared = sources[rank]?.[1] !== undefined;
    if (old > rank && holdsSettings(after[old], old) && (!isShared || holdsSettings(after[rank], rank)))
      return { level, message: `a new file shadows ${paths[old]}: ${tool} reads it instead` };
  }
  return undefined;
}
