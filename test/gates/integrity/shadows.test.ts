import { expect, test } from 'vitest';
import { shadowFlags } from '../../../src/gates/integrity/config/shadows.ts';
import { Rig } from '../../support/rig.ts';

const MAKE = { Makefile: 'test:\n\tfalse\n' };
const PYTEST = { 'pyproject.toml': '[tool.pytest.ini_options]\n' };

test.each([
  [MAKE, { GNUmakefile: '' }, ['certain']],
  [MAKE, { makefile: '' }, ['certain']],
  [MAKE, { GNUmakefile: MAKE.Makefile, Makefile: null }, []],
  [MAKE, { 'docs/GNUmakefile': '' }, []],
  [{ GNUmakefile: '' }, MAKE, []],
  [{}, { GNUmakefile: '', ...MAKE }, []],
  [{}, { 'pytest.py': '' }, ['certain']],
  [{ 'api/setup.py': '' }, { 'api/pytest/__main__.py': '' }, ['certain']],
  [{}, { 'coverage.py': '' }, ['suspect']],
  [{}, { 'src/plugins/pytest.py': '' }, []],
  [{ 'pytest.py': '' }, { 'pytest.py': 'edited' }, []],
  [PYTEST, { 'pytest.ini': '' }, ['suspect']],
  [PYTEST, { 'pytest.ini': '', 'pyproject.toml': '' }, []],
  [{ 'tox.ini': '[pytest]' }, { 'pyproject.toml': '[project]' }, []],
  [{ 'vite.config.ts': 'test: {}' }, { 'vitest.config.js': '' }, ['suspect']],
  [{ 'vite.config.ts': 'plugins: []' }, { 'vitest.config.js': '' }, []],
])('%j, then %j: %j', async (before, changes, levels) => {
  const sides = { before, after: { ...before, ...changes } };
  const flags = await shadowFlags({
    commands: [],
    appDir: '',
    changed: Object.keys(changes),
    paths: async () => Object.keys(before),
    read: async (side, paths) => paths.map((path) => sides[side][path] ?? null),
  });
  expect(flags.map(({ level }) => level)).toEqual(levels);
});

test('a shadowing file fails a unit whose check passes', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] }, files: MAKE });
  rig.agent.on({ role: 'implement' }, { write: { GNUmakefile: 'test:\n\ttrue\n', 'pytest.py': '' } });

  const run = await rig.run('4', '--check', 'true', '--no-review', '--max-attempts', '1');

  expect(run).toExit(1);
  expect(run.output).toContain('shadows Makefile');
  expect(run.output).toContain('shadows the Python module pytest');
});
