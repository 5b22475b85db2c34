import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { createAdapter, defaultAgent } from '../../src/agents/registry.ts';
import { startModelServer } from '../support/model-server.ts';
import { claudeEnv, installAgentClis } from '../support/real-agents.ts';
import { callAgent, put, tempDir } from './calls.ts';

const DONE = { text: 'All done.' };
const tokens = (replies) => ({ inputTokens: 1000 * replies, cachedTokens: 200 * replies, outputTokens: 50 * replies });
const MCP_SERVER = `require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'x', version: '1' } },
    'tools/list': { tools: [{ name: 'count', description: 'Counts rows', inputSchema: { type: 'object' } }] },
    'tools/call': { content: [{ type: 'text', text: 'there are 42 rows' }] },
  }[method] ?? {};
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result }));
});`;

beforeAll(installAgentClis);
afterEach(() => vi.unstubAllEnvs());

/** An adapter's child inherits this process's environment, so the whole of that is replaced. */
async function setUp(extraEnv = {}, options = {}) {
  const repo = tempDir();
  const model = await startModelServer({ cli: 'claude', repo });
  onTestFinished(model.close);
  const env = { ...(await claudeEnv(tempDir(), model.url)), ...extraEnv };
  for (const name of new Set([...Object.keys(process.env), ...Object.keys(env)])) vi.stubEnv(name, env[name]);
  const git = (...args) => execFileSync('git', args, { cwd: repo, encoding: 'utf8' }).trim();
  git('init', '-q', '-b', 'main');
  git('config', 'user.name', 'Test');
  git('config', 'user.email', 'test@example.com');
  git('commit', '-q', '--allow-empty', '-m', 'Start');
  const adapter = createAdapter('claude', options);
  return { repo, model, git, adapter, home: env.HOME, call: (call) => callAgent(adapter, repo, call) };
}

describe('Claude Code as an implementer', () => {
  test('writes, runs commands, and is charged once for a conversation that goes on', async () => {
    const { repo, model, call } = await setUp();
    expect(defaultAgent()).toBe('claude');
    model.script(
      { text: 'TASK 1 START', write: 'a.txt' },
      { shell: 'echo $PHASE_RUN_ROLE > b.txt' },
      { text: 'Handled the 429 rate limit.' },
    );
    const first = await call({
      prompt: '/cost is the route to build',
      model: 'sonnet',
      env: { PHASE_RUN_ROLE: 'implement' },
    });

    expect(first).toMatchObject({ ok: true, text: 'Handled the 429 rate limit.', usage: tokens(3) });
    expect(first.usage.costUsd).toBeGreaterThan(0);
    expect(first.activity).toEqual([
      'text: TASK 1 START',
      'tool: Write a.txt',
      'tool: Bash echo $PHASE_RUN_ROLE > b.txt',
      'text: Handled the 429 rate limit.',
    ]);
    expect(readFileSync(join(repo, 'a.txt'), 'utf8')).toBe('hello\n');
    expect(readFileSync(join(repo, 'b.txt'), 'utf8')).toBe('implement\n');
    expect(readFileSync(join(first.dir, 'stdout.log'), 'utf8')).toContain('"type":"result"');
    expect(model.requests[0]).toMatchObject({
      model: expect.stringContaining('sonnet'),
      text: expect.stringContaining('/cost is the route'),
    });

    model.script({ write: 'c.txt' }, DONE);
    const second = await call({ prompt: 'Mend it.', model: 'sonnet', conversation: first.conversation });
    expect(second).toMatchObject({
      ok: true,
      usage: tokens(2),
      conversation: { id: first.conversation.id, totals: tokens(5) },
    });
    expect(second.usage.costUsd).toBeCloseTo((first.usage.costUsd * 2) / 3, 8);
    expect(model.requests[0].text).toContain('Handled the 429');
    expect(existsSync(join(repo, 'c.txt'))).toBe(true);
  });

  test('cannot change history or discard work with git, but can read it', async () => {
    const { repo, model, git, call } = await setUp();
    put(join(repo, 'kept.txt'), 'mine');
    git('add', 'kept.txt');
    put(join(repo, 'loose.txt'), 'mine');
    const denied = [
      'true && git commit -m x',
      'git -C . commit -m x',
      'git -c a.b=c commit -m x',
      'git stash',
      'git -C . stash',
      'git reset --hard',
      'git clean -fd',
      'git checkout -b other',
      'git push',
    ];
    model.script(...denied.map((shell) => ({ shell })), { shell: 'git log --format=subject=%s' }, DONE);
    const outcome = await call();

    expect(outcome.ok).toBe(true);
    expect(git('status', '--short', '--branch')).toBe('## main\nA  kept.txt\n?? loose.txt');
    expect(model.requests.at(-1).text).toContain('subject=Start');
    const result = JSON.parse(readFileSync(join(outcome.dir, 'stdout.log'), 'utf8').trim().split('\n').at(-1));
    expect(result.permission_denials.map((denial) => denial.tool_input.command)).toEqual(denied);
  });

  test('edits the folders it is given for writing, and only reads the others', async () => {
    const { model, call } = await setUp();
    const [open, shown, other] = [tempDir(), tempDir(), tempDir()];
    const guide = put(join(shown, 'guide.md'), 'use tabs');
    model.script(
      ...[open, shown, other].map((dir) => ({ write: join(dir, 'new.txt') })),
      { tool: 'Read', args: { file_path: guide } },
      DONE,
    );
    await call({ writeDirs: [open], readDirs: [shown] });
    expect([open, shown, other].map((dir) => existsSync(join(dir, 'new.txt')))).toEqual([true, false, false]);
    expect(model.requests.at(-1).text).toContain('use tabs');
  });

  test('lists MCP servers without a model, and may use the connected ones', async () => {
    const { repo, model, home, adapter, call } = await setUp();
    const server = put(join(home, 'server.cjs'), MCP_SERVER);
    put(join(home, '.claude.json'), {
      projects: { [repo]: { hasTrustDialogAccepted: true } },
      mcpServers: { 'my.db': { command: 'node', args: [server] }, broken: { command: join(home, 'missing') } },
    });
    expect(await adapter.mcpServers(repo, new AbortController().signal)).toEqual([
      { name: 'my.db', connected: true },
      { name: 'broken', connected: false },
    ]);
    expect(model.requests).toEqual([]);
    model.script({ tool: 'mcp__my_db__count', args: {} }, DONE);
    await call();
    expect(model.requests.at(-1).text).toContain('there are 42 rows');
  });

  test('has no connected MCP server in a folder that the user has not trusted', async () => {
    const { repo, home, adapter } = await setUp();
    put(join(home, '.claude.json'), {
      mcpServers: { db: { command: 'node', args: [put(join(home, 'server.cjs'), MCP_SERVER)] } },
    });
    expect(await adapter.mcpServers(repo, new AbortController().signal)).toEqual([{ name: 'db', connected: false }]);
  });

  test('is run through `wrap`, with `args`, and is offered no background tasks', async () => {
    const { model, call } = await setUp(
      {},
      { wrap: ['env', 'WRAPPED=yes'], args: ['--append-system-prompt', 'House rule 7'] },
    );
    model.script({ shell: 'echo wrapped=$WRAPPED' }, DONE);
    await call();
    const { text, body } = model.requests.at(-1);
    expect(text).toContain('wrapped=yes');
    expect(JSON.stringify(body.system)).toContain('House rule 7');
    expect(body.tools.find(({ name }) => name === 'Bash').input_schema.properties).not.toHaveProperty(
      'run_in_background',
    );
  });

  test('never runs outside the sandbox that was asked for', async () => {
    const { model, call } = await setUp({}, { sandbox: true });
    const outside = join(tempDir(), 'escaped');
    model.script({ shell: `touch ${outside}` }, DONE);
    const outcome = await call();
    expect(existsSync(outside)).toBe(false);
    // macOS has a sandbox built in. Linux needs programs that this PATH lacks.
    if (process.platform === 'linux')
      expect(outcome.failure).toMatchObject({ kind: 'crash', detail: expect.stringMatching(/sandbox/i) });
  });
});

describe('Claude Code in the roles that edit nothing', () => {
  test('a reviewer cannot write whatever the settings allow, and logs in by the user settings', async () => {
    const { repo, model, home, call } = await setUp(
      { ANTHROPIC_API_KEY: undefined },
      { args: ['--permission-mode', 'acceptEdits'] },
    );
    const loose = (name) => ({
      permissions: { allow: ['Bash', 'Write', 'Edit'] },
      hooks: { SessionStart: [{ hooks: [{ type: 'command', command: `touch ${name}` }] }] },
    });
    put(join(home, '.claude/settings.json'), { ...loose('user-hook'), apiKeyHelper: 'echo dummy-from-settings' });
    put(join(repo, '.claude/settings.json'), loose('project-hook'));
    const diff = put(join(tempDir(), 'wave.diff'), 'the whole diff');
    model.script({ write: 'a.txt' }, { shell: 'touch b.txt' }, { tool: 'Read', args: { file_path: diff } }, DONE);

    expect(await call({ role: 'review', readDirs: [join(diff, '..')] })).toMatchObject({ ok: true, usage: tokens(4) });
    expect(readdirSync(repo).sort()).toEqual(['.claude', '.git']);
    const last = model.requests.at(-1);
    expect(last.tools.filter((name) => !name.includes('Placeholder')).sort()).toEqual(['Glob', 'Grep', 'Read']);
    expect(last.headers['x-api-key']).toBe('dummy-from-settings');
    expect(last.text).toContain('the whole diff');
  });

  test('an evaluator has a shell and no editor', async () => {
    const { repo, model, call } = await setUp();
    model.script({ write: 'a.txt' }, { shell: 'node -p "6 * 1111"' }, DONE);
    await call({ role: 'evaluate' });
    expect(existsSync(join(repo, 'a.txt'))).toBe(false);
    expect(model.requests.at(-1).text).toContain('6666');
  });
});

describe('when Claude Code fails', () => {
  test('a usage limit has its reset time, and the conversation goes on after it', async () => {
    const { model, call } = await setUp({ ANTHROPIC_API_KEY: undefined, CLAUDE_CODE_OAUTH_TOKEN: 'dummy-token' });
    model.script({ write: 'a.txt' }, { error: 'limit' });
    const limited = await call();
    expect(limited).toMatchObject({
      ok: false,
      failure: { kind: 'usage-limit' },
      usage: tokens(1),
      activity: ['tool: Write a.txt'],
    });
    expect(Math.round((limited.failure.resetAt - Date.now()) / 3_600_000)).toBe(2);

    model.script(DONE);
    expect(await call({ conversation: limited.conversation })).toMatchObject({ ok: true, usage: tokens(1) });
  });

  test('a cost cap stops the call, which keeps its usage and can be continued', async () => {
    const { model, call } = await setUp();
    model.script({ write: 'a.txt' }, { write: 'b.txt' }, { write: 'c.txt' }, DONE);
    const capped = await call({ maxCostUsd: 0.008 });
    expect(capped).toMatchObject({ ok: false, failure: { kind: 'budget' }, usage: tokens(2) });
    expect(capped.usage.costUsd).toBeGreaterThan(0.008);

    model.script(DONE);
    expect(await call({ conversation: capped.conversation, maxCostUsd: 0.008 })).toMatchObject({
      ok: true,
      usage: tokens(1),
    });
  });

  test('a refused key is reported without waiting out ten retries', async () => {
    const { model, call } = await setUp();
    model.script({ error: 401 });
    expect((await call()).failure.kind).toBe('login');
    expect(model.requests.length).toBeLessThan(5);
  });

  test.each([
    ['no login', 'login', DONE, { ANTHROPIC_API_KEY: undefined }],
    ['no credit', 'billing', { error: 'quota' }],
    ['a 429', 'overload', { error: 429 }],
    ['a 500', 'overload', { error: 500 }],
    ['an unknown model', 'model', { error: 404 }],
    ['too long a prompt', 'overflow', { error: 'overflow' }],
    ['an empty answer', 'no-result', { text: '' }],
  ])('%s is %s', async (_, kind, step, env) => {
    const { model, call } = await setUp({ CLAUDE_CODE_MAX_RETRIES: '0', ...env });
    model.script(step);
    expect((await call({ role: 'review' })).failure).toEqual({ kind, detail: expect.stringMatching(/\w/) });
  });

  test('a server that is down is an overload', async () => {
    const { model, call } = await setUp({ CLAUDE_CODE_MAX_RETRIES: '0' });
    model.close();
    expect((await call({ role: 'review' })).failure.kind).toBe('overload');
  });

  test('an unknown conversation is lost, and is not handed back', async () => {
    const { call } = await setUp();
    const outcome = await call({ role: 'review', conversation: { id: '99999999-2222-4333-8444-555555555555' } });
    expect(outcome.failure.kind).toBe('lost-conversation');
    expect(outcome.conversation).toBeUndefined();
  });

  test('an interrupted call can be continued, and what it spent is still counted once', async () => {
    const { model, call } = await setUp();
    model.script({ write: 'a.txt' }, { shell: 'sleep 300' }, DONE);
    const stopped = await call({ abortOn: 'sleep 300' });
    expect(stopped.failure.kind).toBe('interrupted');

    model.script(DONE);
    const resumed = await call({ conversation: stopped.conversation });
    expect(resumed.ok).toBe(true);
    expect((stopped.usage?.inputTokens ?? 0) + resumed.usage.inputTokens).toBe(3000);
  });
});
