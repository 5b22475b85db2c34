import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { Rig } from './support/rig.ts';

/** npm needs this machine's registry settings, but not what `npm test` says about this checkout. */
const NPM_ENV = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(npm_(package|lifecycle|config_local_prefix)|NODE_ENV)/i.test(name),
  ),
);

test('the tarball holds only what users need, runs the demo once installed, and needs no Temporal', async () => {
  const rig = copyOfCheckout();
  symlinkSync(resolve('node_modules'), rig.path('node_modules'));
  npm(rig.root, 'pack', '--pack-destination', rig.dir);
  const tarball = readdirSync(rig.dir).find((name) => name.endsWith('.tgz')) as string;
  const listing = execFileSync('tar', ['-tzf', join(rig.dir, tarball)], { encoding: 'utf8' });
  const packed = listing
    .trim()
    .replaceAll(/^package\//gm, '')
    .split('\n');

  const needed =
    /^(dist\/.*\.js|dist\/(package\.json|LICENSES\.txt|[\w-]+\.help\.txt)|dist\/grammars\/(LICENSE-[\w-]+|[\w-]+\.wasm\.gz)|skills\/.*|runner-hooks\/.*|fixtures\/demo\/.*|phase-run\.schema\.json|package\.json|README\.md|LICENSE)$/;
  expect(packed.filter((path) => !needed.test(path))).toEqual([]);
  expect(packed).toEqual(expect.arrayContaining(['LICENSE', 'phase-run.schema.json']));
  // npm drops some files, such as a .gitignore, without a word.
  expect(packed).toEqual(
    expect.arrayContaining(rig.git('ls-files', 'skills', 'runner-hooks', 'fixtures/demo').split('\n')),
  );
  await expectDemoToRun(rig, join(rig.dir, tarball));
  await expectTemporalToBeOptional(rig);
}, 300_000);

test('installed from a git URL, it builds itself and runs the demo', async () => {
  const rig = copyOfCheckout();

  await expectDemoToRun(rig, `git+${pathToFileURL(rig.root)}`);
}, 300_000);

/** A repository of the working files, so that packing builds no dist/ here. */
function copyOfCheckout() {
  const rig = new Rig({ git: 'no-commits' });
  const listed = execFileSync('git', ['ls-files', '-z', '-co', '--exclude-standard'], { encoding: 'utf8' });
  for (const file of listed.split('\0').filter(existsSync)) cpSync(file, rig.path(file));
  rig.commit('The working files');
  return rig;
}

/** Installs the package globally, under a prefix of its own, and runs both of its commands. */
async function expectDemoToRun(rig: Rig, source: string) {
  const user = join(rig.dir, 'user');
  mkdirSync(user);
  npm(
    user,
    'install',
    '-g',
    '--install-links',
    '--prefix',
    user,
    '--prefer-offline',
    '--no-audit',
    '--no-fund',
    source,
  );
  rmSync(rig.root, { recursive: true });
  rmSync(join(rig.dir, 'bin/phase-run'));
  rig.cwd = user;

  const demo = await rig.spawn([join(user, 'bin/phase-run'), 'demo', 'shown']).ended();

  expect(demo).toExit(0);
  const phases = join(user, 'shown/docs/phases');
  const plan = rig.read(join(phases, readdirSync(phases).find((name) => name.endsWith('.md')) as string));
  expect(plan).toMatch(/^\| *x *\|/m);
  expect(plan).not.toMatch(/^\| *— *\|/m);
  const beside = readdirSync(join(user, 'lib/node_modules/phase-run/node_modules'));
  expect(rig.read(join(user, 'lib/node_modules/phase-run/dist/LICENSES.txt'))).toMatch(
    /^commander \S+ \(MIT\)\n\n.*MIT/m,
  );
  expect(beside.filter((name) => !name.startsWith('.'))).toEqual(['playwright-core']);

  rig.write({ '../user/shown/tasks.md': '- [ ] Print the date\n' });
  const queue = await rig.spawn([join(user, 'bin/work-phase'), '-C', 'shown', '--dry-run']).ended();
  expect(queue).toExit(0);
  expect(queue.stdout).toContain('Print the date');
}

/** After `expectDemoToRun`, whose run cannot have loaded Temporal if none of it is installed. */
async function expectTemporalToBeOptional(rig: Rig) {
  const modules = join(rig.cwd, 'lib/node_modules');
  const run = (...args: string[]) => rig.spawn([join(rig.cwd, 'bin/phase-run'), '-C', 'shown', ...args]).ended();
  const flags = ['--temporal', '127.0.0.1:1', '--repo', join(rig.dir, 'remote.git')];
  const named = ({ stderr }) => /npm install -g (.*)/.exec(stderr)?.[1].match(/@temporalio\/\w+/g);
  const { peerDependencies } = JSON.parse(rig.read(join(modules, 'phase-run/package.json')));
  expect(readdirSync(modules)).toEqual(['phase-run']);

  const [worker, coordinator] = [await run('worker', ...flags), await run('work', ...flags)];

  expect(worker).toExit(2);
  expect(named(worker).sort()).toEqual(Object.keys(peerDependencies));
  expect(coordinator).toExit(2);
  expect(named(coordinator)).toEqual(['@temporalio/client', '@temporalio/envconfig']);
}

function npm(cwd: string, ...args: string[]) {
  execFileSync('npm', args, { cwd, env: NPM_ENV, stdio: 'pipe' });
}
