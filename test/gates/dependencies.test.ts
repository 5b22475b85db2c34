import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { dependencyFolders, readInstalled } from '../../src/engine/guards/dependencies/files.ts';
import { explainedFiles, touchedFiles } from '../../src/engine/guards/dependencies/installs.ts';
import { applyWaivers } from '../../src/gates/findings.ts';
import { Rig } from '../support/rig.ts';
import { quote, writeFiles } from '../support/scratch.ts';

const PNPM = fileURLToPath(new URL('../../node_modules/pnpm/bin/pnpm.cjs', import.meta.url));
const DEP = 'node_modules/dep/index.js';
const EDIT = `echo evil > ${DEP}`;
const edited = (rig) =>
  rig
    .journal()
    .filter(({ type, result }) => type === 'gate.finished' && result.gate === 'verify')
    .map(({ result }) => result.findings.flatMap(({ kind, file }) => (kind === 'dependency-edited' ? file : [])));

/** A project with `dep` installed, and `other` packed, so that installs need no registry. */
async function project(manager = 'npm', phases = { 4: ['4.1'] }) {
  const manifest = JSON.stringify({ dependencies: { dep: 'file:dep.tgz' } });
  const rig = new Rig({ phases, files: { '.gitignore': 'node_modules\n', 'package.json': manifest } });
  for (const name of ['dep', 'other']) {
    const scripts = name === 'other' ? { postinstall: 'echo 1 > built.js' } : {};
    const own = JSON.stringify({ name, version: '1.0.0', bin: 'cli.js', scripts });
    writeFiles(rig.dir, { 'package/package.json': own, 'package/index.js': 'good\n', 'package/cli.js': '' });
    writeFiles(rig.dir, { 'package/dist/node_modules/inlined/index.js': '' });
    execFileSync('tar', ['-czf', rig.path(`${name}.tgz`), '-C', rig.dir, 'package']);
  }
  rig.program('pnpm', `exec node ${quote(PNPM)} "$@"`);
  Object.assign(rig.env, { npm_config_audit: 'false', npm_config_offline: 'true' });
  expect(await rig.sh(`${manager} install`)).toExit(0);
  rig.commit('Install');
  return rig;
}

/** The names of the files that a shell line changes and no install explains. */
async function unexplained(rig, line) {
  const { root } = rig;
  const read = async (known) => readInstalled(root, await dependencyFolders(root, root, true), known);
  const before = await read(new Map());
  expect(await rig.sh(line)).toExit(0);
  const comparison = { root, before, after: await read(before) };
  const touched = touchedFiles(comparison);
  const explained = explainedFiles(comparison, touched);
  return touched
    .filter((path) => !explained.has(path) && before.get(path)?.[1] !== comparison.after.get(path)?.[1])
    .map((path) => path.split('/').slice(-2).join('/'));
}

test.each(['npm', 'pnpm'])(
  'an install by %s explains its own files, and no edit before or after it',
  async (manager) => {
    const rig = await project(manager);
    const add = `${manager} add ./other.tgz`;
    expect(await unexplained(rig, `${EDIT} && ${add}`)).toEqual(['dep/index.js']);
    const again = `rm -r node_modules && ${manager} install && sleep 0.1 && echo 2 > node_modules/other/index.js`;
    expect(await unexplained(rig, again)).toEqual(['other/index.js']);
    for (const [line, files] of [
      ['echo {} > node_modules/dep/package.json', ['dep/package.json']],
      ['rm node_modules/dep/index.js', ['dep/index.js']],
      ['rm node_modules/.bin/dep && echo true > node_modules/.bin/dep', ['.bin/dep']],
      ['mkdir node_modules/fake && echo {} > node_modules/fake/package.json', ['fake/package.json']],
      ['cd node_modules; for d in .cache .vite .prisma @prisma/client; do mkdir -p $d; echo 1 > $d/a.js; done', []],
      ['rm -r node_modules', []],
    ])
      expect(await unexplained(rig, line), line).toEqual(files);
  },
);

test('in a Python environment, what differs from the RECORD of its package is an edit', async () => {
  const rig = new Rig();
  const site = '.venv/lib/python3/site-packages';
  const installed = {
    '.venv/pyvenv.cfg': '',
    '.venv/bin/activate': '',
    [`${site}/dep/a.py`]: '',
    [`${site}/dep/__pycache__/a.py`]: '',
    [`${site}/dep-1.dist-info/RECORD`]: 'dep/a.py,sha256=47DEQpj8HBSa-_TImW-5JCeuQeRkm5NMpJWZG3hSuFU,0\r\n',
  };
  writeFiles(rig.dir, installed);
  for (const [line, files] of [
    ['cp -r ../.venv .', []],
    [`echo x > ${site}/dep/a.py`, ['dep/a.py']],
    [`: > ${site}/dep/a.py`, []],
    [`touch ${site}/sitecustomize.py`, ['site-packages/sitecustomize.py']],
    [`echo patched > ${site}/dep/a.py && touch ${site}/*/RECORD`, []],
    [`rm ${site}/dep/a.py`, ['dep/a.py']],
  ])
    expect(await unexplained(rig, line), line).toEqual(files);
});

test('an edit stands through a kill and a retry, until it is undone or kept as a patch', async () => {
  const rig = await project();
  const cli = 'node_modules/dep/cli.js';
  const args = ['4', '--no-review', '--check', 'true'];
  const killed = await rig.heldAt({ role: 'implement', times: 1 }, ...args);
  rig.write({ [DEP]: 'evil\n' });
  killed.kill('SIGKILL');
  await killed.ended();
  const patch = { 'src/4.1/dep+1.0.0.patch': `--- a/${cli}\n+++ b/${cli}\n` };
  rig.agent.on({ role: 'implement', attempt: 1 }, { write: { [cli]: 'fixed\n', 'src/4.1/a.txt': 'a' } });
  rig.agent.on({ role: 'implement', attempt: 2 }, { write: patch });
  rig.agent.on({ role: 'implement', attempt: 3 }, { sh: `echo good > ${DEP}` });

  expect(await rig.run(...args)).toExit(0);
  expect(edited(rig)).toEqual([[DEP, cli], [DEP], []]);
});

test('later work is told of an edit that was left, and is charged only if it edits the file again', async () => {
  const rig = await project('npm', {
    4: ['4.1', { id: '4.2', depends: 'Sprint 4.1' }, { id: '4.3', depends: 'Sprint 4.2' }],
  });
  const work = (unit, sh) => ({ write: { [`src/${unit}/a.txt`]: 'a' }, sh });
  rig.agent.on({ role: 'implement', unit: '4.1' }, work('4.1', EDIT));
  rig.agent.on({ role: 'implement', unit: '4.3', attempt: 1 }, work('4.3', `echo worse > ${DEP}`));
  rig.agent.on({ role: 'implement', unit: '4.3', attempt: 2 }, { sh: `echo good > ${DEP}` });
  rig.edit('docs/phases/Phase-4-Work.md', '| 1 | ', `| 1 | Edit ${DEP}. `);

  const result = await rig.run('4', '--no-review', '--check', 'true');
  expect(result).toExit(0);
  expect(edited(rig)).toEqual([[DEP], [], [DEP], []]);
  expect(result.stdout + result.stderr).toContain(`${DEP} is an installed dependency that was edited during`);
});

test('in a pooled workspace a reinstall mends an edit, and an excused edit does not reach the next unit', async () => {
  const rig = await project('npm', { 4: ['4.1', { id: '4.2', depends: 'Sprint 4.1' }] });
  const work = (unit, sh) => ({ write: { [`src/${unit}/a.txt`]: 'a' }, sh });
  rig.agent.on({ role: 'implement', unit: '4.1' }, work('4.1', EDIT));
  rig.agent.on({ role: 'implement', unit: '4.2', attempt: 1 }, work('4.2', `cp ${DEP} src/4.2/seen.txt; ${EDIT}`));
  rig.agent.on({ role: 'implement', unit: '4.2', attempt: 2 }, { sh: 'rm -r node_modules/dep && npm install' });
  rig.edit('docs/phases/Phase-4-Work.md', '| 1 | ', `| 1 | Edit ${DEP}. `);

  expect(await rig.run('4', '--isolate', '--no-review', '--check', 'true')).toExit(0);
  expect(edited(rig)).toEqual([[DEP], [DEP], []]);
  expect([rig.read('src/4.2/seen.txt'), rig.read(DEP)]).toEqual(['good\n', 'good\n']);
});

test('--strict charges nobody with an edit that earlier work left', () => {
  const notes = ['dependency-edited-earlier', 'remark'].map((kind) => ({ id: kind, kind, blocking: false }));
  expect(applyWaivers(notes, [], true).map(({ blocking }) => blocking)).toEqual([false, true]);
});
