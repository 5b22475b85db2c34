import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { phaseFile, planPath, Rig } from '../support/rig.ts';

const RUN = ['4', '--isolate', '--max-attempts', '1', '--check', 'true'];
const PLAN = planPath(4);
const MANY = Object.fromEntries(Array.from({ length: 40 }, (_, n) => [`lib/${n}.txt`, `${n}\n`]));
const TEST =
  "import test from 'node:test';\nimport assert from 'node:assert';\ntest('adds', () => assert.equal(add(1), 2));\n";
const notices = (rig) => rig.journal().flatMap(({ notice }) => notice?.kind ?? []);

test('none of these agents gets anything into the checkout', async () => {
  const agents = {
    4.1: [{ work: false }, /chang/],
    4.2: [{ write: { 'a.test.js': '' } }, /a\.test\.js/],
    4.3: [{ remove: ['lib'] }, /lib\//],
    4.4: [{ exit: 1, stderr: 'out of cheese' }, /out of cheese/],
    4.5: [({ prompt }) => ({ answer: prompt }), /no-result/],
    4.6: [{ sh: 'git checkout main -- README.md' }, /README\.md held uncommitted work/],
    4.7: [{ sh: 'git reset -q --hard main' }, /draft\.txt held uncommitted work/],
    4.8: [{ write: { '.gitignore': '.env\nhidden.js\n', 'src/4.8/hidden.js': 'x' } }, /hidden\.js/],
    4.9: [{ sh: 'git init -q src/4.9/inner && touch src/4.9/inner/a.js' }, /src\/4\.9\/inner/],
  };
  const rig = new Rig({
    phases: { 4: Object.keys(agents) },
    files: { ...MANY, 'a.test.js': TEST, '.gitignore': '.env\n' },
  });
  rig.write({ 'README.md': 'mine\n', 'draft.txt': 'mine\n', '.env': 'KEY=1\n' });
  const before = rig.git('status', '--short');
  for (const [unit, [step]] of Object.entries(agents)) rig.agent.on({ role: 'implement', unit }, step);

  const running = rig.start(...RUN, '--no-review', '--parallel', '9');
  expect(await running.ended()).toExit(1);

  const entries = rig.journal();
  for (const [unit, [, reason]] of Object.entries(agents)) {
    const last = entries.findLast(
      (entry) =>
        (entry.type === 'unit.failed' && entry.unit === unit) ||
        (entry.type === 'gate.finished' && entry.units.includes(unit)),
    );
    expect.soft(JSON.stringify(last.failure ?? last.result.findings), unit).toMatch(reason);
  }
  expect(rig.git('status', '--short')).toBe(before);
  expect(['README.md', 'draft.txt', '.env'].map((name) => rig.read(name))).toEqual(['mine\n', 'mine\n', 'KEY=1\n']);
});

test("what agents do to git, the plan and env files stays in their workspaces, and the user's push stops nothing", async () => {
  const sprints = ['4.1', '4.2', '4.3', { id: '4.4', depends: 'Sprint 4.1' }];
  const plan = `\ufeff${phaseFile(4, sprints).replaceAll('\n', '\r\n')}`;
  const skill = '---\nname: forms\ndescription: Forms\n---\n';
  const rig = new Rig({
    phases: { 4: plan },
    files: { '.gitignore': '.env\n', 'CLAUDE.md': 'Rules\n', '.claude/skills/forms/SKILL.md': skill },
  });
  rig.write({ '.env': 'KEY=1\n' });
  rig.git('init', '-q', '--bare', '../remote.git');
  rig.git('remote', 'add', 'origin', '../remote.git');
  const edited = plan.replaceAll('| — |', '| x |').replace('The goal of 4.4.', 'Do nothing.');
  const on = (unit, step) => rig.agent.on({ role: 'implement', unit }, step);
  on('4.1', { write: { [PLAN]: edited, '.env': 'KEY=2\n' }, wait: () => rig.git('push', '-q', 'origin', 'main') });
  on('4.2', { sh: 'git checkout -q -b mine && git add -A && git commit -qm Sneaked' });
  on('4.3', {
    write: { 'node_modules/pkg/package.json': '{}', 'node_modules/pkg/index.js': 'dependency' },
    sh: 'git stash -qu && git stash pop -q',
  });
  on('4.4', { sh: 'test -d src/4.1' });

  const outcome = await rig.run(...RUN, '--commit', '--skill', 'forms');

  expect(outcome).toExit(0);
  expect(rig.plan(4)).toBe(plan.replaceAll('| — |', '| x |'));
  expect(rig.git('log', '--format=%s')).not.toContain('Sneaked');
  expect(rig.git('log', '-1', '--format=%s', 'mine')).toBe('Sneaked');
  expect(rig.git('status', '--short')).toBe('');
  expect([rig.exists('src/4.2'), rig.exists('node_modules'), rig.read('.env')]).toEqual([true, false, 'KEY=1\n']);
  expect(outcome.output).toMatch(/copy of \.env.*will not land/s);
  expect(notices(rig).filter((kind) => /marks|commit|history|env/.test(kind))).toEqual([]);
  expect(rig.journal().filter(({ type }) => type === 'plan.edited')).toEqual([]);
  expect(rig.agent.calls).toHaveLength(8);
  expect(rig.agent.calls[0].prompt).toContain('skills/forms/SKILL.md');
  for (const { prompt, request } of rig.agent.calls) expect(prompt + JSON.stringify(request)).not.toContain(rig.root);
});

test("an agent's push of its own commit stops the run", async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] } });
  rig.git('init', '-q', '--bare', '../remote.git');
  rig.git('remote', 'add', 'origin', rig.path('../remote.git'));
  rig.agent.on({}, { sh: 'git add -A && git commit -qm Work && git push -q origin HEAD:refs/heads/main' });

  const outcome = await rig.run(...RUN);

  expect(outcome).toExit(1);
  expect(outcome.output).toContain('An agent pushed');
});

test('after a kill, ticks and a branch made in the workspace count for nothing, and an edit there lands', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] } });
  const step = { write: { [PLAN]: rig.plan(4).replace('| — |', '| x |') }, sh: 'git checkout -q -b mine' };
  const held = rig.agent.hold({ role: 'implement' }, step);
  const first = rig.start(...RUN);
  await held.reached();
  await first.kill('SIGKILL');

  expect(await rig.run(...RUN, '--check', 'test ! -d src || test -f src/4.1/fix.txt')).toExit(1);
  expect(rig.statuses(4)).toEqual({ 4.1: ['—'] });

  rig.write({ [rig.inWorkspace('4.1', 'src/4.1/fix.txt')]: 'by hand' });
  expect(await rig.run(...RUN)).toExit(0);
  expect(rig.read('src/4.1/fix.txt')).toBe('by hand');
});

test.each([
  ['no commits', 'no-commits', () => {}],
  [
    'a detached HEAD, a stash, a half-staged file, autocrlf and an external diff',
    'committed',
    (rig) => {
      rig.git('checkout', '-q', '--detach');
      rig.write({ 'README.md': 'stashed\n' });
      rig.git('stash', '-q');
      rig.write({ 'README.md': 'staged\n' });
      rig.git('add', 'README.md');
      rig.write({ 'README.md': 'unstaged\n' });
      symlinkSync('README.md', rig.path('link'));
      rig.git('config', 'core.autocrlf', 'input');
      rig.git('config', 'diff.external', 'false');
      Object.assign(rig.env, { EDITOR: 'false', PAGER: 'false' });
    },
  ],
])('odd files land in a checkout with %s, and its git state stays', async (_, git, prepare) => {
  const rig = new Rig({ phases: { 4: ['4.1'] }, git });
  prepare(rig);
  const state = () => [
    rig.read('.git/HEAD'),
    rig.git('ls-files', '-s'),
    rig.git('stash', 'list'),
    rig.read('README.md'),
  ];
  const before = state();
  const [name, binary] = [`src/4.1/it's "é" x.txt`, Buffer.from([0, 13, 10, 1])];
  rig.agent.on({}, { write: { [name]: 'text\n', 'src/4.1/a.bin': binary }, sh: 'ln -s a.bin src/4.1/link' });

  expect(await rig.run(...RUN, '--no-review')).toExit(0);

  expect([rig.read(name), rig.read('src/4.1/link')]).toEqual(['text\n', binary.toString()]);
  expect(state()).toEqual(before);
});
