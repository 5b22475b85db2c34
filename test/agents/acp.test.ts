import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { RequestError } from '@agentclientprotocol/sdk';
import { expect, onTestFinished, test, vi } from 'vitest';
import { failureOf } from '../../src/agents/adapters/acp/failures.ts';
import { whyRefused } from '../../src/agents/adapters/acp/permissions.ts';
import { Updates } from '../../src/agents/adapters/acp/updates.ts';
import { createAdapter } from '../../src/agents/registry.ts';
import { isRunning, Rig, until } from '../support/rig.ts';
import { quote } from '../support/scratch.ts';
import { callAgent, put, tempDir } from './calls.ts';

const FAKE = fileURLToPath(new URL('../support/fake-acp-agent.cjs', import.meta.url));
const error = (code, message) => ({ error: { code, message } });
const shell = (command) => ({ kind: 'execute', title: 'Shell', rawInput: { command } });

function fake(script) {
  const dir = tempDir();
  const file = put(join(dir, 'script.json'), script);
  const acp = [process.execPath, FAKE, file].map(quote).join(' ');
  const log = () =>
    existsSync(`${file}.log`)
      ? readFileSync(`${file}.log`, 'utf8')
          .trim()
          .split('\n')
          .map((line) => JSON.parse(line))
      : [];
  return {
    acp,
    log,
    sent: (method) => log().flatMap((entry) => (entry.method === method ? [entry.params] : [])),
    pids: () => log().flatMap(({ pids = [] }) => pids),
    call: (call = {}) => callAgent(createAdapter('fake', { acp }), dir, call),
  };
}

test('a call has its tools and model, shows whole messages, and goes on after a refusal', async () => {
  const printed = vi.spyOn(console, 'error');
  onTestFinished(() => printed.mockRestore());
  const configOptions = [{ id: 'llm', category: 'model' }];
  const agent = fake({
    replies: {
      'session/new': { result: { sessionId: 's1', configOptions } },
      'session/set_config_option': { result: { configOptions } },
    },
    turns: [
      [
        { say: 'TASK 1 ST' },
        { say: 'ART\nTest' },
        { say: 'ing' },
        { ask: shell('npm test') },
        { ask: shell('git push') },
      ],
      [{ update: { sessionUpdate: 'of_a_later_version' } }, { say: 'All ' }, { say: 'done' }],
    ],
  });
  const browser = { name: 'browser', command: 'node', args: ['server.js'] };
  const outcome = await agent.call({ tools: [browser], model: 'm1', prompt: '/help @a' });

  expect(outcome).toMatchObject({ ok: true, text: 'All done', usage: null, conversation: { id: 's1' } });
  const refusal = '"git push" was refused: git push is left to phase-run.';
  expect(outcome.activity).toEqual([
    ...['text: TASK 1 START\nTesting', 'tool: execute npm test', 'tool: execute git push'],
    ...[`tool: ${refusal}`, 'text: All done'],
  ]);
  expect(agent.log().flatMap(({ result }) => result?.outcome.optionId ?? [])).toEqual(['allow_once', 'reject_once']);
  expect(agent.sent('session/new')[0].mcpServers).toEqual([{ ...browser, env: [] }]);
  expect(agent.sent('session/set_config_option')).toEqual([{ sessionId: 's1', configId: 'llm', value: 'm1' }]);
  const prompts = agent.sent('session/prompt').map(({ prompt }) => prompt[0].text);
  expect(prompts).toEqual(['---\n/help @a', expect.stringContaining(refusal)]);
  expect(printed).not.toHaveBeenCalled();
});

test('an agent that stops at every refusal is asked to go on five times', async () => {
  const agent = fake({ turns: [[{ ask: shell('ls') }]] });
  expect((await agent.call({ role: 'review' })).failure.kind).toBe('no-result');
  expect(agent.sent('session/prompt')).toHaveLength(6);
});

const continued = { conversation: { id: 's1' } };
test.each([
  ['only a replayed answer', {}, continued, 'no-result'],
  [
    'an unknown conversation',
    { replies: { 'session/load': error(-32002, 'Not found') } },
    continued,
    'lost-conversation',
  ],
  ['no way to load', { replies: { initialize: { result: { protocolVersion: 1 } } } }, continued, 'lost-conversation'],
  ['no login', { replies: { 'session/load': error(-32000, 'Log in') } }, continued, 'login'],
  ['no way to set a model', {}, { model: 'm1' }, 'model'],
  ['an exit in mid-turn', { turns: [[{ say: 'Done' }, { exit: 3 }]] }, {}, 'crash'],
  ['an error after a message', { turns: [[{ say: 'Done' }, { reply: error(429, 'Slow down') }]] }, {}, 'overload'],
])('%s is a failure', async (_, script, call, kind) => {
  expect((await fake(script).call(call)).failure.kind).toBe(kind);
});

test.each([
  ['interrupted', { abortOn: 'waiting' }, false],
  ['idle', { idleMs: 3000 }, true],
])('a call that is %s is cancelled, and leaves no process', async (kind, call, deaf) => {
  const agent = fake({ turns: [[{ hang: true }]], deaf });
  expect(await agent.call(call)).toMatchObject({ failure: { kind }, conversation: { id: 's1' } });
  expect(agent.sent('session/cancel')).toEqual([{ sessionId: 's1' }]);
  expect(agent.pids().map(isRunning)).toEqual([false, false]);
});

test('doctor and the start of a run check the handshake, and no process outlives a killed run', async () => {
  const good = fake({ turns: [[{ hang: true }]] });
  const later = fake({ replies: { initialize: { result: { protocolVersion: 2 } } } });
  const agents = { gemini: { acp: good.acp }, later: { acp: later.acp }, absent: { acp: 'no-such-agent --acp' } };
  const rig = new Rig({ phases: { 1: ['1.1'] }, config: JSON.stringify({ agent: 'gemini', agents }) });
  const output = (await rig.cli('doctor')).output.replace(/\s+/g, ' ');
  // The least version of the built-in agent of that name does not apply.
  expect(output).toContain('gemini fake 1.2 over ACP, login unknown (ACP does not say); plays every role');
  expect(output).toContain('it speaks version 2 of ACP');
  expect(output).toContain('the program no-such-agent was not found');
  const before = rig.everything();
  const refused = await rig.cli('1', '--gate-agent', 'absent');
  expect(refused).toExit(2);
  expect(refused.stderr).toMatch(/"absent" cannot be used.*no-such-agent.*agents\.absent\.acp/s);
  expect(rig.everything()).toEqual(before);
  expect(good.sent('session/new')).toEqual([]);

  const running = rig.spawn(['phase-run', '1']);
  await until(() => good.pids().length > 0);
  process.kill(running.pid, 'SIGKILL');
  await until(() => !good.pids().some(isRunning));
});

test.each([
  [{ acp: 'a', command: 'b' }, /both/],
  [{ acp: ' ' }, /empty/],
  [{ acp: 'a', sandbox: true }, /no sandbox/],
])('%j is refused', (options, message) => {
  expect(() => createAdapter('mine', options)).toThrow(message);
});

test.each([
  ['implement', { command: 'cd a && git -C "my dir" -c a=b --no-pager reset --hard' }, /git reset/],
  ['implement', { kind: 'execute', title: '/usr/bin/git commit -m x' }, /git commit/],
  ['implement', { command: 'git -C stash log --grep commit' }, undefined],
  ['implement', { command: 'git commit-graph verify' }, undefined],
  ['implement', { kind: 'edit', title: 'git push.md', paths: ['a.md', '/repo/b.md'] }, undefined],
  ['implement', { kind: 'edit', paths: ['../../etc/a'] }, /outside/],
  ['implement', { kind: 'switch_mode' }, /mode/],
  ['evaluate', { kind: 'delete', paths: ['a'] }, /may not edit/],
  ['evaluate', { kind: 'execute', command: 'npm test' }, undefined],
  ['review', { kind: 'other' }, /only read/],
  ['review', { kind: 'search' }, undefined],
])('%s asks for %j', (role, tool, reason) => {
  const call = { role, cwd: '/repo/app', writeDirs: ['/repo'] };
  const why = whyRefused(call, { kind: 'other', title: '', paths: [], ...tool });
  expect(why).toEqual(reason && expect.stringMatching(reason));
});

test.each([
  [-32603, 'Internal error', { details: '401 Unauthorized' }, 'login'],
  [-32603, 'Internal error: You have hit your usage limit', undefined, 'usage-limit'],
  [-32603, 'Internal error', { details: 'prompt is too long' }, 'overflow'],
  [503, 'Unavailable', undefined, 'overload'],
  [-32603, 'Cannot read line 401 of a file', undefined, 'crash'],
])('error %i, %s, %j', (code, message, data, kind) => {
  expect(failureOf(new RequestError(code, message, data)).kind).toBe(kind);
});

test('a file counts as written once its edit has completed', () => {
  const written = [];
  const updates = new Updates({ onActivity() {}, onWrite: (path) => written.push(path) });
  for (const [path, kind, status] of [
    ['a', 'edit', 'completed'],
    ['b', 'edit', 'failed'],
    ['c', 'read', 'completed'],
  ]) {
    updates.read({ sessionUpdate: 'tool_call', toolCallId: path, kind, status: 'pending', locations: [{ path }] });
    updates.read({ sessionUpdate: 'tool_call_update', toolCallId: path, status });
  }
  expect(written).toEqual(['a']);
});

test('a shell call is shown by its command, and as soon as it asks for permission', () => {
  const shown = [];
  const updates = new Updates({ onActivity: (_, line) => shown.push(line) });
  updates.tool({ toolCallId: 'a', kind: 'execute', title: 'bash', status: 'pending', locations: [{ path: '/repo' }] });
  updates.tool({ toolCallId: 'a', status: 'in_progress', rawInput: { command: 'npm test' } });
  updates.tool({ toolCallId: 'b', kind: 'execute', title: 'sleep 600', status: 'pending' }, { asks: true });
  updates.tool({ toolCallId: 'c', kind: 'other', title: 'browser_open', status: 'in_progress' });
  expect(shown).toEqual(['execute npm test', 'execute sleep 600', 'browser_open']);
});
