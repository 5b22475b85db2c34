import { describe, expect, test } from 'vitest';
import { builtFrom } from '../../src/gates/scope/kinds.ts';
import { Rig, until } from '../support/rig.ts';
import { FeatureRig } from '../workflows/feature/support.ts';

const ONCE = ['--no-review', '--max-attempts', '1'];
const LIST = { 'tasks.md': '- [ ] T-1 Build it\n' };
const GREETER = { 'src/lib/greet.js': 'export const greet = 1;\n', 'src/main.js': "import './lib/greet.js';\n" };
const SUBMODULE = `git init -q ../sub && echo a > ../sub/a.txt && git -C ../sub add . && git -C ../sub commit -qm s &&
  git -c protocol.file.allow=always submodule -q add ../sub sub && git commit -qm sub`;

const restore = (rig, { output }) => rig.sh(/git -C .* restore .*/.exec(output)[0]);

test.each([
  ['lib/a/b.js', 'src/a/b.ts', true],
  ['lib/a/b.d.ts', 'src/a/b.ts', true],
  ['lib/b.js', 'src/b.js', true],
  ['src/b.js', 'src/b.ts', true],
  ['build/lib/pkg/b.py', 'pkg/b.py', true],
  ['build/favicon.ico', 'public/favicon.ico', true],
  ['build/main.3fa9c1d0.js', 'x', true],
  ['src/lib/index.js', 'src/index.ts', false],
  ['src/lib/index.ts', 'src/index.ts', false],
  ['pkg/lib/utils.py', 'tests/utils.py', false],
  ['build/entitlements.plist', 'package.json', false],
])('%s beside %s is build output: %s', (path, source, expected) => {
  expect(builtFrom('/nowhere', [source])(path)).toBe(expected);
});

describe('source that a snapshot would miss', () => {
  test('an ignored file fails a queued task, and is committed once the rule is mended', async () => {
    const rig = new Rig({ files: { ...LIST, '.gitignore': 'lib/\n' } });
    rig.write({ 'lib/mine.js': 'private\n' });
    rig.agent.on({ role: 'implement', attempt: 1 }, { write: GREETER });
    rig.agent.on({ role: 'implement', attempt: 2 }, { write: { '.gitignore': '/lib/\n' } });

    expect(await rig.run('work', '--no-review')).toExit(0);

    expect(rig.agent.calls[1].prompt).toContain('src/lib/greet.js looks like source, but git ignores it');
    expect(rig.git('ls-files', 'src', 'lib').split('\n')).toEqual(Object.keys(GREETER));
  });

  test('verify alone fails on an ignored file of a Module', async () => {
    const rig = new Rig({ phases: { 4: [{ id: '4.1', module: 'src/' }] }, files: { '.gitignore': 'lib/\n' } });
    rig.write(GREETER);
    const run = await rig.run('verify', '4.1', '--no-review');
    expect(run).toExit(1);
    expect(run.output).toContain('src/lib/greet.js');
  });

  test('a feature does not pass on an ignored file', async () => {
    const rig = new FeatureRig({}, { '.gitignore': 'lib/\n' });
    rig.agent.on({ role: 'implement' }, { write: GREETER });
    const run = await rig.feature();
    expect(run).toExit(1);
    expect(run.output).toContain('src/lib/greet.js looks like source');
  });

  test('finish commits source that passed in a build folder, and no output', async () => {
    const rig = new Rig({ phases: { 4: [{ id: '4.1', module: 'build/' }] }, files: { 'package.json': '{}' } });
    rig.program('npm', 'exit 0');
    rig.agent.on({ role: 'implement' }, { write: { 'dist/out.js': 'x' } });
    expect(await rig.run('4', '--worktree', ...ONCE)).toExit(0);
    expect(await rig.cli('finish', '4')).toExit(0);
    expect(rig.git('ls-files', 'build', 'dist')).toBe('build/task-1.txt');
  });

  test('a build that the agent runs, and its caches, raise nothing', async () => {
    const files = { 'package.json': '{}', '.gitignore': 'lib/\ndist/\n.cache/\ntarget/\n' };
    const rig = new Rig({ phases: { 4: [{ id: '4.1', module: '.' }] }, files, config: 'check: "true"\n' });
    const output = ['lib/a.js', 'lib/a.d.ts', 'dist/x.js', 'build/a.js', '.cache/y.js', 'src/__pycache__/a.pyc'];
    const write = Object.fromEntries(
      ['src/a.ts', 'target/CACHEDIR.TAG', 'target/z.rs', ...output].map((p) => [p, 'x']),
    );
    rig.agent.on({ role: 'implement' }, { write: { ...write, 'package.json': '{"main":"lib/a.js"}' } });

    const run = await rig.run('4', '--commit', '--json');

    expect(run).toExit(0);
    expect(run.output).not.toContain('looks like source');
    expect(rig.git('ls-files', 'build', 'lib', 'dist')).toBe('');
  });

  test("a script in build/ that the work uses is committed, and the user's file beside it is not", async () => {
    const rig = new Rig({ files: { ...LIST, 'package.json': '{}' } });
    rig.write({ 'build/mine.plist': 'mine' });
    rig.agent.on({}, { write: { 'build/sign.js': 'x', 'pack.js': "import './build/sign.js';" } });
    expect(await rig.run('work', ...ONCE)).toExit(0);
    expect(rig.git('ls-files', 'build')).toBe('build/sign.js');
  });

  test('a file that a check once made is committed when a later task writes it', async () => {
    const files = { 'tasks.md': '- [ ] T-1 First\n- [ ] T-2 Second\n' };
    const rig = new Rig({
      files,
      config: 'check: date +%N > report.txt; test -e app.json || echo default > app.json\n',
    });
    rig.agent.on({ unit: 'T-2' }, { write: { 'app.json': 'real', 'report.txt': 'the agent ran the check' } });
    expect(await rig.run('work', ...ONCE)).toExit(0);
    expect([rig.git('show', 'HEAD:app.json'), rig.git('ls-files', 'report.txt')]).toEqual(['real', '']);
  });

  test('work in a submodule fails a queued task until it is committed there', async () => {
    const rig = new Rig({ files: LIST });
    expect(await rig.sh(SUBMODULE)).toExit(0);
    rig.agent.on({ attempt: 1 }, { write: { 'sub/new.txt': 'x' } });
    rig.agent.on({ attempt: 2 }, { sh: 'git -C sub add . && git -C sub commit -qm new' });

    const run = await rig.run('work', '--no-review');

    expect(run).toExit(0);
    expect(rig.agent.calls[1].prompt).toMatch(/the submodule sub has uncommitted changes.*sub\/new\.txt/);
    expect(JSON.stringify(rig.journal())).toContain('the submodule sub is at another commit');
    expect(rig.git('status', '--porcelain')).toBe('');
  });
});

describe('what checks overwrite', () => {
  const drafted = (check) => {
    const rig = new Rig({ phases: { 4: ['4.1'] }, files: { 'package.json': '{}' }, config: `check: ${check}\n` });
    rig.write({ 'draft.js': 'mine\n', 'build/sign.plist': 'mine too\n' });
    return { rig, work: () => [rig.read('draft.js'), rig.read('build/sign.plist')] };
  };
  const MINE = ['mine\n', 'mine too\n'];
  const WIPE = 'echo fixed > draft.js; rm -r build; echo x > README.md; touch new.txt';

  test('a red baseline leaves the tree as it found it', async () => {
    const { rig, work } = drafted(`${WIPE}; false`);
    const status = rig.git('status', '--porcelain');
    expect(await rig.run('4')).toExit(1);
    expect([work(), rig.git('status', '--porcelain')]).toEqual([MINE, status]);
  });

  test.each(['SIGINT', 'SIGKILL'])('%s during a baseline loses nothing', async (signal) => {
    const { rig, work } = drafted(`${WIPE}; sleep 60`);
    const running = rig.start('4');
    await until(() => rig.exists('new.txt'));
    await running.kill(signal);
    if (signal === 'SIGKILL') await restore(rig, await rig.run('4', '--check', 'false'));
    expect(work()).toEqual(MINE);
  });

  test.each([[['verify', '4.1']], [['4']]])('%s prints the command that brings the work back', async (args) => {
    const { rig, work } = drafted(`test -d src || exit 0; ${WIPE}`);
    if (args[0] === 'verify') rig.write({ 'src/4.1/a.txt': 'x' });
    const run = await rig.run(...args, '--no-review');
    expect(rig.read('draft.js')).toBe('fixed\n');
    rig.git('gc', '-q', '--prune=now');
    expect(await restore(rig, run)).toExit(0);
    expect(work()).toEqual(MINE);
  });

  test("the user's files that an agent wipes from build/ can be brought back", async () => {
    const { rig, work } = drafted('"true"');
    rig.agent.on({}, { remove: ['build'] });
    await restore(rig, await rig.run('4', ...ONCE));
    expect(work()).toEqual(MINE);
  });
});
