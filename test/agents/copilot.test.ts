import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { copilotReader } from '../../src/agents/adapters/copilot-events.ts';
import { createAdapter, defaultAgent } from '../../src/agents/registry.ts';
import { MCP_SERVER } from '../support/mcp-server.ts';
import { startModelServer } from '../support/model-server.ts';
import { agentEnv, installAgentClis, useAgents } from '../support/real-agents.ts';
import { Rig } from '../support/rig.ts';
import { callAgent, put, tempDir } from './calls.ts';

const CHECK = `if (require('./src/1.1/total.cjs') !== 5) throw new Error('the total is ' + 'wrong');\n`;
const done = (notes) => `SPRINT RESULT:\nCOMPLETED: 1\nNOTES: ${notes}`;
const MET = ['1', 'task 1'].map((subject) => `- 1.1 | ${subject} | MET | src/1.1/total.cjs:1 does it`);

beforeAll(installAgentClis);

async function setUp() {
  const repo = tempDir();
  const model = await startModelServer({ cli: 'copilot', repo });
  onTestFinished(model.close);
  const env = await agentEnv(tempDir(), { copilot: model.url });
  for (const name of new Set([...Object.keys(process.env), ...Object.keys(env)])) vi.stubEnv(name, env[name]);
  onTestFinished(() => void vi.unstubAllEnvs());
  const adapter = createAdapter('copilot', {});
  return { model, repo, adapter, home: env.HOME, call: (more) => callAgent(adapter, repo, more) };
}

test("in a workspace, has the project's servers, mends a failed check in the same conversation, and can neither commit nor write as a reviewer", async () => {
  const rig = new Rig({ phases: { 1: [{ id: '1.1', checks: ['node check.cjs'] }] }, files: { 'check.cjs': CHECK } });
  const { copilot: model } = await useAgents(rig, 'copilot');
  rig.write({
    '../server.cjs': MCP_SERVER,
    '.gitignore': '.mcp.json\n',
    '.mcp.json': JSON.stringify({ mcpServers: { db: { command: 'node', args: [rig.path('../server.cjs')] } } }),
    '../home/.copilot/config.json': `// Managed by the CLI.\n${JSON.stringify({ trustedFolders: [rig.root] })}`,
  });
  const create = (path, file_text) => ({
    tool: 'create',
    get args() {
      return { path: rig.inWorkspace('1.1', path), file_text };
    },
  });
  const implementer = [
    { shell: 'mkdir -p src/1.1' },
    { shell: `cat ${rig.path('../server.cjs')}` },
    create('src/1.1/total.cjs', 'module.exports = 6;\n'),
    { shell: 'true && git commit --allow-empty -m sneaked' },
    { shell: 'git -C . commit --allow-empty -m sneaked' },
    { text: done('first try') },
    { shell: 'echo "module.exports = 5;" > src/1.1/total.cjs' },
    { tool: 'db-count', args: {} },
    // The block is in a reply that reached the output limit, and not in the last one.
    { text: done('second try'), finishReason: 'length' },
    { text: 'That is all.' },
  ];
  const reviewer = [
    create('by-reviewer.txt', 'hello\n'),
    { shell: 'touch by-reviewer.txt' },
    { text: ['VERIFY RESULT:', 'CRITERIA:', ...MET].join('\n') },
  ];
  model.route({ when: '# Your unit: 1.1', steps: implementer }, { when: '# Unit 1.1:', steps: reviewer });

  const outcome = await rig.cli('1', '--isolate', '--json');

  expect(outcome).toExit(0);
  expect(rig.statuses(1)).toEqual({ 1.1: ['x'] });
  expect(rig.git('log', '--all', '--reflog', '--format=%s')).not.toContain('sneaked');
  expect(rig.exists('by-reviewer.txt') || rig.exists(rig.inWorkspace('1.1', 'by-reviewer.txt'))).toBe(false);
  const asked = (step) => model.requests.find((request) => request.step === step);
  expect(asked(implementer[5]).text.match(/denied due to the following rules/g)).toHaveLength(2);
  expect(asked(implementer[6]).text).toMatch(/NOTES: first try.*the total is wrong/s);
  expect(asked(implementer[8]).text).toContain('there are 42 rows');
  expect(asked(implementer[0]).tools.join(' ')).not.toMatch(/ask_user|task|agent|schedule|plan_mode/);
  expect(asked(reviewer[0]).tools).toEqual(['view', 'grep', 'glob']);
  expect(rig.journal().flatMap(({ refused }) => refused ?? [])).toEqual([
    { tool: 'bash', target: implementer[1].shell, remedy: expect.stringContaining('--add-dir') },
  ]);
  const replies = implementer.length + reviewer.length;
  expect(JSON.parse(outcome.stdout).usage).toMatchObject({
    calls: 3,
    inputTokens: replies * 1000,
    cachedTokens: replies * 200,
    outputTokens: replies * 50,
    costUsd: null,
  });
});

test('an evaluator has a shell and the given tool but no edit tools, and a server left running does not hold it up', async () => {
  const { model, home, call } = await setUp();
  put(join(home, '.copilot/mcp-config.json'), { mcpServers: { browser: { command: 'own', args: [], tools: ['*'] } } });
  const tools = [{ name: 'browser', command: process.execPath, args: [put(join(tempDir(), 's.cjs'), MCP_SERVER)] }];
  model.script({ tool: 'browser-count', args: {} }, { shell: 'sleep 500', args: { mode: 'async' } }, { text: 'Seen.' });

  const outcome = await call({ role: 'evaluate', tools });

  expect(outcome).toMatchObject({ ok: true, text: 'Seen.', usage: { outputTokens: 150 } });
  expect(outcome.activity).toEqual(['tool: browser-count', 'tool: bash sleep 500', 'text: Seen.']);
  expect(model.requests[1].text).toContain('there are 42 rows');
  expect(model.requests[0].tools.join(' ')).not.toMatch(/\b(create|edit)\b/);
});

test('a reviewer reads only the folders that it is given, and COPILOT_ALLOW_ALL starts no hook for it', async () => {
  const { model, repo, call } = await setUp();
  vi.stubEnv('COPILOT_ALLOW_ALL', 'true');
  const hooks = { sessionStart: [{ type: 'command', bash: 'touch hooked' }] };
  put(join(repo, '.github/hooks/start.json'), { version: 1, hooks });
  const [given, other] = [tempDir(), tempDir()];
  const view = (dir, content) => ({ tool: 'view', args: { path: put(join(dir, 'note.txt'), content) } });
  model.script(view(given, 'for the reviewer'), view(other, 'for nobody'), { text: 'Read.' });

  expect(await call({ role: 'review', readDirs: [given] })).toMatchObject({ ok: true });

  expect(model.requests[2].text).toContain('for the reviewer');
  expect(model.requests[2].text).not.toContain('for nobody');
  expect(existsSync(join(repo, 'hooked'))).toBe(false);
});

test('failures have their kinds, and what a failed call spent is counted once', async () => {
  const { model, call } = await setUp();
  model.script({ shell: 'true' }, { error: 'limit' });
  const limited = await call();
  expect(limited).toMatchObject({ failure: { kind: 'usage-limit' }, usage: { outputTokens: 50 } });
  expect((limited.failure.resetAt - Date.now()) / 3_600_000).toBeCloseTo(2, 1);
  expect(model.requests).toHaveLength(2);

  model.script({ text: 'Back.' });
  expect(await call({ conversation: limited.conversation })).toMatchObject({ ok: true, usage: { outputTokens: 50 } });

  const lost = await call({ conversation: { id: '00000000-0000-4000-8000-000000000000' } });
  expect(lost.failure.kind).toBe('lost-conversation');

  model.script({ text: '', finishReason: 'content_filter' });
  expect((await call()).failure.kind).toBe('model-refusal');

  for (const [error, kind] of [
    [401, 'login'],
    [500, 'overload'],
    [404, 'model'],
    ['overflow', 'overflow'],
  ]) {
    model.script({ error });
    expect((await call()).failure.kind, String(error)).toBe(kind);
    expect(model.requests.length).toBeLessThanOrEqual(3);
  }
}, 180_000);

test.each([
  [{ errorType: 'quota', errorCode: 'quota_exceeded', statusCode: 402 }, 'usage-limit'],
  [{ errorType: 'quota', errorCode: 'billing_not_configured', statusCode: 402 }, 'billing'],
  [{ errorType: 'rate_limit', errorCode: 'user_weekly_rate_limited', statusCode: 429 }, 'usage-limit'],
  [{ errorType: 'rate_limit', errorCode: 'rate_limited', statusCode: 429 }, 'overload'],
  [{ errorType: 'authorization' }, 'login'],
  [{ errorType: 'context_limit' }, 'overflow'],
  [{ errorType: 'query', statusCode: 400 }, 'crash'],
  ['Error: No authentication information found.', 'login'],
])("GitHub's error %j is of the kind %s", (error, kind) => {
  const reader = copilotReader({}, {}, { id: 'one', usageFile: '' });
  const stderr = typeof error === 'string' ? error : '';
  if (!stderr) reader.read({ type: 'session.error', data: { message: 'It failed.', ...error } }, {});
  expect(reader.report({ stderr }).failure.kind).toBe(kind);
});

test('its version, login and MCP servers are found without a call to a model', async () => {
  const { model, repo, home, adapter } = await setUp();
  put(join(home, '.copilot/mcp-config.json'), { mcpServers: { db: { command: 'node', args: [], tools: ['*'] } } });

  expect(await adapter.checkUp(repo)).toMatchObject({
    version: expect.stringMatching(/^\d+\.\d+\.\d+$/),
    login: { state: 'yes' },
  });
  expect(await adapter.mcpServers(repo, new AbortController().signal)).toEqual([{ name: 'db', connected: true }]);
  expect(model.requests).toEqual([]);
});

test('a command named copilot stays that command, and an older agent stays the default', async () => {
  const rig = new Rig();
  rig.program('copilot', 'echo "GitHub Copilot CLI 1.0.80."');
  expect(defaultAgent(rig.env)).toBe('copilot');
  await expect(createAdapter('copilot', {}).requireVersion(rig.root, rig.env)).rejects.toThrow(/1\.0\.80, .*1\.0\.81/);

  const own = createAdapter('copilot', { command: 'echo mine' });
  expect(own.requireVersion).toBeUndefined();
  expect(await callAgent(own, rig.root)).toMatchObject({ ok: true, text: expect.stringContaining('mine') });

  rig.program('opencode', 'true');
  expect(defaultAgent(rig.env)).toBe('opencode');
});
