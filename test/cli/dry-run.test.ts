import { expect, test } from 'vitest';
import { Rig } from '../support/rig.ts';

const SPRINTS = [
  { id: '4.0', tasks: [{ status: 'x' }, { status: 'MANUAL' }] },
  {
    id: '4.1',
    title: 'Invoice totals',
    tasks: [{ text: 'Sum the lines', module: 'src/invoice/' }],
    criteria: ['An empty invoice totals 0'],
    depends: 'Sprint 3.2 (rates table)',
    checks: ['touch ran-own'],
  },
  { id: '4.2', depends: 'Sprint 4.1' },
  { id: '4.3', depends: 'Sprint 4.1' },
  { id: '4.4', depends: 'Sprint 4.1', module: 'src/4.3/inner.ts' },
];

test('a dry run shows the waves and checks, needs no agent, and writes nothing', async () => {
  const rig = new Rig({ phases: { 3: ['3.2'], 4: SPRINTS }, config: 'check: touch ran-project\n' });
  const before = rig.everything();

  const [text, json] = await Promise.all([rig.cli('4', '--dry-run'), rig.cli('4', '--dry-run', '--json')]);

  expect(text).toExit(0);
  for (const word of ['4.0', 'Invoice totals', 'src/4.3', 'touch ran-own', 'touch ran-project', 'review', '3.2']) {
    expect(text.output).toContain(word);
  }
  expect(json).toExit(0);
  const { waves, units, warnings } = JSON.parse(json.stdout);
  expect(waves).toEqual([['4.1'], ['4.2', '4.3'], ['4.4']]);
  expect(units.map((unit) => unit.state)).toEqual(['manual', 'open', 'open', 'open', 'open']);
  expect(units[1]).toMatchObject({
    id: '4.1',
    title: 'Invoice totals',
    ui: false,
    dependsOn: ['3.2'],
    tasks: [{ n: 1, text: 'Sum the lines', status: 'open', modules: ['src/invoice/'] }],
    criteria: ['An empty invoice totals 0'],
    checks: ['touch ran-own'],
  });
  expect(JSON.stringify(warnings)).toContain('3.2');
  expect(rig.everything()).toEqual(before);
});

test('the size of a wave follows the config, and flags beat it', async () => {
  const rig = new Rig({ phases: { 4: ['4.1', '4.2', '4.3'] }, config: 'parallel: 2\n' });
  const wavesWith = async (...flags) => JSON.parse((await rig.cli('4', '--dry-run', '--json', ...flags)).stdout).waves;

  expect(await Promise.all([wavesWith(), wavesWith('--parallel', '3'), wavesWith('--sequential')])).toEqual([
    [['4.1', '4.2'], ['4.3']],
    [['4.1', '4.2', '4.3']],
    [['4.1'], ['4.2'], ['4.3']],
  ]);
});
