import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { digest } from '../../src/system/hash.ts';
import { Rig } from '../support/rig.ts';

const [CLAUDE, OTHERS] = ['.claude', '.agents'].map((home) => `${home}/skills/phase-run/SKILL.md`);

test('install writes the skill for every agent, updates an old copy and keeps an edited one', async () => {
  const rig = new Rig();
  expect(await rig.cli('skills', 'install')).toExit(0);
  const skill = rig.read(CLAUDE);
  expect(skill).toMatch(/^---\nname: phase-run\ndescription: /);
  expect(skill).toContain(readFileSync('skills/shared/phase-format.md', 'utf8'));
  expect(rig.read(OTHERS)).toBe(skill);

  const stamp = digest(Buffer.from('Old\n')).slice(0, 12);
  const edited = skill.replace('# Working with', '# How we use');
  rig.write({ [CLAUDE]: edited, [OTHERS]: `Old\n\n<!-- Written by phase-run skills install: ${stamp} -->\n` });
  const again = await rig.cli('skills', 'install');
  expect(again.stdout).toMatch(/Kept \.claude.*edited.*\n.*Updated \.agents/);
  expect([rig.read(CLAUDE), rig.read(OTHERS)]).toEqual([edited, skill]);
});

test('a run uses an ejected prompt, which is never overwritten, and not the interactive skill', async () => {
  const rig = new Rig({ phases: { 1: ['1.1'] } });
  const copy = '.phase-run/skills/implement/SKILL.md';
  expect(await rig.cli('skills', 'eject', 'implement')).toExit(0);
  expect(rig.read(copy)).toBe(readFileSync('skills/implement/SKILL.md', 'utf8'));

  rig.write({ [copy]: `${rig.read(copy)}\nName everything after birds.\n` });
  expect(await rig.cli('skills', 'eject', 'implement')).toExit(2);
  expect(await rig.cli('skills', 'install')).toExit(0);
  expect(await rig.run('1', '--no-review')).toExit(0);
  expect(rig.agent.calls[0].prompt).toContain('Name everything after birds.');
  expect(rig.agent.calls[0].prompt).not.toContain('skills/phase-run');
});

test.each([
  ['reviewer', 'Did you mean review?'],
  ['../review', 'Name one of: implement'],
])('eject refuses the role %s', async (role, hint) => {
  const rig = new Rig({ git: 'none' });
  const refused = await rig.cli('skills', 'eject', role);

  expect(refused).toExit(2);
  expect(refused.stderr).toContain(hint);
  expect(rig.exists('.phase-run')).toBe(false);
});
