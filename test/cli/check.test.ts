import { expect, test } from 'vitest';
import { phaseFile, planPath, Rig } from '../support/rig.ts';

test('a sound plan passes with its warnings, with no agent and nothing written', async () => {
  const rig = new Rig({ phases: { 4: ['4.1', { id: '4.2', criteria: [] }] } });
  const before = rig.everything();

  const checked = await rig.cli('check');

  expect(checked).toExit(0);
  expect(checked.output).toMatch(/4\.2.*criteria/i);
  expect(rig.everything()).toEqual(before);
});

test('every error of every plan is given at once, with its place, and a run refuses with the same', async () => {
  const broken = phaseFile(4, [
    { id: '4.1', tasks: [{ status: 'perhaps' }] },
    { id: '4.2', depends: 'Sprint 4.9' },
  ]);
  const rig = new Rig({ phases: { 3: ['3.1'], 4: broken, 5: '# Phase 5\n\nNothing yet.\n' } });
  const line = broken.split('\n').findIndex((text) => text.includes('perhaps')) + 1;

  const [all, one, run, empty] = await Promise.all([
    rig.cli('check'),
    rig.cli('check', planPath(3)),
    rig.run('4'),
    rig.run('5'),
  ]);

  for (const refused of [all, run]) {
    expect(refused).toExit(2);
    expect(refused.output).toMatch(new RegExp(`Phase-4-Work\\.md:${line}:\\d+.*perhaps`));
    expect(refused.output).toMatch(/Phase-4-Work\.md:\d+:\d+.*4\.9/);
  }
  expect(all.output).toContain('Phase-5-Work.md');
  expect(one).toExit(0);
  expect(empty).toExit(2);
  expect(rig.agent.calls).toEqual([]);
});

test('the config is checked too', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] }, config: 'paralel: 2\n' });

  const checked = await rig.cli('check');

  expect(checked).toExit(2);
  expect(checked.output).toMatch(/paralel[\s\S]*parallel/);

  const misspelt = await new Rig({ phases: { 4: ['4.1'] }, config: 'agent: cluade\n' }).cli('check');
  expect(misspelt).toExit(2);
  expect(misspelt.output).toMatch(/phase-run\.yaml:\d+[\s\S]*"cluade"[\s\S]*"claude"/);
});

test('a dependency on a phase that has no file is a warning, which a run gives once', async () => {
  const rig = new Rig({ phases: { 4: [{ id: '4.1', depends: 'Sprint 1.2' }] } });
  for (const args of [['check'], ['4', '--dry-run']])
    expect(
      (await rig.cli(...args)).output.match(/depends on Sprint 1\.2, whose phase file does not exist/g),
    ).toHaveLength(1);
});
