import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { Rig } from '../support/rig.ts';

test('debug.log has what a bug report needs, and no secret or prompt', async () => {
  const rig = new Rig({ phases: { 4: [{ id: '4.1', checks: ['echo printed-$((1 + 1)); exit 7'] }] } });
  rig.env.SOME_TOKEN = 'very-secret-value';
  const flags = ['--no-review', '--allow-red', '--max-attempts', '1'];
  expect(await rig.run('4', ...flags, '--note', 'use very-secret-value')).toExit(1);

  const [run] = readdirSync(rig.path('.git/phase-run/runs'));
  const text = rig.read(`.git/phase-run/runs/${run}/debug.log`);
  const lines = text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const job = `${run}/wave-1`;
  for (const line of [
    { msg: 'started', version: manifest.version, node: process.version },
    { msg: 'run.started', cwd: rig.root, argv: expect.arrayContaining([...flags, 'use [masked]']) },
    { msg: 'wave.opened', job, units: ['4.1'] },
    { msg: 'call.started', job, role: 'implement', attempt: 1 },
    { msg: 'process', program: 'sh', exitCode: 7, ms: expect.any(Number) },
    { msg: 'gate.finished', job, result: expect.objectContaining({ gate: 'verify', status: 'FAIL' }) },
    { msg: 'run.ended', exitCode: 1, ending: expect.objectContaining({ kind: 'attempts-used' }) },
  ])
    expect(lines).toContainEqual(expect.objectContaining(line));
  expect(text).not.toMatch(/very-secret-value|printed-2|SPRINT RESULT/);
});
