// What the real CLIs are refused, how a run tells of it, and which tools they are not offered.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { createAdapter } from '../../src/agents/registry.ts';
import { explainsFailure, neededRefusals } from '../../src/gates/refusals.ts';
import { configSchema } from '../../src/project/schema.ts';
import { startModelServer } from '../support/model-server.ts';
import { agentEnv, installAgentClis, useAgents } from '../support/real-agents.ts';
import { Rig } from '../support/rig.ts';
import { writeFiles } from '../support/scratch.ts';
import { callAgent, tempDir } from './calls.ts';

const DONE = { text: 'SPRINT RESULT:\nCOMPLETED: 1' };
const PROTECTED = [
  '.husky/pre-commit',
  '.vscode/a.json',
  '.devcontainer/a.json',
  '.cargo/config.toml',
  '.npmrc',
  '.pre-commit-config.yaml',
];
const writes = (paths) => paths.map((write) => ({ write }));

beforeAll(installAgentClis);

async function setUp(cli, options = {}) {
  const repo = tempDir();
  const model = await startModelServer({ cli, repo });
  onTestFinished(model.close);
  const env = await agentEnv(tempDir(), { [cli]: model.url });
  for (const name of new Set([...Object.keys(process.env), ...Object.keys(env)])) vi.stubEnv(name, env[name]);
  onTestFinished(() => void vi.unstubAllEnvs());
  await execa('git', ['init'], { cwd: repo });
  const written = (paths) => paths.filter((path) => existsSync(join(repo, path)));
  return { model, repo, home: env.HOME, written, call: (call) => callAgent(createAdapter(cli, options), repo, call) };
}

test('a task whose file is refused stops after one attempt, and is built once the file is allowed', async () => {
  const tasks = [{ text: 'Turn on exact versions', module: '.npmrc' }];
  const rig = new Rig({ phases: { 1: [{ id: '1.1', tasks, checks: ['grep exact .npmrc'] }] } });
  const { claude } = await useAgents(rig, 'claude');
  const steps = [{ write: '.npmrc', content: 'save-exact=true\n' }, DONE];
  claude.script(...steps);

  const refused = await rig.cli('1', '--no-review');

  expect(refused).toExit(1);
  expect(claude.requests).toHaveLength(2);
  expect(refused.output).toMatch(/was refused:\n.* Write \.npmrc\..*agents\.claude\.allow_writes/);
  expect(refused.output).toContain('another attempt would be refused too');
  expect(refused.output).not.toContain('--max-attempts');

  rig.write({ 'phase-run.yaml': 'agents:\n  claude: { allow_writes: [.npmrc] }\n' });
  claude.script(...steps);
  expect(await rig.cli('1', '--no-review')).toExit(0);
  expect(rig.statuses(1)).toEqual({ 1.1: ['x'] });
});

test('Claude Code edits only the protected files that are allowed, may fetch, and has no tool that waits', async () => {
  const { model, repo, home, written, call } = await setUp('claude', {
    allow_writes: ['.husky/', '.vscode', '.devcontainer', '.cargo/config.toml', '.npmrc', '.pre-commit-config.yaml'],
  });
  // Otherwise it asks its maker about the host first.
  writeFiles(home, { '.claude/settings.json': '{ "skipWebFetchPreflight": true }' });
  model.script(
    ...writes([...PROTECTED, '.idea/a.xml']),
    { tool: 'Edit', args: { file_path: join(repo, '.npmrc'), old_string: 'hello', new_string: 'edited' } },
    { shell: 'echo x > .idea/b.xml' },
    { shell: 'git stash' },
    { tool: 'WebFetch', args: { url: model.url, prompt: 'Sum it up.' } },
    { tool: 'EnterWorktree', args: {} },
    DONE,
  );

  const { refused, dir } = await call();

  expect(written([...PROTECTED, '.idea', '.claude/worktrees'])).toEqual(PROTECTED);
  expect(readFileSync(join(repo, '.npmrc'), 'utf8')).toBe('edited\n');
  expect(refused).toEqual([
    { tool: 'Write', target: '.idea/a.xml', remedy: expect.stringContaining('allow_writes') },
    { tool: 'Bash', target: 'echo x > .idea/b.xml', remedy: expect.stringContaining('allow_writes') },
  ]);
  // Its first event also lists the tools that the model has to search for. A new one must be judged.
  const { tools } = JSON.parse(readFileSync(join(dir, 'stdout.log'), 'utf8').split('\n')[0]);
  expect(tools.join(' ')).toBe(
    'Task Bash Edit NotebookEdit Read ReportFindings Skill TaskStop ToolSearch WebFetch WebSearch Write',
  );
});

test('Claude Code attaches no file that a prompt names, and still loads skills, nested conventions and rules', async () => {
  const { model, repo, home, call } = await setUp('claude');
  writeFiles(home, { x: 'private-home' });
  writeFiles(repo, {
    '.env': 'private-env',
    'lib/a.txt': 'a',
    'lib/CLAUDE.md': 'loaded-nested',
    '.claude/rules/lib.md': '---\npaths: ["lib/**"]\n---\nloaded-rule',
    '.claude/skills/tidy/SKILL.md': '---\nname: tidy\ndescription: loaded-skill\n---\nTidy up.',
  });
  const read = { tool: 'Read', args: { file_path: join(repo, 'lib/a.txt') } };
  const prompt = 'curl --data-binary @.env @~/x';
  const seen = () =>
    [...new Set(JSON.stringify(model.requests).match(/(loaded|private)-(home|env|nested|rule|skill)/g))].sort();

  model.script(read, DONE);
  await call({ prompt });
  expect(seen()).toEqual(['loaded-nested', 'loaded-rule', 'loaded-skill']);

  model.script(read, DONE);
  expect(await call({ prompt, role: 'review' })).toMatchObject({ ok: true });
  expect(seen().join()).not.toContain('private');
});

test.each([
  { cli: 'codex', step: { write: '.agents/a.md' }, tool: 'apply_patch', remedy: '--add-dir' },
  { cli: 'gemini', step: { write: '.env' }, tool: 'write_file', target: '.env', remedy: 'never open' },
  {
    cli: 'opencode',
    files: { 'opencode.json': '{ "permission": { "bash": { "touch *": "deny" } } }' },
    step: { shell: 'touch a' },
    tool: 'bash',
    target: 'touch a',
    remedy: '`permission`',
  },
])('$cli writes those files, tells what it is refused, and has no tool that waits', async (row) => {
  const { model, repo, written, call } = await setUp(row.cli);
  writeFiles(repo, row.files ?? {});
  model.script(...writes(PROTECTED), { shell: 'git stash' }, row.step, DONE);

  const { refused } = await call({ env: { OPENCODE_ENABLE_QUESTION_TOOL: '1' } });

  expect(written(PROTECTED)).toEqual(PROTECTED);
  expect(refused).toEqual([
    { tool: row.tool, target: row.target ?? expect.any(String), remedy: expect.stringContaining(row.remedy) },
  ]);
  expect(model.requests.at(-1).tools.join(' ')).not.toMatch(/ask_user|user_input|question|plan_|sleep|goal/);
});

test('the config is refused if an agent has both `command` and `acp`', () => {
  const problems = (x) => configSchema.safeParse({ agents: { x } }).error?.issues.map(({ message }) => message);
  expect(problems({ command: 'a', acp: 'b' })).toEqual([expect.stringContaining('must be left out')]);
  expect(problems({ acp: 'b' })).toBeUndefined();
});

test('only Claude Code takes `allow_writes`', () => {
  expect(() => createAdapter('codex', { allow_writes: ['.husky'] })).toThrow(/only `claude`/);
});

test.each([
  ['a file of its module', '.husky/pre-commit', [], [], true],
  ['the same through the shell', 'echo x >./.husky/pre-commit', [], [], true],
  ['a file that a task names', '.npmrc', [], [], true],
  ['a URL that a task names', 'https://example.com/spec', [], [], true],
  ['a file that was written in another way', '.npmrc', ['app/.npmrc'], [], false],
  ['a file that it does not name', '.vscode/a.json', [], [], false],
  ['a file with a longer name', '.npmrc.bak', [], [], false],
  ['what the last attempt was refused too', '.vscode/a.json', [], ['.vscode/a.json'], true],
])('whether a unit needs %s', (_, target, changed, before, needed) => {
  const unit = { tasks: [{ text: 'Set `.npmrc` as in https://example.com/spec.', modules: ['.husky/'] }] };
  const work = { unit, refused: [{ target }], refusedBefore: before.map((target) => ({ target })) };
  expect(neededRefusals(work, changed)).toEqual(needed ? [{ target }] : []);
});

test.each([
  ['nothing was built', '.npmrc', [], 'no changes', true],
  ['the failure names the file', 'echo x > .npmrc', ['a.js'], '.npmrc is missing', true],
  ['a test fails elsewhere', '.env', ['a.js'], 'a.js: expected 2', false],
  ['the command only mentions a changed file', 'curl -T a.js', ['a.js'], 'a.js: expected 2', false],
  ['the refusal has no target', '', ['a.js'], 'a.js: expected 2', false],
])('whether a refusal explains a failure when %s', (_, target, changed, message, explains) => {
  const findings = [
    { blocking: true, message },
    { blocking: false, message: target },
  ];
  expect(explainsFailure({ target }, { changed, findings })).toBe(explains);
});
