import { expect, test } from 'vitest';
import { fakeClaude } from '../support/fake-claude.ts';
import { AGENT, Rig } from '../support/rig.ts';
import { built, expectNothingLeft, TREE } from '../workflows/worktree/finish-support.ts';

const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
const PACKAGES = {
  '.gitignore': 'node_modules/\n',
  'package.json': json({ name: 'app' }),
  'package-lock.json': json({ name: 'app', lockfileVersion: 3, requires: true, packages: { '': { name: 'app' } } }),
  ...Object.fromEntries(
    ['a', 'b'].flatMap((name) => [
      [`libs/${name}/package.json`, json({ name, version: '1.0.0' })],
      [`libs/${name}/index.js`, ''],
    ]),
  ),
};
const BOTH = { a: 'file:libs/a', b: 'file:libs/b' };
/** Passes only if every dependency is installed. */
const INSTALLED = `node -e "Object.keys(require('./package.json').dependencies ?? {}).forEach((name) => require(name))"`;
const RESOLVER = { role: 'resolve-conflict' } as const;
const FIXED = 'FIX RESULT:\nSTATUS: fixed\nNOTES: kept both';

function expectBothDependencies(rig: Rig) {
  expect(rig.read('package.json')).toBe(json({ name: 'app', dependencies: BOTH }));
  const { packages } = JSON.parse(rig.read('package-lock.json'));
  expect(packages[''].dependencies).toEqual(BOTH);
  expect(Object.keys(packages)).toEqual(['', 'libs/a', 'libs/b', 'node_modules/a', 'node_modules/b']);
}

function conflicting(config = 'check: grep -q both README.md\n', files = {}) {
  const project = built({ config, files });
  project.write({ 'README.md': 'phase\n' });
  project.rig.write({ 'README.md': 'main\n', 'main.txt': 'main\n' });
  project.rig.commit('Meanwhile');
  return project;
}

test('two isolated sprints that each add a dependency land with two calls each', async () => {
  const rig = new Rig({ phases: { 4: ['4.1', '4.2'] }, files: PACKAGES });
  const held = Object.entries({ 4.1: 'a', 4.2: 'b' }).map(([unit, name]) =>
    rig.agent.hold({ role: 'implement', unit }, { sh: `npm install ./libs/${name}` }),
  );
  const outcome = rig.run('4', '--isolate', '--commit', '--check', INSTALLED);
  await Promise.all(held.map((call) => call.reached()));
  for (const call of held) call.release();

  expect(await outcome).toExit(0);
  expect(rig.agent.trace().sort()).toEqual(['implement 4.1', 'implement 4.2', 'review 4.1', 'review 4.2']);
  expectBothDependencies(rig);
  expect(rig.git('status', '--short')).toBe('');
});

test('finish merges package.json, regenerates the lockfile and installs before it checks', async () => {
  const { rig, expectWhole } = built({ files: PACKAGES });
  expect(await rig.sh(`npm install ./libs/a && cd ${TREE} && npm install ./libs/b`)).toExit(0);
  rig.commit('Meanwhile');
  rig.write({ [`${TREE}/node_modules/bin/npm`]: '#!/bin/sh\necho registry down; exit 7\n' });
  const broken = `${TREE}/node_modules/bin`;
  const failed = await rig.sh(`chmod +x ${broken}/npm; PATH="$PWD/${broken}:$PATH" phase-run finish 4`);
  expect(failed).toExit(1);
  expect(failed.output).toMatch(/CONFLICT.*could not be regenerated.*registry down/s);
  expectWhole();

  expect(await rig.cli('finish', '4', '--check', `${INSTALLED} && test -e node_modules/a`)).toExit(0);
  expectBothDependencies(rig);
  expect(rig.agent.calls).toEqual([]);
});

test('status remembers a conflict, and --resolve has an agent merge it', async () => {
  const { rig } = conflicting('check: grep -q both README.md && touch report.txt\n');
  expect(await rig.cli('finish', '4')).toExit(1);
  const { output } = await rig.cli('status');
  expect(output).toMatch(/last finish ended in CONFLICT.*README\.md.*Next: phase-run finish 4 --resolve/s);
  rig.agent.on(RESOLVER, { write: { 'README.md': 'both\n' }, answer: FIXED });

  const merged = await rig.run('finish', '4', '--resolve', '--cleanup', '--json', '--note', 'Keep it short');

  expect(merged).toExit(0);
  expect(merged.stderr).not.toMatch(/wave|sprint|implement|task/i);
  expect(JSON.parse(merged.stdout).status).toBe('MERGED');
  expect(rig.agent.calls.map(({ prompt }) => prompt)).toEqual([expect.stringMatching(/Keep it short.*- README\.md/s)]);
  expect([rig.read('README.md'), rig.read('late.txt'), rig.exists('report.txt')]).toEqual(['both\n', 'late\n', false]);
  expect(rig.git('log', '-1', '--format=%s %p')).toMatch(/^Merge main into phase\/4 \w+ \w+$/);
  expectNothingLeft(rig);
});

test.each([
  ['leaves markers', { sh: 'echo both >> README.md' }, /markers remain/],
  ['fails a check', { sh: 'echo neither > README.md' }, /grep -q both/],
  ['commits markers', { sh: 'git add README.md && git commit -qm Done' }, /markers remain/],
])('the merge is taken back and the attempt saved if the agent %s', async (_, step, why) => {
  const { rig, git, write, expectWhole } = conflicting(undefined, { '.gitignore': 'local.db\n' });
  write({ 'local.db': 'mine\n' });
  rig.write({ '.gitignore': '' });
  rig.commit('Ignore nothing');
  rig.agent.on(RESOLVER, { ...step, write: { 'new.txt': 'new\n', 'main.txt': 'edited\n' }, answer: FIXED });

  const outcome = await rig.run('finish', '4', '--resolve', '--json');

  expect(outcome).toExit(1);
  const result = JSON.parse(outcome.stdout);
  expect(result).toMatchObject({ status: 'CONFLICT', files: ['README.md'], said: expect.stringMatching(why) });
  expect([git('show', `${result.saved}:new.txt`), git('show', `${result.saved}:main.txt`)]).toEqual(['new', 'edited']);
  expect([git('status', '--short'), git('log', '-1', '--format=%s')]).toEqual(['', 'Phase 4: Work']);
  expect(rig.read(`${TREE}/local.db`)).toBe('mine\n');
  expectWhole();
});

test('after a kill, finish takes the merge back, and with --resolve goes on without another call', async () => {
  const { rig, git, expectWhole } = conflicting(
    'check: test -e ../../../../killed || { touch ../../../../killed; kill -9 $(cat ../../../../pid); }\n',
  );
  const finish = (...flags: string[]) =>
    rig.sh(`echo $$ > ../pid; exec phase-run finish 4 --agent-command ${AGENT} ${flags.join(' ')}`);
  rig.agent.on(RESOLVER, { write: { 'README.md': 'both\n' }, answer: FIXED });
  expect(await finish('--resolve')).toExit(137);
  const takenBack = await finish();
  expect(takenBack).toExit(1);
  expect(git('show', `${/refs\/phase-run\/saved\/\w+/.exec(takenBack.output)}:README.md`)).toBe('both');
  expectWhole();

  expect(await rig.sh('rm ../killed')).toExit(0);
  expect(await finish('--resolve')).toExit(137);
  expect(await finish('--resolve')).toExit(0);
  expect(rig.agent.calls).toHaveLength(2);
  expect([rig.read('README.md'), rig.read('main.txt')]).toEqual(['both\n', 'main\n']);
});

test('a resolver that pauses leaves the merge open, and the printed command goes on', async () => {
  const { rig, git } = conflicting();
  const loggedOut = { type: 'result', subtype: 'success', is_error: true, api_error_status: 401, result: 'Log in' };
  rig.program('claude', `echo '${JSON.stringify(loggedOut)}'; exit 1`);

  const paused = await rig.cli('finish', '4', '--resolve');

  expect(paused).toExit(3);
  expect(paused.output).toMatch(/Log in.*paused, and the merge is still open/s);
  expect(paused.output).not.toMatch(/wave|sprint|implement|task/i);
  expect([git('rev-parse', 'MERGE_HEAD'), rig.read('README.md')]).toEqual([rig.git('rev-parse', 'main'), 'main\n']);

  fakeClaude(rig, 0.25);
  rig.agent.on(RESOLVER, { write: { 'README.md': 'both\n' }, answer: FIXED });
  const second = await rig.follow(paused, /finish/);
  expect(second).toExit(0);
  expect([rig.agent.calls.length, rig.read('README.md')]).toEqual([1, 'both\n']);
});

test('--worktree --merge --resolve installs once the agent has resolved a manifest', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] }, files: PACKAGES });
  rig.agent.on({ role: 'implement' }, async () => {
    await rig.sh(
      'npm install --package-lock-only ./libs/a && npm pkg set description=main && git commit -qam Meanwhile',
    );
    return { sh: 'npm install ./libs/b && npm pkg set description=phase' };
  });
  rig.agent.on(RESOLVER, { write: { 'package.json': json({ name: 'app', dependencies: BOTH }) }, answer: FIXED });

  const outcome = await rig.run('4', '--worktree', '--merge', '--resolve', '--json', '--yes', '--check', INSTALLED);

  expect(outcome).toExit(0);
  expect(JSON.parse(outcome.stdout).finish.status).toBe('MERGED');
  expectBothDependencies(rig);
});

test("finish's checks report an uncommitted file that they overwrite", async () => {
  const { rig, write, git } = built({
    config: 'check: echo built > build/notes.md\n',
    files: { 'package.json': '{}' },
  });
  write({ 'build/notes.md': 'by hand\n' });
  rig.write({ 'main.txt': 'main\n' });
  rig.commit('Meanwhile');

  const { output } = await rig.cli('finish', '4');

  expect(output).toMatch(/checks.*build\/notes\.md/);
  expect(git('show', `${/refs\/phase-run\/saved\/\w+/.exec(output)}:build/notes.md`)).toBe('by hand');
});
