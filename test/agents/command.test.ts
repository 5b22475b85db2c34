import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createAdapter, isInstalled } from '../../src/agents/registry.ts';
import { callAgent, tempDir } from './calls.ts';

const run = (command, call, options) => callAgent(createAdapter('mine', { command, ...options }), tempDir(), call);

describe('a command as an agent', () => {
  test('reads a long prompt, and answers on stdout', async () => {
    const outcome = await run('wc -c | tr -d " "; echo $PHASE_RUN_ROLE $PHASE_RUN_MODEL; echo aside >&2', {
      prompt: 'x'.repeat(300_000),
      model: 'small',
      env: { PHASE_RUN_ROLE: 'review' },
    });
    expect(outcome).toMatchObject({
      ok: true,
      text: '300000\nreview small\n',
      usage: null,
      activity: ['text: 300000', 'text: review small'],
    });
    expect(readFileSync(join(outcome.dir, 'stdout.log'), 'utf8')).toBe(outcome.text);
    expect(readFileSync(join(outcome.dir, 'stderr.log'), 'utf8')).toBe('aside\n');
  });

  test('gets `args` as plain words, inside `wrap`', async () => {
    const outcome = await run('echo $WRAPPED', {}, { args: ["it's $HOME; x"], wrap: ['env', 'WRAPPED=yes'] });
    expect(outcome.text).toBe("yes it's $HOME; x\n");
  });

  test('may be silent for longer than the idle limit', async () => {
    expect((await run('sleep 0.3; echo late', { idleMs: 20 })).text).toBe('late\n');
  });

  test('is at its limit on exit 75, until retry-after', async () => {
    const before = Date.now();
    const { failure } = await run('echo "Retry-After: 90" >&2; exit 75');
    expect(failure.kind).toBe('usage-limit');
    expect(failure.resetAt).toBeGreaterThanOrEqual(before + 90_000);
    expect(failure.resetAt).toBeLessThanOrEqual(Date.now() + 90_000);
  });

  test.each([
    ['exit 75', {}, 'usage-limit', ''],
    ['echo fine; echo "429 rate limit" >&2; exit 1', {}, 'crash', 'exit code 1: 429 rate limit'],
    ['echo', {}, 'no-result', 'no final message'],
    ['exec sleep 60', { timeoutMs: 100 }, 'timeout', ''],
    ['echo begun; exec sleep 60', { abortOn: 'begun' }, 'interrupted', ''],
  ])('%s with %j is %s', async (command, call, kind, detail) => {
    expect((await run(command, call)).failure).toEqual({ kind, detail });
  });
});

test.each([
  ['constructor', {}, /Unknown agent "constructor".*claude/],
  ['mine', { command: ' ' }, /empty/],
  ['mine', { command: 'cat', sandbox: true }, /no sandbox/],
])('the agent %s with %j is refused', (name, options, message) => {
  expect(() => createAdapter(name, options)).toThrow(message);
});

test.each([
  ['mine', { command: 'cat' }, true],
  ['mine', {}, false],
  ['claude', { wrap: ['env'] }, true],
  ['claude', { wrap: ['no-such-wrapper'] }, false],
])('whether %s with %j is installed: %s', (name, options, expected) => {
  expect(isInstalled(name, options)).toBe(expected);
});
