import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { inOrder } from '../support/cli-process.ts';
import { Rig, until } from '../support/rig.ts';

test("a run's timeline, and a unit's calls with the verdicts between them", async () => {
  const rig = new Rig({ phases: { 4: ['4.1', '4.2'] }, config: 'check: "true"\n' });
  expect((await rig.cli('log')).stdout).toContain('phase-run status');
  rig.agent.on({ role: 'review', attempt: 1 }, { verdicts: { '4.2 | 1': 'NOT_MET | README.md:1 is wrong' } });
  const answer = 'All \u001b[2Jdone with s3cret-value-1\nSPRINT RESULT:\nCOMPLETED: 1\n';
  rig.agent.on({ role: 'implement', unit: '4.2' }, { answer });
  expect(await rig.run('4')).toExit(0);
  expect(await rig.run('4')).toExit(0);
  rig.env.LATE_TOKEN = 's3cret-value-1';

  const timeline = await rig.cli('log', '--follow');
  expect(timeline).toExit(0);
  expect(timeline.stdout).toMatch(inOrder('\\d\\d:\\d\\d:\\d\\d Wave 1', '↻ Verify — 4.2', '✓ Verify', '✓ Done'));

  const { stdout } = await rig.cli('log', 'Sprint 4.2');
  expect(stdout).toMatch(
    inOrder(
      'The implementer \\(command, attempt 1\\)',
      '1. Build piece 1 of 4.2',
      'implement/prompt.md',
      '│ All done with \\[masked\\]',
      'The reviewer \\(command, attempt 1, with 4.1\\)',
      '✗ Verify \\(attempt 1\\): FAIL',
      'The implementer \\(command, attempt 2\\)',
      'Told to fix:\n.*README.md:1 is wrong',
      '✓ Verify \\(attempt 2\\): PASS',
      'phase-run diff 4.2',
    ),
  );
  expect(stdout).not.toContain('The goal of 4.2');
  const other = (await rig.cli('log', '4.1', '--prompt')).stdout;
  expect(other).toMatch(inOrder('│ .*The goal of 4.1', 'FAIL, because of 4.2'));

  const mistyped = await rig.cli('log', '4.22');
  expect(mistyped).toExit(2);
  expect(mistyped.stderr).toContain('Did you mean `phase-run log 4.2`?');

  const call = rig.journal().find(({ type, units }) => type === 'call.started' && units[0] === '4.2');
  rmSync(`${call.dir}/activity.jsonl`);
  rig.write({ [`${call.dir}/stdout.log`]: 'raw line\n' });
  expect((await rig.cli('log', '4.2')).stdout).toMatch(/The end of its transcript:\n.*│ raw line/);
  rmSync(rig.path('.git/phase-run/runs'), { recursive: true });
  expect((await rig.cli('log', '4.2')).stdout).toMatch(inOrder('Build piece 1', 'were pruned', 'PASS'));
});

test('--follow prints as it happens, until the run is killed or ends', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] }, git: 'none' });
  const first = rig.agent.hold({ role: 'implement' }, { sh: 'echo reading the code' });
  const doomed = rig.start('4');
  await first.reached();
  const unit = rig.spawn(['phase-run', 'log', '4.1', '--follow']);
  await until(() => unit.output.includes('Told to do'));
  const call = rig.path(`docs/phases/.runs/runs/${/runs\/([^/]+\/001-implement)/.exec(unit.output)[1]}`);
  const action = JSON.stringify({ v: 1, ts: new Date().toISOString(), kind: 'tool', text: 'Edit a.ts' });
  await rig.sh(`echo '${action}' >> ${call}/activity.jsonl`);
  await until(() => unit.output.includes('$ Edit a.ts'));
  await doomed.kill('SIGKILL');
  const cut = await unit.ended();
  expect(cut).toExit(0);
  expect(cut.stdout).toMatch(inOrder('It never answered', `pid ${doomed.pid}\\) is gone`, 'To resume'));

  const second = rig.agent.hold({ role: 'review' });
  const run = rig.start('4');
  await second.reached();
  const timeline = rig.spawn(['phase-run', 'log', '-f']);
  await until(() => timeline.output.includes('Review — 4.1'));
  second.release();
  expect(await run.ended()).toExit(0);
  const { stdout } = await timeline.ended();
  expect(stdout).toMatch(inOrder('Review — 4.1', '✓ Verify', '✓ Done'));
  expect(stdout.match(/Review — 4\.1/g)).toHaveLength(1);
});
