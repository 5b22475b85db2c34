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
