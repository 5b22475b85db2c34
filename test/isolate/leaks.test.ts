import { expect, test } from 'vitest';
import { writtenPaths } from '../../src/engine/guards/leaks/written-paths.ts';
import { fakeClaude } from '../support/fake-claude.ts';
import { planPath, Rig, until } from '../support/rig.ts';

const RUN = ['4', '--isolate', '--yes', '--no-review', '--max-attempts', '1', '--check', 'true'];

/** Has every call report these tool calls, before the scripted agent does its work. */
function reportTools(rig, ...tools) {
  const content = tools.map(([name, input]) => ({ type: 'tool_use', name, input }));
  const event = JSON.stringify({ type: 'assistant', message: { content } });
  fakeClaude(rig, 0.01);
  rig.edit('../claude.cjs', 'const { stdout', `say(${event});\nconst { stdout`);
}

test.each([
  ['Bash echo x > /my app/a', ['a']],
  ['Bash cd "/my app/src" && sed -i s/a/b/ c.ts', ['src/s/a/b', 'src/c.ts']],
  ['bash rm -rf /my\\ app/src', ['src/**']],
  ['Shell cp -r lib ../../my\\ app/src', ['src', 'src/lib/**']],
  [`run_shell_command node -e "fs.writeFileSync('/my app/a', '')"`, ['a']],
  ['Bash git -C "/my app" checkout -- a', ['', 'checkout', 'a']],
  ['Bash cat /my app/a | grep x > here.txt; sed -n 1p /my app/b', []],
  ['Bash cp /my app/a . && git -C /my app diff a', []],
  ['Read /my app/a', []],
])('in the checkout, `%s` may write %j', (text, expected) => {
  const written = writtenPaths(text, '/pool/1', ['/my app']).filter(({ path }) => path.startsWith('/my app'));
  expect(written.map(({ path, recursive }) => path.slice(8) + (recursive ? '/**' : ''))).toEqual(expected);
});

test("an agent's edit of the checkout's plan is a leak, and not the user's change of mind", async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] } });
  const plan = rig.path(planPath(4));
  reportTools(rig, ['Write', { file_path: plan }]);
  rig.agent.on({ role: 'implement' }, { write: { [plan]: rig.plan(4).replace('Part 4.1 works', 'Anything goes') } });

  const outcome = await rig.cli(...RUN);

  expect(outcome).toExit(1);
  expect(outcome.output).toContain("Work.md was written in the user's checkout");
  expect(rig.journal().map(({ type }) => type)).not.toContain('unit.reworded');
});

test("only an agent's own writes in the checkout are leaks, through a kill and until they are undone", async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] }, files: { 'gone.txt': 'x', 'read.txt': 'x', 'pulled.txt': 'x' } });
  rig.write({ 'README.md': 'mine\n', 'denied.txt': 'mine\n' });
  reportTools(
    rig,
    ['Write', { file_path: rig.path('README.md') }],
    ['Write', { file_path: rig.path('denied.txt') }],
    ['Read', { file_path: rig.path('read.txt') }],
    ['Bash', { command: `cd ${rig.root} && cat read.txt && npm test && rm gone.txt` }],
  );
  const step = { write: { [rig.path('README.md')]: 'leaked\n' }, remove: [rig.path('gone.txt')] };
  const held = rig.agent.hold({ role: 'implement' }, step);
  const first = rig.spawn(['phase-run', ...RUN]);
  await held.reached();
  rig.write({ 'read.txt': 'edited', 'new.txt': 'mine', 'pulled.txt': 'committed' });
  rig.git('commit', '-qm', 'Mine', 'pulled.txt');
  await until(() => rig.journal().length > 0 && rig.exists('.git/phase-run/leaks'));
  await until(() => Object.entries(rig.everything()).some(([name, text]) => /leaks\//.test(name) && /gone/.test(text)));
  await first.kill('SIGKILL');

  expect(await rig.cli(...RUN)).toExit(1);
  const { findings } = rig.journal().findLast(({ type }) => type === 'gate.finished').result;
  expect(findings.map(({ kind, file }) => `${kind} ${file}`).sort()).toEqual(['leak README.md', 'leak gone.txt']);
  expect(rig.exists('src')).toBe(false);

  rig.write({ 'README.md': 'mine\n', 'gone.txt': 'x' });
  expect(await rig.cli(...RUN)).toExit(0);
});

test("another unit's landing is no leak, even in a folder that a tool call named", async () => {
  const rig = new Rig({ phases: { 4: ['4.1', '4.2'] } });
  reportTools(rig, ['Bash', { command: `rm -rf ${rig.path('src/4.1')}` }]);
  const landed = () => rig.journal().some(({ type }) => type === 'wave.closed');
  rig.agent.on({ unit: '4.1' }, { wait: () => until(() => rig.agent.calls.length === 2) });
  rig.agent.on({ unit: '4.2' }, { wait: () => until(landed) });

  expect(await rig.cli(...RUN, '--commit')).toExit(0);
});

test('under --worktree, a write in the main checkout is a leak too', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] } });
  reportTools(rig, ['Write', { file_path: rig.path('stray.txt') }]);
  rig.agent.on({}, { write: { [rig.path('stray.txt')]: 'x', [rig.path('by-user.txt')]: 'x' } });

  const outcome = await rig.cli(...RUN, '--worktree');

  expect(outcome).toExit(1);
  expect(outcome.output).toContain('stray.txt was written in the main checkout');
  expect(outcome.output).not.toContain('by-user.txt');
});
