import { execFileSync } from 'node:child_process';
import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { codexAdapter } from '../../src/agents/adapters/codex.ts';
import { geminiAdapter } from '../../src/agents/adapters/gemini.ts';
import { opencodeAdapter } from '../../src/agents/adapters/opencode.ts';
import { browserTool } from '../../src/agents/browser-tool.ts';
import { browser, browserTest } from '../support/browser.ts';
import { startModelServer } from '../support/model-server.ts';
import { agentEnv, installAgentClis, useAgents } from '../support/real-agents.ts';
import { Rig } from '../support/rig.ts';
import { callAgent, put, tempDir } from './calls.ts';

const STARTED = 'the given browser was started';

const PAGE = `<!doctype html><title>Till</title><link rel="icon" href="data:,"><h1>Till</h1>
<button onclick="this.textContent = 'Paid ' + 6 * 7">Pay</button>\n`;

beforeAll(installAgentClis);

browserTest('Claude Code clicks a button as the wave tester, and leaves no browser or file behind', async () => {
  const rig = new Rig({
    phases: { 1: [{ id: '1.1', tasks: [{ module: 'index.html' }], extra: '### Verification\n- ui: /index.html' }] },
    config: `ui:\n  browser: ${JSON.stringify(browser)}\n`,
  });
  const { claude } = await useAgents(rig, 'claude');
  // Every process of a browser, and of its server, names a folder of the rig's.
  const running = () =>
    execFileSync('ps', ['-Aww', '-o', 'args='], { encoding: 'utf8' })
      .split('\n')
      .filter((line) => line.includes(rig.dir));
  const said = () => claude.requests.at(-1).text;
  let during = [];
  const met = ['1', 'task 1'].map((subject) => `- 1.1 | ${subject} | MET | index.html:2 does it`);
  const testing = [
    {
      tool: 'mcp__browser__browser_navigate',
      get args() {
        return { url: new URL('/index.html', /Base URL: (\S+)/.exec(said())[1]).href };
      },
    },
    { tool: 'mcp__browser__browser_click', args: { element: 'Pay', target: 'button' } },
    { tool: 'mcp__browser__browser_snapshot', args: {} },
    {
      tool: 'mcp__browser__browser_take_screenshot',
      get args() {
        during = running();
        return { filename: 'paid.png', type: 'png', scale: 'css' };
      },
    },
    { text: 'WAVE TEST RESULT:\nSTATUS: PASS' },
  ];
  claude.route(
    { when: 'Base URL:', steps: testing },
    {
      when: '# Your unit: 1.1',
      steps: [{ write: 'index.html', content: PAGE }, { text: 'SPRINT RESULT:\nCOMPLETED: 1' }],
    },
    { when: '# Unit 1.1:', steps: [{ text: ['VERIFY RESULT:', 'CRITERIA:', ...met].join('\n') }] },
  );

  expect(await rig.cli('1')).toExit(0);

  const asked = (step) => claude.requests.find((request) => request.step === testing[step]).text;
  expect(asked(1)).not.toContain('Paid 42');
  expect(asked(3)).toContain('button "Paid 42"');
  expect(rig.statuses(1)).toEqual({ 1.1: ['x'] });
  const shots = readdirSync(rig.dir, { recursive: true }).filter((path) => path.endsWith('paid.png'));
  expect(shots).toEqual([expect.stringMatching(/^project\/\.git\//)]);
  expect(during.join('\n')).toContain('--user-data-dir');
  expect(running()).toEqual([]);
});

/** A wave tester on a real CLI that sees nothing of this process's environment. A script stands in for the browser. */
async function tester(cli, adapter) {
  const [dir, cwd] = [tempDir(), tempDir()];
  const model = await startModelServer({ cli, repo: cwd });
  onTestFinished(model.close);
  const env = await agentEnv(dir, { [cli]: model.url });
  onTestFinished(() => vi.unstubAllEnvs());
  for (const name of Object.keys(process.env)) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  const script = put(join(dir, 'browser'), `#!/bin/sh\necho ${STARTED} >&2\nexit 1\n`);
  chmodSync(script, 0o755);
  const tool = browserTool({ browser: script, dir: join(dir, 'output') });
  const agent = adapter({});
  const call = (more) => callAgent(agent, cwd, { role: 'wave-test', tools: [tool], ...more });
  return { model, tool, call, cwd, home: env.HOME };
}

test('Codex may call the browser tool unattended', async () => {
  const { model, call, cwd } = await tester('codex', codexAdapter);
  model.script({ tool: 'browser_close', namespace: 'mcp__browser', args: {} }, { text: 'Closed.' });

  expect(await call({ model: 'house-model' })).toMatchObject({ ok: true, text: 'Closed.' });

  expect(model.requests[0].tools).toContain('mcp__browser.browser_click');
  expect(model.requests[1].text).toContain(STARTED);
  expect(readdirSync(cwd)).toEqual([]);
});

test("Gemini CLI has the browser tool beside the user's server, and its conversation outlives the call", async () => {
  const { model, tool, call, cwd, home } = await tester('gemini', geminiAdapter);
  const file = join(home, '.gemini/settings.json');
  const mine = { mcpServers: { mine: { command: tool.command, args: tool.args } }, mcp: { allowed: ['mine'] } };
  const settings = `// Mine.\n${JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), ...mine })}`;
  put(file, settings);
  model.script({ tool: 'mcp_browser_browser_close', args: {} }, { text: 'Closed.' }, { text: 'Again.' });

  const first = await call({ model: 'gemini-2.5-pro' });

  expect(first).toMatchObject({ ok: true, text: 'Closed.' });
  expect(model.requests[0].tools).toEqual(
    expect.arrayContaining(['mcp_browser_browser_click', 'mcp_mine_browser_click']),
  );
  expect(model.requests[1].text).toContain(STARTED);
  expect(await call({ model: 'gemini-2.5-pro', conversation: first.conversation })).toMatchObject({ text: 'Again.' });
  expect(model.requests.at(-1).text).toContain('Closed.');
  expect(readFileSync(file, 'utf8')).toBe(settings);
  expect(readdirSync(cwd)).toEqual([]);
});

test('OpenCode may call the browser tool unattended', async () => {
  const { model, call, cwd } = await tester('opencode', opencodeAdapter);
  model.script({ tool: 'browser_browser_close', args: {} }, { text: 'Closed.' });

  expect(await call()).toMatchObject({ ok: true, text: 'Closed.' });

  expect(model.requests[0].tools).toContain('browser_browser_click');
  expect(model.requests[1].text).toContain(STARTED);
  expect(readdirSync(cwd)).toEqual([]);
});
