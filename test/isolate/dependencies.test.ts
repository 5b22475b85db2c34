import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { phaseFile, planPath, Rig, until } from '../support/rig.ts';
import { quote, writeFiles } from '../support/scratch.ts';

const PNPM = fileURLToPath(new URL('../../node_modules/pnpm/bin/pnpm.cjs', import.meta.url));
const json = JSON.stringify;
const installs = ({ output }) => output.match(/Installing dependencies in workspace/g)?.length ?? 0;
const isolated = (rig, unit, check) => rig.run(unit, '--isolate', '--no-review', '--check', check);

/** Fails unless both imports resolve to this tree's own, unshared and unedited files. */
const CHECK = `const assert = require('node:assert');
for (const name of ['lib', 'dep']) {
  const file = require.resolve(name);
  assert(file.startsWith(process.cwd() + '/'), file);
  assert.equal(require('node:fs').statSync(file).nlink, 1);
  assert.equal(require(name), name);
}
`;

/** A monorepo whose app imports a sibling package and a packed one, so that it installs with no registry. */
async function monorepo(install, sibling, files = {}) {
  const rig = new Rig({
    phases: { 4: ['4.1'] },
    config: 'app_root: .\n',
    files: {
      '.gitignore': 'node_modules\n',
      'package.json': json({ name: 'root', private: true, workspaces: ['packages/*'] }),
      'packages/lib/package.json': json({ name: 'lib', version: '1.0.0' }),
      'packages/lib/index.js': "module.exports = 'lib';\n",
      'packages/app/package.json': json({ name: 'app', dependencies: { lib: sibling, dep: 'file:../../dep.tgz' } }),
      'packages/app/check.js': CHECK,
      ...files,
    },
  });
  writeFiles(rig.dir, {
    'package/package.json': json({ name: 'dep', version: '1.0.0' }),
    'package/index.js': "module.exports = 'dep';\n",
  });
  execFileSync('tar', ['-czf', rig.path('dep.tgz'), '-C', rig.dir, 'package']);
  rig.program('pnpm', `exec node ${quote(PNPM)} "$@"`);
  expect(await rig.sh(install)).toExit(0);
  rig.commit('Install');
  return rig;
}

test.each([
  ['an npm workspace', 'npm install', '*', {}],
  ['a pnpm workspace', 'pnpm install', 'workspace:*', { 'pnpm-workspace.yaml': 'packages: [packages/*]\n' }],
  ['a project with no lockfile', 'npm install --no-package-lock', '*', {}],
])(
  'in %s, no import leads into the checkout, and one install serves every unit',
  async (_, install, sibling, files) => {
    const rig = await monorepo(install, sibling, files);

    const outcome = await isolated(rig, '4.1', 'node packages/app/check.js');

    expect(outcome).toExit(0);
    expect(installs(outcome)).toBe(1);
    expect(rig.git('status', '--short')).toBe(' M docs/phases/Phase-4-Work.md\n?? src/');
  },
);

test('pnpm writes its lockfile again when two sprints each add a dependency', async () => {
  const rig = await monorepo('pnpm install', 'workspace:*', { 'pnpm-workspace.yaml': 'packages: [packages/*]\n' });
  const added = { 4.1: 'lib@workspace:*', 4.2: './dep.tgz' };
  rig.write({ [planPath(4)]: phaseFile(4, Object.keys(added)) });
  rig.commit('Plan');
  const held = Object.entries(added).map(([unit, name]) =>
    rig.agent.hold({ role: 'implement', unit }, { sh: `pnpm add -w '${name}'` }),
  );
  const running = isolated(rig, '4', 'node packages/app/check.js');
  await Promise.all(held.map((call) => call.reached()));
  for (const call of held) call.release();

  expect(await running).toExit(0);
  expect(rig.agent.calls).toHaveLength(2);
  expect(Object.keys(JSON.parse(rig.read('package.json')).dependencies).sort()).toEqual(['dep', 'lib']);
  expect(parse(rig.read('pnpm-lock.yaml')).importers['.'].dependencies).toEqual({
    dep: { specifier: expect.stringMatching(/^file:.*dep\.tgz$/), version: 'file:dep.tgz' },
    lib: { specifier: 'workspace:*', version: 'link:packages/lib' },
  });
});

test('an install is repeated only if its lockfile or its files have changed, and shares no file', async () => {
  const rig = new Rig({
    phases: { 4: ['4.1', '4.2', '4.3', '4.4'] },
    files: { '.gitignore': 'node_modules\n', 'package.json': '{}', 'package-lock.json': 'one' },
  });
  writeFiles(rig.dir, { 'store/dep.js': 'good' });
  const links = `ln ${rig.dir}/store/dep.js node_modules/ && ln -s ${rig.path('README.md')} node_modules/linked`;
  rig.program('npm', `mkdir node_modules && cp package-lock.json node_modules/lock && ${links}`);
  const isIntact = [
    'test "$(cat node_modules/dep.js)" = good -a ! -e node_modules/extra -a node_modules/linked -ef README.md',
    'test "$(cat node_modules/lock)" = "$(cat package-lock.json)"',
  ].join(' && ');
  const installsFor = async (unit) => {
    const outcome = await isolated(rig, unit, isIntact);
    expect(outcome).toExit(0);
    return installs(outcome);
  };
  expect(await installsFor('4.1')).toBe(1);
  const root = rig.journal().find(({ type }) => type === 'wave.opened').placement.root;

  writeFiles(join(root, 'node_modules'), { 'extra/index.js': '' });
  expect(await installsFor('4.2')).toBe(0);

  writeFiles(join(root, 'node_modules'), { 'dep.js': 'evil' });
  expect(await installsFor('4.3')).toBe(1);

  rig.write({ 'package-lock.json': 'two' });
  expect(await installsFor('4.4')).toBe(1);
});

test('a run that lands a manifest says once what to install in the checkout, and a parked one does not', async () => {
  const sprints = ['4.1', '4.2', '4.3'];
  const rig = new Rig({ phases: { 4: sprints }, files: { 'package.json': '{}', 'package-lock.json': '{}' } });
  rig.program('npm', `pwd >> ${rig.dir}/npm.log`);
  rig.agent.on({ role: 'implement', unit: '4.1' }, { write: { 'package.json': '{"name":"bad"}' } });
  rig.agent.on({ role: 'implement', unit: '4.2' }, { write: { 'package.json': '{"name":"good"}' } });
  const advice = `Run: cd ${rig.root} && npm install --no-save`;
  const check = '! grep -q bad package.json';

  const parked = await rig.run('4.1', '--isolate', '--keep-going', '--max-attempts', '1', '--check', check);

  expect(rig.git('branch', '--list', '*4.1*')).not.toBe('');
  expect(parked.output).not.toContain(advice);
  expect((await isolated(rig, '4.2', check)).output).toContain(advice);
  expect((await isolated(rig, '4.3', check)).output).not.toContain(advice);
  expect(rig.read('../npm.log')).not.toContain(rig.root);
});

test('status shows an install while it runs, and no longer once it has ended', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] }, files: { 'package.json': '{}', 'package-lock.json': '{}' } });
  rig.program('npm', `touch ${rig.dir}/began; until test -e ${rig.dir}/seen; do sleep 0.05; done`);
  let afterwards = '';
  rig.agent.on({ role: 'implement' }, async () => {
    afterwards = (await rig.cli('status')).output;
    return { write: { 'src/4.1/a.txt': 'a' } };
  });

  const run = isolated(rig, '4.1', 'true');
  await until(() => existsSync(join(rig.dir, 'began')));
  const during = (await rig.cli('status')).output;
  writeFiles(rig.dir, { seen: '' });

  expect(await run).toExit(0);
  expect(during).toContain('… installing dependencies in workspace 1');
  expect(afterwards).toContain('… implementer on 4.1');
  expect(afterwards).not.toContain('installing');
});
