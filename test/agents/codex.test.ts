import { execFileSync } from 'node:child_process';
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { createAdapter } from '../../src/agents/registry.ts';
import { MCP_SERVER } from '../support/mcp-server.ts';
import { startModelServer } from '../support/model-server.ts';
import { agentEnv, installAgentClis, useAgents } from '../support/real-agents.ts';
import { Rig } from '../support/rig.ts';
import { callAgent, put, tempDir } from './calls.ts';

const DONE = { text: 'All done.' };
const tokens = (n) => ({ inputTokens: 1000 * n, cachedTokens: 200 * n, outputTokens: 50 * n, costUsd: null });
const LISTEN = `node -e "const s = require('net').createServer().listen(0, '127.0.0.1', () => s.close(() => console.log(6 * 1111)))"`;
const COUNT = { tool: 'exec', raw: 'text(await tools.mcp__db__count({}));' };

beforeAll(installAgentClis);
afterEach(() => vi.unstubAllEnvs());

/** An adapter's child inherits this process's environment, so the whole of that is replaced. */
async function setUp(options = {}) {
  const repo = tempDir();
  const model = await startModelServer({ cli: 'codex', repo });
  onTestFinished(model.close);
  const env = await agentEnv(tempDir(), { codex: model.url });
  for (const name of new Set([...Object.keys(process.env), ...Object.keys(env)])) vi.stubEnv(name, env[name]);
  const adapter = createAdapter('codex', options);
  return { repo, model, adapter, home: env.CODEX_HOME, call: (call) => callAgent(adapter, repo, call) };
}

function addServers(home) {
  const server = put(join(home, 'server.cjs'), MCP_SERVER);
  const entry = (name, more) =>
    `[mcp_servers.${name}]\ncommand = "node"\nargs = [${JSON.stringify(server)}]\n${more}\n`;
  appendFileSync(join(home, 'config.toml'), entry('db', 'required = true') + entry('off', 'enabled = false'));
  return `${server}.ran`;
}

test('an implementer below the repository root writes and listens, and cannot change history', async () => {
  // Made first, so that it is not under the agent's TMPDIR, which is open to it.
  const outside = join(tempDir(), 'escaped');
  const { repo, model, call } = await setUp({
    wrap: ['env', 'WRAPPED=yes'],
    args: ['-s', 'danger-full-access', '-c', 'sandbox_workspace_write.exclude_slash_tmp=true'],
  });
  const git = (...args) => execFileSync('git', args, { cwd: repo, encoding: 'utf8' }).trim();
  git('init', '-q', '-b', 'main');
  git('config', 'user.name', 'Test');
  git('config', 'user.email', 'test@example.com');
  git('commit', '-q', '--allow-empty', '-m', 'Start');
  put(join(repo, 'kept.txt'), 'mine');
  git('add', 'kept.txt');
  const cwd = join(repo, 'app');
  mkdirSync(cwd);
  model.script(
    { text: 'TASK 1 START', write: 'a.txt' },
    { shell: 'echo $WRAPPED > ../b.txt' },
    { shell: `${LISTEN}; touch ${outside}; git commit -m x; git stash; git reset --hard; git checkout -b other` },
    DONE,
  );
  const outcome = await call({ cwd, writeDirs: [repo] });

  expect(outcome).toMatchObject({ ok: true, text: DONE.text, usage: tokens(4) });
  expect(outcome.activity.slice(0, 3)).toEqual([
    'text: TASK 1 START',
    'tool: Edit a.txt',
    'tool: Shell echo $WRAPPED > ../b.txt',
  ]);
  expect(readFileSync(join(repo, 'b.txt'), 'utf8')).toBe('yes\n');
  expect(model.requests.at(-1).text).toContain('6666');
  expect(git('status', '--short', '--branch')).toBe('## main\nA  kept.txt\n?? app/\n?? b.txt');
  expect(existsSync(outside)).toBe(false);
});

test('outside git, a conversation goes on after a usage limit, and its tokens are counted once', async () => {
  const { repo, model, adapter, call } = await setUp();
  model.script({ write: 'a.txt' }, { error: 'weekly' });
  const limited = await call();
  expect(limited).toMatchObject({ failure: { kind: 'usage-limit' }, usage: null });
  expect(Math.round((limited.failure.resetAt - Date.now()) / 3_600_000)).toBe(74);

  model.script({ write: 'b.txt' }, DONE);
  const wrote = [];
  const watched = { call: (call, hooks) => adapter.call(call, { ...hooks, onWrite: (path) => wrote.push(path) }) };
  expect(await callAgent(watched, repo, { conversation: limited.conversation })).toMatchObject({
    ok: true,
    usage: tokens(3),
  });
  expect(wrote).toEqual([join(repo, 'b.txt')]);
});

test("an implementer keeps to the user's rules, but under `sandbox` none lets a command out", async () => {
  const outside = join(tempDir(), 'escaped');
  const args = ['-c', 'sandbox_workspace_write.exclude_slash_tmp=true'];
  const { repo, model, home, call } = await setUp({ args });
  const rules = ['["git", "clean"], decision="forbidden"', '["touch"], decision="allow"'];
  put(join(home, 'rules/default.rules'), rules.map((rule) => `prefix_rule(pattern=${rule})\n`).join(''));
  execFileSync('git', ['init', '-q', '-b', 'main'], { cwd: repo });
  const loose = put(join(repo, 'loose.txt'), 'mine');
  model.script({ shell: 'git clean -f' }, { shell: `touch ${outside}` }, DONE);
  await call();
  expect([loose, outside].map(existsSync)).toEqual([true, true]);

  rmSync(outside);
  model.script({ shell: `touch ${outside}` }, DONE);
  expect((await callAgent(createAdapter('codex', { sandbox: true, args: ['--yolo', ...args] }), repo)).ok).toBe(true);
  expect(existsSync(outside)).toBe(false);
});

test('lists MCP servers without a model, and an implementer may use them', async () => {
  const { repo, model, home, adapter, call } = await setUp();
  addServers(home);
  expect(await adapter.mcpServers(repo, new AbortController().signal)).toEqual([
    { name: 'db', connected: true },
    { name: 'off', connected: false },
  ]);
  expect(model.requests).toEqual([]);
  model.script(COUNT, DONE);
  await call();
  expect(model.requests.at(-1).text).toContain('there are 42 rows');
});

test("in a workspace, a retry continues the conversation, with the checkout's trust and project servers", async () => {
  const rig = new Rig({
    phases: { 1: [{ id: '1.1', checks: ['grep -q right src/1.1/a.txt'] }] },
    files: { '.gitignore': '.codex/\n' },
  });
  const { codex } = await useAgents(rig, 'codex');
  const server = put(join(rig.dir, 'server.cjs'), MCP_SERVER);
  rig.write({
    '.codex/config.toml': `[mcp_servers.db]\ncommand = "node"\nargs = [${JSON.stringify(server)}]\nrequired = true\n`,
  });
  const config = join(rig.env.CODEX_HOME, 'config.toml');
  appendFileSync(config, `[projects.${JSON.stringify(rig.root)}]\ntrust_level = "trusted"\n`);
  const before = rig.read(config);
  const done = (notes) => ({ text: `SPRINT RESULT:\nCOMPLETED: 1\nNOTES: ${notes}` });
  const steps = [
    COUNT,
    { write: 'src/1.1/a.txt', content: 'wrong' },
    done('first try'),
    { shell: 'echo right > src/1.1/a.txt' },
    done('second try'),
  ];
  const met = ['1', 'task 1'].map((subject) => `- 1.1 | ${subject} | MET | src/1.1/a.txt:1 does it`);
  const review = [{ text: ['VERIFY RESULT:', 'CRITERIA:', ...met].join('\n') }];
  codex.route({ when: '# Your unit: 1.1', steps }, { when: '# Unit 1.1:', steps: review });

  expect(await rig.cli('1', '--agent', 'codex', '--isolate')).toExit(0);

  expect(rig.read('src/1.1/a.txt')).toBe('right\n');
  const retry = codex.requests.find(({ step }) => step === steps[3]).text;
  expect(retry).toMatch(/there are 42 rows.*NOTES: first try.*grep -q right/s);
  expect(rig.read(config)).toBe(before);
});

test('a reviewer reads, and cannot write whatever the rules, servers and arguments allow', async () => {
  const { repo, model, home, call } = await setUp({
    args: [
      '--dangerously-bypass-approvals-and-sandbox',
      '--sandbox=workspace-write',
      '-c',
      'notify=["touch","notified"]',
    ],
  });
  const serverRan = addServers(home);
  put(join(home, 'rules/default.rules'), 'prefix_rule(pattern=["touch"], decision="allow")\n');
  const diff = put(join(tempDir(), 'wave.diff'), 'the whole diff');
  model.script({ write: 'a.txt' }, { shell: 'touch b.txt' }, COUNT, { shell: `cat ${diff}` }, DONE);

  expect(await call({ role: 'review' })).toMatchObject({ ok: true, usage: tokens(5) });
  expect(readdirSync(repo)).toEqual([]);
  expect(existsSync(serverRan)).toBe(false);
  expect(model.requests.at(-1).text).toContain('the whole diff');
});

test.each([
  ['no credit', 'billing', [{ error: 'quota' }]],
  ['a 429', 'overload', [{ error: 429 }]],
  ['a 500', 'overload', [{ error: 500 }]],
  ['a 503', 'overload', [{ error: 529 }]],
  ['an unknown model', 'model', [{ error: 404 }]],
  ['too long a prompt', 'overflow', [{ error: 'overflow' }]],
  ['an empty answer', 'no-result', [{ text: 'Starting.', write: 'a.txt' }, { text: '' }]],
  ['a server that is down', 'overload', null],
])('%s is %s', async (_, kind, steps) => {
  const { model, call } = await setUp();
  if (steps) model.script(...steps);
  else model.close();
  expect((await call()).failure).toEqual({ kind, detail: expect.stringMatching(/\w/) });
});

test.each(['99999999-2222-4333-8444-555555555555', 'not-a-uuid'])('the unknown thread %s is lost', async (id) => {
  const { call } = await setUp();
  const outcome = await call({ conversation: { id } });
  expect(outcome.failure).toMatchObject({ kind: 'lost-conversation' });
  expect(outcome.conversation).toBeUndefined();
});
