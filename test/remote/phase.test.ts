import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { Rig, until } from '../support/rig.ts';
import { Cluster, temporalCli } from '../support/temporal.ts';

beforeAll(temporalCli);

const PROJECT = {
  phases: { 4: ['4.1', '4.2', { id: '4.3', depends: 'Sprint 4.1' }] },
  files: { 'shared.txt': 'start\n', '.gitignore': '.env\n' },
  config: 'check: echo checked in $HOME\n',
};

/** 4.1 fails its first review, and 4.2 writes the same line as 4.1 and lands after it. */
function withRetryAndConflict(rig: Rig) {
  rig.write({ 'draft.txt': 'not committed\n', '.env': 'KEY=ignored-value\n', 'local.env': 'KEY=untracked-value\n' });
  rig.agent.on({ role: 'implement', unit: '4.1' }, { write: { 'shared.txt': 'one\n' } });
  rig.agent.on({ role: 'review', unit: '4.1', attempt: 1 }, { verdicts: { '4.1 | 1': 'NOT_MET | README.md:1 wrong' } });
  rig.agent.on({ role: 'implement', unit: '4.2' }, { write: { 'shared.txt': 'one\ntwo\n' } });
  const landed = () => until(() => rig.statuses(4)['4.1'][0] === 'x');
  rig.agent.on({ role: 'implement', unit: '4.2', attempt: 1 }, { write: { 'shared.txt': 'two\n' }, wait: landed });
}

test('a phase with a retry and a conflict ends as it does on one machine', async () => {
  const local = new Rig(PROJECT);
  withRetryAndConflict(local);
  expect(await local.run('4', '--isolate', '--commit')).toExit(0);

  const rig = new Rig(PROJECT);
  const cluster = await Cluster.start(rig, 2, '--slots', '1');
  withRetryAndConflict(rig);
  const outcome = await rig.run('4', '--commit', ...cluster.flags);

  expect(outcome).toExit(0);
  expect(rig.git('rev-parse', 'HEAD^{tree}')).toBe(local.git('rev-parse', 'HEAD^{tree}'));
  expect(rig.git('status', '--short')).toBe(local.git('status', '--short'));
  expect(rig.agent.trace().sort()).toEqual(local.agent.trace().sort());
  for (const unit of ['4.1', '4.2']) {
    const calls = rig.agent.find({ unit });
    expect(new Set(calls.map(({ cwd }) => cwd)).size).toBe(1);
    const line = `${unit} is on the worker ${cluster.workerOf(calls[0]).name}`;
    expect(outcome.output.match(new RegExp(`${unit} is on the worker .*`, 'g'))).toEqual([line]);
  }
  const checks = rig.journal().filter(({ type }) => type === 'check.finished');
  expect(checks.length).toBeGreaterThan(5);
  for (const { result } of checks) expect(rig.read(result.log)).toContain(`checked in ${rig.dir}/worker-`);
  expect(outcome.output).toMatch(/Uncommitted: draft\.txt\n.*Staying here: local\.env/);
  expect(cluster.everythingSent()).toContain('not committed');
  expect(cluster.everythingSent()).not.toMatch(/ignored-value|untracked-value/);
  expect(cluster.refs()).toEqual([]);
});

test('a remote that refuses or is down costs no call, and edits that stay here are neither sent nor overwritten', async () => {
  const files = { 'mine.txt': 'start\n', 'hidden.txt': 'start\n' };
  const rig = new Rig({ phases: { 1: ['1.1'], 2: ['2.1', { id: '2.2', depends: 'Sprint 2.1' }] }, files });
  const cluster = await Cluster.start(rig, 1);
  const [worker] = cluster.workers;
  rig.git('update-index', '--assume-unchanged', 'mine.txt', 'hidden.txt');
  rig.write({ 'mine.txt': 'my own edit\n' });

  const hook = join(cluster.bare, 'hooks', 'pre-receive');
  writeFileSync(hook, `#!/bin/sh\ntest "$HOME" != ${worker.home}\n`, { mode: 0o755 });
  expect((await rig.run('1', ...cluster.flags)).output).toContain(`The worker ${worker.name} cannot report its work`);
  expect(rig.agent.calls).toEqual([]);
  rmSync(hook);

  const token = `ghp_${'aB3dE6gH9'.repeat(4)}`;
  writeFileSync(rig.inWorkspace('1.1', 'key.txt'), `${token}\n`);
  expect((await rig.run('1', ...cluster.flags)).output).toContain('key.txt:1, in the workspace of 1.1');
  rmSync(rig.inWorkspace('1.1', 'key.txt'));

  rig.agent.on({ role: 'implement', unit: '1.1' }, { write: { 'mine.txt': 'built\n' } });
  const review = rig.agent.hold({ role: 'review', unit: '1.1' });
  const running = rig.run('1', ...cluster.flags);
  await review.reached();
  renameSync(cluster.bare, `${cluster.bare}.away`);
  const logged = worker.process.output.length;
  review.release();
  await until(() => worker.process.output.slice(logged).split('could not be pushed').length > 2);
  renameSync(`${cluster.bare}.away`, cluster.bare);
  expect((await running).output).toContain('mine.txt, where you have edits that were not sent to the workers');
  expect(rig.read('mine.txt')).toBe('my own edit\n');
  rig.write({ 'mine.txt': 'start\n' });
  expect(await rig.run('1', ...cluster.flags)).toExit(0);
  expect(rig.read('mine.txt')).toBe('built\n');
  expect(rig.agent.trace()).toEqual(['implement 1.1', 'review 1.1']);

  // What a unit has written to such a file is sent to the next. The worker's own ignore rules hide nothing.
  rig.write({ [join(worker.home, '.config/git/ignore')]: 'notes.txt\n' });
  rig.agent.on({ role: 'implement', unit: '2.1' }, { write: { 'hidden.txt': 'first\n', 'notes.txt': 'new\n' } });
  rig.agent.on({ role: 'implement', unit: '2.2' }, { write: { 'hidden.txt': 'second\n' } });
  expect(await rig.run('2', ...cluster.flags)).toExit(0);
  expect(rig.read('hidden.txt')).toBe('second\n');
  expect(rig.read('notes.txt')).toBe('new\n');
  expect(cluster.everythingSent()).not.toMatch(new RegExp(`my own edit|${token}`));
}, 120_000);
