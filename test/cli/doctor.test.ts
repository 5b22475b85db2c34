import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { featureFiles } from '../support/feature.ts';
import { useAgents } from '../support/real-agents.ts';
import { AGENT, Rig } from '../support/rig.ts';

const OWN = `agent: mine\nagents: { mine: { command: ${AGENT} } }\n`;

async function doctor(rig: Rig, exitCode: number) {
  const outcome = await rig.cli('doctor', '--json');
  expect(outcome).toExit(exitCode);
  return Object.fromEntries(JSON.parse(outcome.stdout).checks.map((check) => [check.name, check]));
}

test('a sound project passes, with nothing run or written', async () => {
  const rig = new Rig({ phases: { 1: ['1.1'] }, config: `${OWN}check: touch ran\nui: { browser: /no/chrome }\n` });
  rig.program('claude', `[ "$1" = --version ] && echo 1.2.3 || echo '{"loggedIn":false}'`);
  const before = rig.everything();
  const outcome = await rig.cli('doctor');

  expect(outcome).toExit(0);
  expect(outcome.stdout).toMatch(/✓ check +touch ran \("check" in phase-run\.yaml\)/);
  expect(outcome.stdout).toMatch(/• claude +1\.2\.3, not logged in.*not in use/);
  expect(outcome.stdout).toMatch(/• browser/);
  expect(outcome.stdout).not.toMatch(/ gh /);
  expect(rig.agent.calls).toEqual([]);
  expect(rig.everything()).toEqual(before);
});

test('every fault is reported at once, each with its fix', async () => {
  const rig = new Rig({
    phases: { 1: [{ id: '1.1', extra: '### Verification\n- ui: /' }], 2: '# No sprints\n' },
    config: 'check: ./missing.sh\nfallback: [codex]\nui: { browser: /no/chrome }\n',
    files: featureFiles(),
  });
  rig.git('config', '--global', '--remove-section', 'user');
  rig.git('config', 'user.useConfigOnly', 'true');
  const found = await doctor(rig, 1);

  for (const name of ['commits', 'agent', 'codex', 'check', 'browser', 'plans'])
    expect(found[name], name).toMatchObject({ status: 'fail', fix: expect.stringMatching(/\w/) });
  expect(found.commits.fix).toContain('user.email');
  expect(found.gh).toMatchObject({ status: 'warn', fix: expect.stringContaining('gh auth login') });
});

test('a broken config is a fault, and what only limits a run is a warning', async () => {
  const rig = new Rig({ git: 'none', config: OWN });
  expect(await doctor(rig, 0)).toMatchObject({
    git: { status: 'warn' },
    check: { status: 'warn' },
    plans: { status: 'warn' },
  });

  rig.write({ 'phase-run.yaml': 'paralel: 2\n' });
  rig.program('claude', 'echo something else');
  expect(await doctor(rig, 1)).toMatchObject({
    config: { status: 'fail', problems: [{ line: 1, hint: expect.stringContaining('parallel') }] },
    claude: { status: 'warn', detail: expect.stringContaining('login unknown') },
  });
});

test('the real CLIs are seen logged out, and with a key, without a call to a model', async () => {
  const rig = new Rig({ config: 'roles: { review: { agent: codex }, fix: { agent: gemini } }\n' });
  const models = await useAgents(rig, 'claude', 'codex', 'gemini', 'opencode');
  for (const name of ['ANTHROPIC_API_KEY', 'GEMINI_API_KEY', 'GOOGLE_GEMINI_BASE_URL']) delete rig.env[name];
  // OpenCode knows from its own catalogue which variables hold a key.
  delete rig.env.OPENCODE_MODELS_PATH;
  const quiet = { privacy: { usageStatisticsEnabled: false }, general: { enableAutoUpdate: false } };
  rig.write({ [join(rig.env.HOME, '.gemini/settings.json')]: JSON.stringify(quiet) });
  rig.edit(join(rig.env.HOME, '.codex/config.toml'), 'model_provider = "scripted"\n', '');

  // Logged out, Codex and Gemini CLI have no scripted server. Whatever they ask of their makers ends here.
  const proxied = [];
  const proxy = createServer((socket) =>
    socket.once('data', (head) => {
      proxied.push(head.toString().split('\r')[0]);
      socket.destroy();
    }),
  );
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  for (const name of ['HTTPS_PROXY', 'https_proxy']) rig.env[name] = `http://127.0.0.1:${proxy.address().port}`;

  const out = await doctor(rig, 1);
  for (const name of ['claude', 'codex', 'gemini'])
    expect(out[name], name).toMatchObject({ status: 'fail', detail: expect.stringContaining('not logged in') });
  expect(out.claude.detail).toMatch(/^\d+\.\d+\.\d+,/);
  expect(out.opencode.detail).toContain('login unknown');

  // Gemini CLI is slow to start, and its login is read without it.
  rmSync(join(rig.dir, 'agents/bin/gemini'));
  rig.program('gemini', 'echo 1.0.0');
  Object.assign(rig.env, { ANTHROPIC_API_KEY: 'dummy-key', CODEX_API_KEY: 'dummy-key', GEMINI_API_KEY: 'dummy-key' });
  const keyed = await doctor(rig, 0);
  for (const name of Object.keys(models)) expect(keyed[name].detail, name).toContain(', logged in');
  expect(JSON.stringify(keyed)).not.toContain('dummy-key');
  expect(Object.values(models).flatMap((model) => model.requests)).toEqual([]);
  expect(proxied).toEqual([]);
}, 120_000);
