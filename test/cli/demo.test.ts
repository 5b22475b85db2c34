import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { statusCells } from '../support/phase-file.ts';
import { Rig } from '../support/rig.ts';

test('the demo builds its plan with a script: isolated sprints, a retry, a caught cheat and a manual task', async () => {
  const rig = new Rig({ git: 'none' });
  rig.program('claude', `touch ${rig.path('called')}; exit 1`);
  rig.write({ [join(rig.env.HOME, '.gitconfig')]: '' });
  rig.write({ [join(rig.env.HOME, '.config/phase-run/config.yaml')]: 'never: read' });
  const outcome = await rig.cli('demo', 'my shop');
  expect(outcome).toExit(0);

  const plan = rig.read('my shop/docs/phases/Phase-1-Receipts.md');
  expect(statusCells(plan)).toEqual({ '1.1': ['x', 'x'], '1.2': ['x', 'x'], '1.3': ['x', 'x', 'MANUAL'] });
  for (const part of ['is a script', '✓ Landed — 1.2', '↻ Verify — 1.2 (attempt 2/3)', 'node src/sample.js']) {
    expect(outcome.output).toContain(part);
  }
  expect(outcome.output).toMatch(/1\.2 \(npm test; criteria 2\/2 met[\s\S]*1\.3 \(npm test; criteria 2\/2 met/);
  expect(outcome.output).toMatch(/1\.1 \(npm test; criteria 1\/1 met[\s\S]*your own project/);
  expect(outcome.output).toMatch(/1\.2 \(attempt 3\/3\): "tax is rounded to the nearest cent".* skipped/);
  expect(rig.read('my shop/test/totals.test.js')).not.toContain('skip');
  expect(outcome.output).not.toMatch(/warning|UNVERIFIED|PARTIAL|asking once more/);
  expect(rig.git('-C', 'my shop', 'worktree', 'list').split('\n')).toHaveLength(1);
  expect(readdirSync(join(rig.env.HOME, '.cache/phase-run/workspaces'))).toEqual([]);
  expect(rig.exists('called')).toBe(false);
  expect((await rig.sh('node "my shop/src/sample.js"')).output).toMatch(/^Total +\$9\.71$/m);
});

test('with no folder it uses a temporary one, and --json keeps stdout to one object', async () => {
  const rig = new Rig();
  const before = rig.everything();
  const outcome = await rig.cli('demo', '--json');
  expect(outcome).toExit(0);
  expect(JSON.parse(outcome.stdout)).toMatchObject({ status: 'done', usage: { calls: 9, costUsd: null } });
  expect(readdirSync(rig.env.TMPDIR).filter((name) => name.startsWith('phase-run-demo-'))).toHaveLength(1);
  expect(rig.everything()).toEqual(before);
});

test.each([
  [['.'], 'not empty'],
  [['README.md'], 'cannot use this folder'],
  [['new', '--no-run', '--json'], 'takes no other flag'],
  [['new', '--model', 'sonnet'], '--model needs --agent'],
])('demo %j is refused and changes nothing', async (args, cause) => {
  const rig = new Rig();
  const before = rig.everything();
  const outcome = await rig.cli('demo', ...args);
  expect(outcome).toExit(2);
  expect(outcome.output).toContain(cause);
  expect(rig.everything()).toEqual(before);
});
