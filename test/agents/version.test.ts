import { expect, test } from 'vitest';
import { readVersion } from '../../src/agents/check-up.ts';
import { isOlder } from '../../src/agents/version.ts';
import { fakeClaude } from '../support/fake-claude.ts';
import { Rig } from '../support/rig.ts';

test.each([
  ['0.39.0', '0.39.1', true],
  ['0.39.1', '0.39.1', false],
  ['0.99.9', '0.122.0', true],
  ['1.0.0', '0.122.0', false],
  ['1.17', '1.17.1', true],
  ['0.122.0-alpha.3', '0.122.0', false],
])('%s is older than %s: %s', (version, least, older) => {
  expect(isOlder(version, least)).toBe(older);
});

test.each([
  ['claude', '2.1.169 (Claude Code)\n', '2.1.169'],
  ['codex', 'Dev shell 0.3 is ready\ncodex-cli 0.130.0\n', '0.130.0'],
  ['opencode', 'mise 2026.1.2 installs opencode\n1.17.0\nUpdate to 1.19.5\n', '1.17.0'],
  ['gemini', 'Dev shell 0.3 is ready\nnightly\n', null],
  ['copilot', 'GitHub Copilot CLI 1.0.102.\n', '1.0.102'],
  ['codex', 'codex-cli 0.0.0\n', null],
])('the version of %s in %j is %s', (name, output, version) => {
  expect(readVersion(output, name)).toBe(version);
});

/** A Codex that logs its arguments, and does nothing but print this. */
const codex = (rig, says) => rig.program('codex', `echo "$*" >> ${rig.dir}/codex-args; echo '${says}'`);

test.each([
  ['the reviewer', '', ['--gate-agent', 'codex']],
  ['a fallback', 'fallback: [codex]\n', []],
  ['behind a wrapper', 'fallback: [codex]\nagents: { codex: { wrap: [sh, -c, \'"$0" "$@"\'] } }\n', []],
])('a run refuses an old agent that is %s, and changes nothing', async (_, config, flags) => {
  const rig = new Rig({ phases: { 1: ['1.1'] }, config });
  fakeClaude(rig, 0.25);
  codex(rig, 'codex-cli 0.118.0');
  const before = rig.everything();

  const outcome = await rig.cli('1', '--agent', 'claude', ...flags);

  expect(outcome).toExit(2);
  expect(outcome.stderr).toMatch(/"codex" is version 0\.118\.0, and phase-run needs .*npm install -g @openai\/codex/s);
  expect(rig.agent.calls).toEqual([]);
  expect(rig.everything()).toEqual(before);
});

test('a version is asked once for each installation, and one that cannot be read only warns', async () => {
  const rig = new Rig({ phases: { 1: ['1.1'], 2: ['2.1'], 3: ['3.1'] }, config: 'agent: claude\nfallback: [codex]\n' });
  fakeClaude(rig, 0.25);
  codex(rig, 'codex-cli 9.0.0');
  expect(await rig.cli('1')).toExit(0);
  expect(await rig.cli('2')).toExit(0);
  expect(rig.read('../codex-args')).toBe('--version\n');

  codex(rig, 'codex-cli 0.1.0');
  const calls = rig.agent.calls.length;
  expect(await rig.cli('3')).toExit(2);
  expect(rig.agent.calls).toHaveLength(calls);
  const doctor = await rig.cli('doctor');
  expect(doctor).toExit(1);
  expect(doctor.stdout).toMatch(/✗ codex +0\.1\.0.*phase-run needs.*npm install -g @openai\/codex/s);

  codex(rig, 'a nightly build');
  const unread = await rig.cli('3');
  expect(unread).toExit(0);
  expect(unread.stdout + unread.stderr).toContain('The version of the agent "codex" could not be read.');
}, 120_000);
