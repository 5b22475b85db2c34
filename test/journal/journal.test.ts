import { appendFileSync, cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { planPath, Rig } from '../support/rig.ts';

const JOURNAL = '.git/phase-run/journal.jsonl';

test('a torn last line is dropped; a damaged or newer one is refused by its number', async () => {
  const rig = new Rig({ phases: { 4: ['4.1', '4.2'] } });
  expect(await rig.run('4.1')).toExit(0);
  const whole = rig.read(JOURNAL);
  const line = whole.split('\n').length;

  for (const [bad, words] of [
    ['{"v":1,"ty\n', 'damaged'],
    ['{"v":3,"type":"x"}\n', 'newer'],
  ]) {
    rig.write({ [JOURNAL]: whole + bad });
    const refused = await rig.run('4');
    expect(refused).toExit(2);
    expect(refused.output).toMatch(new RegExp(`journal.jsonl:${line}.*${words}`));
  }

  rig.write({ [JOURNAL]: whole });
  appendFileSync(rig.path(JOURNAL), '{"v":1,"type":"wave.op');
  expect(await rig.run('4')).toExit(0);
  expect(rig.journal().at(-1)).toMatchObject({ v: 2, type: 'run.ended', exitCode: 0 });
});

test('an open wave goes on in a copy of the project, and leaves the original alone', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] } });
  rig.write({ 'phase-run.yaml': 'max_attempts: 1\n' });
  expect(await rig.run('4', '--check', 'test ! -d src')).toExit(1);
  const original = rig.everything();
  rig.cwd = join(rig.dir, 'copy');
  cpSync(rig.root, rig.cwd, { recursive: true });

  expect(await rig.run('4', '--check', 'true')).toExit(0);

  expect(rig.agent.trace()).toEqual(['implement 4.1', 'review 4.1']);
  expect(rig.read(`../copy/${planPath(4)}`)).toContain('| x |');
  expect(rig.everything()).toEqual(original);
});
