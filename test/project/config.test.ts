import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { CONFIG_FILE, loadConfig } from '../../src/project/config.ts';
import { configJsonSchema } from '../../src/project/schema.ts';
import { folderWith } from '../system/support.ts';

const load = (content) => loadConfig(folderWith({ [CONFIG_FILE]: content }));
const problemsOf = async (content) => {
  const error = await load(content).catch((thrown) => thrown);
  expect(error.kind).toBe('config');
  return error.problems.map(({ line, column, message, hint }) => `${line}:${column} ${message} ${hint ?? ''}`.trim());
};

const EVERY_KEY = `agent: codex
model: größer
fallback: [claude]
roles:
  wave-test: { agent: gemini, model: pro }
agents:
  codex: { args: [--flag], wrap: [nice], sandbox: true }
  local: { command: ./agent }
app_root: web
check: |
  make lint
  make test
suite: make e2e
max_attempts: 0
parallel: 2
budget: { cost: 2.5, tokens: 1000, time: 1h30m }
trailer: "Reviewed-by: nobody"
notify: ./notify
scope: { allow: [NOTES.md], protect: ["deploy/**"] }
waive: [abc]
ui: { serve: make serve, url: "http://localhost:$PORT", browser: /opt/chrome }
worktree: { dir: trees, install: make deps, copy: [.env] }
queue: { close: agent }
`;

test.each([
  ['UTF-8', EVERY_KEY],
  ['a BOM and CRLF', `\ufeff${EVERY_KEY.replaceAll('\n', '\r\n')}`],
  ['UTF-16LE', Buffer.from(`\ufeff${EVERY_KEY}`, 'utf16le')],
  ['UTF-16BE', Buffer.from(`\ufeff${EVERY_KEY}`, 'utf16le').swap16()],
  ['UTF-16 with no BOM', Buffer.from(EVERY_KEY, 'utf16le')],
])('every key is read from %s', async (_, content) => {
  expect(await load(content)).toEqual(parse(EVERY_KEY));
});

test.each(['', '\ufeff', '# nothing yet\n', '---\n', 'model:\nroles:\n'])('%j is an empty config', async (content) => {
  expect(await load(content)).toEqual({});
});

test('no file is an empty config, but a misnamed one is not ignored', async () => {
  expect(await loadConfig(folderWith())).toEqual({});
  await expect(loadConfig(folderWith({ 'phase-run.yml': 'agent: codex' }))).rejects.toThrow(CONFIG_FILE);
});

test('values have the type that their key needs', async () => {
  const config = await load(`model: &m 1.10
roles: { review: { model: *m } }
check: true
waive: [00123, 12e45, 0x1f, 12345678901234567890]
parallel: "2"`);
  expect(config).toEqual({
    model: '1.10',
    roles: { review: { model: '1.10' } },
    check: 'true',
    waive: ['00123', '12e45', '0x1f', '12345678901234567890'],
    parallel: 2,
  });
});

test('all problems are reported at once, each in its place', async () => {
  const content = `parallel: 0
modle: opus
roles:
  reveiw: { agent: codex }
budget: { time: 8, cost: lots }
agents:
  mine: { comand: x, args: --fast }
serve: npm start
queue: { close: me }
check: ""`;
  expect(await problemsOf(content)).toEqual([
    '1:11 parallel must be at least 1, but is 0.',
    '2:1 Unknown key "modle". Did you mean "model"?',
    '4:3 Unknown key "roles.reveiw". Did you mean "review"?',
    '5:17 budget.time must be a duration such as 90s, 45m or 1h30m, but is "8".',
    '5:26 budget.cost must be a number, but is "lots".',
    '7:11 Unknown key "agents.mine.comand". Did you mean "command"?',
    '7:28 agents.mine.args must be a list, such as [a, b], but is "--fast".',
    '8:1 Unknown key "serve". It belongs under "ui".',
    '9:17 queue.close must be runner or agent, but is "me".',
    '10:8 check must not be empty, but is "".',
  ]);
});

test.each([
  ['agent: a\nagent: b', /^2:1 .*Keep one/],
  ['roles:\n\treview: {}', /^2:1 .*Indent with spaces/],
  ['scope:\n  allow: [*.md]', /^2:11 .*Put quotes/],
  ['check: !grep TODO src', /^1:8 Not valid YAML/],
  ['agent: a\n---\nagent: b', /^2:1 .*second document/],
  ['check: ! grep TODO src', /^1:10 .*Put quotes/],
  ['agent: a\nroles:\n\treview:\n\t\tagent: b', /^3:1 .*Indent with spaces/],
  ['agent:\u00a0codex\nmodel: x', /^1:7 .*no-break space/],
  ['check: npm\u00a0test', /^1:11 .*no-break space/],
  ['```yaml\nagent: a\n```', /^1:1 .*code fence/],
  ['- agent', /^1:1 phase-run.yaml must be a set/],
  ['roles: &r { review: *r }', /without aliases/],
  [Buffer.from('model: é', 'latin1'), /^1:8 .*UTF-8/],
])('%j is refused', async (content, problem) => {
  expect((await problemsOf(content))[0]).toMatch(problem);
});

test('a problem names its file', async () => {
  const root = folderWith({ [CONFIG_FILE]: 'parallel: 1.5' });
  await expect(loadConfig(root)).rejects.toMatchObject({ problems: [{ file: join(root, CONFIG_FILE) }] });
});

test('the JSON Schema is current (if not, run npm run generate)', () => {
  expect(JSON.parse(readFileSync('phase-run.schema.json', 'utf8'))).toEqual(configJsonSchema());
});

test('an agent that is neither built in nor given a command is refused, with its line', async () => {
  const config =
    'agent: cluade\nfallback: [mine, other]\nroles:\n  review: { agent: codx }\nagents:\n  mine: { command: x }\n';
  const error = await loadConfig(folderWith({ [CONFIG_FILE]: config }), ['claude', 'codex']).catch((thrown) => thrown);
  expect(error.problems.map(({ line, hint }) => `${line} ${hint}`)).toEqual([
    '1 Did you mean "claude"?',
    '2 Use one of claude, codex, mine, or give agents.other a `command` or an `acp` line.',
    '4 Did you mean "codex"?',
  ]);
});
