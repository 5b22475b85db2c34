// `npm test` on a machine that lacks things. Every installer is a stand-in that records its call.
import { cpSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Rig } from './support/rig.ts';

const { scripts } = JSON.parse(readFileSync('package.json', 'utf8'));
const lockfile = (version) =>
  JSON.stringify({ packages: { '': {}, 'node_modules/a': { version }, 'node_modules/b': { optional: true } } });
const INSTALLED = JSON.stringify({ packages: { 'node_modules/a': { version: '1.0.0' } } });
const provide = (...names) => names.map((name) => `cp ../bin/make ../bin/${name}`).join('; ');

/** A fresh clone, on a machine without these programs. */
function machineWithout(...missing: string[]) {
  const rig = new Rig({ git: 'none', files: { 'package-lock.json': lockfile('1.0.0') } });
  for (const folder of ['.ci', 'test/agent-clis']) cpSync(folder, rig.path(folder), { recursive: true });
  for (const name of ['tmux', 'gh', 'make', 'pytest', 'go', 'cargo', 'chromium']) rig.program(name, '');
  for (const name of missing) rmSync(join(rig.dir, 'bin', name));
  const standIn = (name, script = '') => rig.program(name, `echo "${name} $*" >> ${rig.dir}/calls\n${script}`);
  standIn('npm', `[ $1 != ci ] || { mkdir -p node_modules; echo '${INSTALLED}' > node_modules/.package-lock.json; }`);
  standIn('micromamba', 'mkdir -p "$5/bin"');
  standIn('vitest');
  rig.program('sudo', `touch ${rig.dir}/sudo-used; exec "$@"`);
  const npmTest = async () => {
    rig.write({ '../calls': '' });
    return { ...(await rig.sh(scripts.test)), calls: rig.read('../calls').split('\n').slice(0, -1) };
  };
  return { rig, standIn, npmTest };
}

test('it installs what is missing before the tests start, and only once', async () => {
  const { rig, standIn, npmTest } = machineWithout('gh', 'go');
  standIn('apt-get', `[ $2 = update ] || { ${provide('gh', 'go')}; }`);

  const first = await npmTest();

  expect(first).toExit(0);
  const callsOf = (program) => first.calls.filter((call) => call.startsWith(program));
  expect(callsOf('apt-get')).toEqual(['apt-get -qq update', expect.stringMatching(/ install -y .*=300 gh golang-go$/)]);
  expect(rig.exists('../sudo-used')).toBe(process.getuid() !== 0);
  expect(callsOf('npm').map((call) => call.split(' ')[1])).toEqual(['ci', 'install', 'rebuild']);
  expect(callsOf('micromamba')).toEqual([expect.stringMatching(/temporalio-cli$/)]);
  expect(first.calls.at(-1)).toBe('vitest run');

  expect(await npmTest()).toMatchObject({ code: 0, output: '', calls: ['vitest run'] });

  rig.write({ 'package-lock.json': lockfile('2.0.0') });
  expect((await npmTest()).calls).toEqual([expect.stringMatching(/^npm ci /), 'vitest run']);
});

test('it says how to get what it cannot install, and starts no test', async () => {
  const { standIn, npmTest } = machineWithout('gh', 'cargo');
  standIn('micromamba', 'echo no network >&2; exit 1');

  const unaided = await npmTest();

  expect(unaided).toExit(1);
  expect(unaided.stderr).toMatch(/gh: apt-get install gh.*cli\.github\.com\n.*cargo: .*brew install rust.*rustup/);
  expect(unaided.stderr).toMatch(/no network.*docs\.temporal\.io/s);
  expect(unaided.calls).not.toContain('vitest run');

  standIn('temporal');
  standIn('brew', `${provide('gh')}; exit 1`);
  const partly = await npmTest();
  expect(partly).toMatchObject({ code: 1, calls: ['brew install gh rust'] });
  expect(partly.stderr.match(/^ {2}\w+(?=:)/gm)).toEqual(['  cargo']);
});
