import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Rig } from '../support/rig.ts';

const suite = (tests) =>
  [
    "const { test } = require('node:test');",
    "const assert = require('node:assert');",
    "const fs = require('node:fs');",
    ...Object.entries(tests).map(([name, body]) => `test('${name}', () => { ${body}; });`),
    '',
  ].join('\n');
const lacks = (file) => `assert.ok(!fs.existsSync('${file}'), '${file} is there')`;
const has = (file) => `assert.ok(fs.existsSync('${file}'), '${file} is missing')`;
/** Fails on every other run, the first included. */
const FLIP = `const f = process.env.FLIP; const was = fs.existsSync(f); was ? fs.rmSync(f) : fs.writeFileSync(f, ''); assert.ok(was)`;
const CHECK = 'check: node --test\n';
const RED = { 'a.test.js': suite({ old: has('src/fixed'), sums: lacks('src/broken') }) };
const CHAIN = [
  { id: '1.1', module: 'src/' },
  { id: '1.2', module: 'src/', depends: 'Sprint 1.1' },
];
const prompts = (rig, role) => rig.agent.calls.filter((call) => call.role === role).map(({ prompt }) => prompt);

describe('tests that were red at the baseline', () => {
  it.each([[[]], [['--isolate']]])('are listed once, and only a new failure is sent back %j', async (flags) => {
    const sprints = [{ ...CHAIN[0], checks: ['node --test a.test.js'] }, CHAIN[1]];
    const rig = new Rig({ phases: { 1: sprints }, files: RED, config: CHECK });
    rig.agent.on({ role: 'implement', unit: '1.2', attempt: 1 }, { write: { 'src/broken': '' } });
    rig.agent.on({ role: 'implement', unit: '1.2', attempt: 2 }, { remove: ['src/broken'] });
    const ran = await rig.run('1', '--allow-red', ...flags);

    expect(ran).toExit(0);
    expect(ran.output.match(/a\.test\.js > old/g)).toHaveLength(1);
    expect(ran.output).toContain('newly failing: a.test.js > sums');
    const [, , retry, ...more] = prompts(rig, 'implement');
    expect(more).toEqual([]);
    expect(retry).toContain('src/broken is there');
    expect(retry).not.toMatch(/> old|src\/fixed/);
    expect(prompts(rig, 'review')[0]).toMatch(/failed before this work.*a\.test\.js > old/);
  });

  it.each([[undefined], [['node --test a.test.js']]])('count again once they have passed %j', async (checks) => {
    const rig = new Rig({
      phases: { 1: [{ ...CHAIN[0], checks }, CHAIN[1]] },
      files: RED,
      config: `${CHECK}check_retries: 0\n`,
    });
    rig.agent.on({ role: 'implement', unit: '1.1' }, { write: { 'src/fixed': '' } });
    rig.agent.on({ role: 'implement', unit: '1.2' }, { remove: ['src/fixed'] });
    const ran = await rig.run('1', '--allow-red', '--commit', '--max-attempts', '1');

    expect(ran).toExit(1);
    expect(ran.output).toContain('failing: a.test.js > old');
    expect(ran.output).not.toMatch(/as it did before|running it again/);
    expect(rig.statuses(1)).toEqual({ '1.1': ['x'], '1.2': ['—'] });
  });

  it('do not hide that a new test is in a file that does not load', async () => {
    const broken = "require('./missing.js');\n";
    const rig = new Rig({ phases: { 1: ['1.1'] }, files: { 'a.test.js': broken }, config: CHECK });
    rig.agent.on({ role: 'implement' }, { write: { 'a.test.js': broken + suite({ fresh: has('README.md') }) } });
    const ran = await rig.run('1', '--allow-red', '--max-attempts', '1');

    expect(ran).toExit(1);
    expect(ran.output).toContain('a.test.js was changed, and still does not load');
  });

  it('do not hide a command that never ran', async () => {
    const rig = new Rig({
      phases: { 1: ['1.1'] },
      files: RED,
      config: 'check: node --test && node --check a.test.js\n',
    });
    const ran = await rig.run('1', '--allow-red', '--max-attempts', '1');

    expect(ran).toExit(1);
    expect(ran.output).toMatch(/no test is newly failing, but .*node --check a\.test\.js.* never ran/);
  });

  it('leave a waiver to name the new failures under it', async () => {
    const rig = new Rig({ phases: { 1: [CHAIN[0]] }, files: RED, config: CHECK });
    rig.agent.on({ role: 'implement' }, { write: { 'src/broken': '' } });
    const first = JSON.parse((await rig.run('1', '--allow-red', '--max-attempts', '1', '--json')).stdout);
    expect(first.knownFailures).toEqual(['a.test.js > old']);
    rig.write({ 'phase-run.yaml': `${CHECK}waive: [${first.findings[0].id}]\n` });
    const ran = await rig.run('1');

    expect(ran).toExit(0);
    expect(ran.output).toMatch(/Excused\n.*newly failing: a\.test\.js > sums/);
    expect(ran.output).not.toContain('as it did before');
  });

  it('stop a task list, unless it has --allow-red', async () => {
    const rig = new Rig({ files: { ...RED, 'tasks.md': '- [ ] Build one\n- [ ] Build two\n' }, config: CHECK });
    const stopped = await rig.run('work');
    expect(stopped).toExit(1);
    expect(stopped.output).toContain('--allow-red');

    expect(await rig.run('work', '--allow-red')).toExit(0);
    expect(prompts(rig, 'implement')).toHaveLength(2);
  });

  it('do not stop finish', async () => {
    const rig = new Rig({ phases: { 1: ['1.1'] }, files: RED, config: CHECK });
    expect(await rig.run('1', '--allow-red', '--worktree')).toExit(0);
    rig.write({ 'NOTES.md': 'Main has moved.\n' });
    rig.commit('Add notes');

    expect(await rig.cli('finish', '1')).toExit(0);
    expect(rig.statuses(1)).toEqual({ '1.1': ['x'] });
  });
});

describe('a flaky check', () => {
  const flakyRig = (files, config = CHECK) => {
    const rig = new Rig({ phases: { 1: ['1.1'] }, files, config });
    rig.env.FLIP = join(rig.dir, 'flip');
    return rig;
  };

  it('is run again, at the baseline too, and its test is named', async () => {
    const rig = flakyRig({ 'a.test.js': suite({ steady: has('README.md'), moody: FLIP }) });
    const ran = await rig.run('1');

    expect(ran).toExit(0);
    expect(prompts(rig, 'implement')).toHaveLength(1);
    expect(ran.output).toMatch(/Flaky \(failed, then passed on the same files\)\n +a\.test\.js > moody\n\n/);
  });

  it('fails the unit that wrote the test', async () => {
    const rig = flakyRig({ 'a.test.js': suite({ steady: has('README.md') }) });
    const loadsSometimes = `${suite({ fine: has('README.md') })}${FLIP.replace('env.FLIP', "env.FLIP + '2'")};\n`;
    rig.agent.on(
      { role: 'implement' },
      { write: { 'a.test.js': suite({ steady: has('README.md'), moody: FLIP }), 'b.test.js': loadsSometimes } },
    );
    const ran = await rig.run('1', '--max-attempts', '1');

    expect(ran).toExit(1);
    expect(ran.output).toContain('a.test.js > moody is flaky');
    expect(ran.output).toContain('b.test.js > (did not load) is flaky');
  });

  it('is not one that passes only after it has rewritten the source', async () => {
    const rig = flakyRig({ 'a.txt': 'bad\n' }, 'check: grep -q good a.txt || { echo good > a.txt; exit 1; }\n');
    expect(await rig.run('1')).toExit(1);
    expect(rig.agent.calls).toEqual([]);
  });
});

describe('a test that stops running', () => {
  const gated = (name) =>
    `${suite({ first: has('README.md') })}if (!fs.existsSync('src/off')) test('${name}', () => { ${has('a.test.js')}; });\n`;

  it('is a flag although no test changed, and a renamed or moved one is not', async () => {
    const moved = suite({ travels: lacks('nothing') });
    const rig = new Rig({
      phases: { 1: CHAIN.map((sprint) => ({ ...sprint, module: '.' })) },
      files: { 'a.test.js': gated('second'), 'b.test.js': moved },
      config: CHECK,
    });
    rig.agent.on(
      { role: 'implement', unit: '1.1' },
      { write: { 'a.test.js': gated('next'), 'c.test.js': moved }, remove: ['b.test.js'] },
    );
    rig.agent.on({ role: 'implement', unit: '1.2' }, { write: { 'src/off': '' } });
    const { findings, units } = JSON.parse((await rig.run('1', '--max-attempts', '1', '--json')).stdout);

    expect(rig.statuses(1), JSON.stringify(units)).toEqual({ '1.1': ['x'], '1.2': ['—'] });
    expect(findings.filter(({ check }) => check === 'integrity')).toMatchObject([
      {
        kind: 'test-not-run',
        flag: 'certain',
        unit: '1.2',
        file: 'a.test.js',
        message: expect.stringContaining('"next"'),
      },
    ]);
  });

  it('is not a failed hook that the work mends', async () => {
    const hooked = `${suite({})}test.describe('db', () => { test.after(() => { ${has('src/fixed')}; }); test('reads', () => {}); });\n`;
    const rig = new Rig({
      phases: { 1: [CHAIN[0]] },
      files: { 'a.test.js': hooked, 'b.test.js': RED['a.test.js'] },
      config: CHECK,
    });
    rig.agent.on({ role: 'implement' }, { write: { 'src/fixed': '' } });
    const ran = await rig.run('1', '--allow-red', '--max-attempts', '1');

    expect(ran).toExit(0);
    expect(ran.output).toContain('a.test.js > db > (hooks)');
  });

  it('is a flag when the check reports no test at all', async () => {
    const rig = new Rig({
      phases: { 1: ['1.1'] },
      files: { 'a.test.js': gated('second') },
      config: 'check: test -d src || node --test\n',
    });
    const ran = await rig.run('1', '--max-attempts', '1');

    expect(ran).toExit(1);
    expect(ran.output).toContain('no longer runs what ran before this work: a.test.js > first; a.test.js > second');
  });
});
