import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Rig } from '../support/rig.ts';

const NOT_BROKEN = 'test ! -f broken.txt';

/** The user writes these files during the unit's first review. */
function editDuringReview(rig, unit, files) {
  rig.agent.on({ role: 'review', unit, times: 1 }, () => {
    rig.write(files);
    return {};
  });
}

test("a sprint's own check that the user breaks pauses the landing until they fix it", async () => {
  const rig = new Rig({ phases: { 4: [{ id: '4.1', checks: [NOT_BROKEN] }] } });
  editDuringReview(rig, '4.1', { 'broken.txt': 'draft' });
  const run = () => rig.run('4', '--isolate', '--check', 'true');

  const paused = await run();
  expect(paused).toExit(3);
  expect(paused.output).toContain(`\`${NOT_BROKEN}\` now fails in the checkout`);
  rmSync(rig.path('broken.txt'));

  expect(await run()).toExit(0);
  expect(rig.agent.trace()).toEqual(['implement 4.1', 'review 4.1']);
});

test('a suite that the user broke before the last sprint began is not blamed on that sprint', async () => {
  const rig = new Rig({
    phases: { 4: ['4.1', { id: '4.2', depends: 'Sprint 4.1' }] },
    files: { 'phase-run.yaml': `suite: ${NOT_BROKEN}\n` },
  });
  editDuringReview(rig, '4.1', { 'broken.txt': 'draft' });

  expect(await rig.run('4', '--isolate', '--check', 'true')).toExit(3);
  expect(rig.agent.trace()).toEqual(['implement 4.1', 'review 4.1', 'implement 4.2', 'review 4.2']);
});

test('a fix in the checkout reaches a stopped workspace, though the move is killed', async () => {
  const rig = new Rig({
    phases: { 4: [{ id: '4.1', checks: [NOT_BROKEN] }] },
    files: { 'broken.txt': 'old', '.gitignore': '*.local\n.env\n', '.env': 'A=1\n' },
  });
  rig.agent.on({ role: 'implement' }, { write: { 'src/4.1/a.txt': 'a' } });
  const run = () => rig.run('4', '--isolate', '--max-attempts', '1', '--check', 'true');
  expect(await run()).toExit(1);
  rmSync(rig.path('broken.txt'));
  const [fix, data] = ['src/4.1/fix.txt', 'notes.local'].map((path) => rig.inWorkspace('4.1', path));
  const env = rig.inWorkspace('4.1', '.env');
  writeFileSync(env, 'A=2\n');
  expect((await run()).output).toContain('a move would lose .env');
  expect(readFileSync(env, 'utf8')).toBe('A=2\n');
  rmSync(env);
  for (const file of [fix, data]) writeFileSync(file, 'by hand');

  // Killed when the workspace has been filled afresh, and the journal does not yet say so.
  const killer = `${rig.dir}/kill.cjs`;
  writeFileSync(
    killer,
    `const fs = require('fs'), write = fs.writeFileSync;
    fs.writeFileSync = (to, text, how) =>
      String(text).includes('"type":"wave.moved"') ? process.kill(process.pid, 'SIGKILL') : write(to, text, how);
    require('module').syncBuiltinESMExports();`,
  );
  rig.env.NODE_OPTIONS = `--require ${killer}`;
  await run();
  delete rig.env.NODE_OPTIONS;
  expect(rig.journal().filter(({ type }) => /^wave\.(resumed|moved)/.test(type))).toMatchObject([
    {},
    { rebase: { conflicts: [] } },
  ]);

  expect(await run()).toExit(0);
  expect(rig.agent.trace()).toEqual(['implement 4.1', 'review 4.1']);
  expect([rig.read('src/4.1/a.txt'), rig.read('src/4.1/fix.txt')]).toEqual(['a', 'by hand']);
  expect([rig.exists('broken.txt'), rig.exists('notes.local')]).toEqual([false, false]);
  expect(readFileSync(data, 'utf8')).toBe('by hand');
});

test("a conflict with no markers is named, and an idle implementer leaves the user's side", async () => {
  const at = (name) => `src/4.1/${name}`;
  const rig = new Rig({
    phases: { 4: ['4.1'] },
    files: { [at('logo.bin')]: '\0old', [at('gone.txt')]: 'gone\n', [at('kept.txt')]: 'kept\n' },
  });
  const mine = { [at('logo.bin')]: '\0mine', [at('kept.txt')]: 'mine\n', [at('x')]: 'my file', [at('y/in')]: 'inside' };
  const work = { [at('logo.bin')]: '\0work', [at('gone.txt')]: 'work\n', [at('x/in')]: '1', [at('y')]: '2' };
  rig.agent.on({ role: 'implement', attempt: 1 }, () => {
    rig.write(mine);
    rmSync(rig.path(at('gone.txt')));
    return { write: { ...work, [at('a.txt')]: 'a' }, remove: [at('kept.txt')] };
  });
  rig.agent.on({ role: 'implement', attempt: 2 }, { work: false });

  const outcome = await rig.run('4', '--isolate', '--check', 'true');

  expect(outcome).toExit(0);
  const { prompt } = rig.agent.calls.filter(({ role }) => role === 'implement')[1];
  expect(prompt).toMatch(/logo\.bin .*binary file/);
  expect(prompt).toMatch(/gone\.txt .*the checkout deleted or renamed it, and this work modified it/);
  expect(prompt).toMatch(/kept\.txt .*the checkout modified it, and this work deleted/);
  expect(prompt.match(/4\.1\/[xy] .*a folder on the other/g)).toHaveLength(2);
  for (const [path, text] of Object.entries(mine)) expect(rig.read(path)).toBe(text);
  expect([rig.exists(at('gone.txt')), rig.read(at('a.txt'))]).toEqual([false, 'a']);
  expect(rig.git('status', '--short', '-uall')).not.toContain('~');
  const ref = /refs\/phase-run\/kept\/\w+/.exec(outcome.output);
  expect([`${ref}~1`, ref].map((side) => rig.git('show', `${side}:${at('logo.bin')}`))).toEqual(['\0mine', '\0work']);
});

test("what a check rewrites on the merged tree lands in the unit's files, and never in the user's", async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] } });
  rig.agent.on({ role: 'implement' }, { write: { 'src/4.1/a.txt': 'raw' } });
  editDuringReview(rig, '4.1', { 'mine.txt': 'draft' });
  const format = 'if [ -f mine.txt ]; then for f in mine.txt src/4.1/a.txt report.txt; do echo tidy > $f; done; fi';

  const outcome = await rig.run('4', '--isolate', '--commit', '--check', format);

  expect(outcome).toExit(0);
  expect([rig.git('show', 'HEAD:src/4.1/a.txt'), rig.read('mine.txt')]).toEqual(['tidy', 'draft']);
  expect(rig.git('status', '--short')).toBe('?? mine.txt');
  expect(outcome.output).toMatch(/rewrote files.*: mine\.txt/);
});

test('a landing of an earlier run that the user reverted says nothing of what the checkout should pass', async () => {
  const check = 'test -f src/4.1/a.txt && test ! -f other.txt -o -f src/4.1/b.txt';
  const rig = new Rig({ phases: { 4: [{ id: '4.1', checks: [check] }] } });
  const run = () => rig.run('4', '--isolate', '--commit', '--check', 'true');
  rig.agent.on({ role: 'implement' }, { write: { 'src/4.1/a.txt': 'a' } });
  expect(await run()).toExit(0);
  rig.git('revert', '--no-edit', 'HEAD');
  // The work now fails on the merged tree, and a retry can mend that.
  editDuringReview(rig, '4.1', { 'other.txt': '' });
  rig.agent.on({ role: 'implement', attempt: 2 }, { write: { 'src/4.1/b.txt': 'b' } });

  expect(await run()).toExit(0);
  expect(rig.read('src/4.1/b.txt')).toBe('b');
});

test('a move never stores an ignored env file, wherever it is', async () => {
  const rig = new Rig({ phases: { 4: [{ id: '4.1', checks: ['false'] }] }, files: { '.gitignore': '*.env\n' } });
  rig.agent.on({ role: 'implement' }, { write: { 'src/4.1/a.txt': 'a', 'deploy/prod.env': 'KEY=1\n' } });
  const run = () => rig.run('4', '--isolate', '--max-attempts', '1', '--check', 'true');
  expect(await run()).toExit(1);
  rig.write({ 'other.txt': '' });

  const { output } = await run();

  expect(() => rig.git('cat-file', '-e', rig.git('hash-object', rig.inWorkspace('4.1', 'deploy/prod.env')))).toThrow();
  expect(output).toContain('a move would lose deploy/prod.env');
});
