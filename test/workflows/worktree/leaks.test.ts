import { describe, expect, it } from 'vitest';
import { placesNamed } from '../../../src/engine/guards/leaks/main-checkout.ts';
import { fakeClaude } from '../../support/fake-claude.ts';
import { Rig, until } from '../../support/rig.ts';

const RUN = ['4', '--worktree', '--yes', '--no-review'];
const LEAK = 'changed in the main checkout, outside this worktree';
const phases = { 4: ['4.1'] };

describe('the leak check', () => {
  it('fails on a dirty file and a new one, through retries and runs, until a person puts them back', async () => {
    const rig = new Rig({ phases });
    rig.write({ 'README.md': 'mine\n' });
    const index = rig.everything()['.git/index'];
    rig.agent.on({ times: 1 }, { write: { '../../../README.md': 'leaked\n', '../../../new.txt': 'new\n' } });
    const failed = await rig.run(...RUN, '--max-attempts', '2');
    expect(failed).toExit(1);
    expect(failed.output).toContain(`README.md ${LEAK}`);
    expect(failed.output).toContain(`new.txt ${LEAK}`);
    expect(rig.agent.calls).toHaveLength(2);
    expect(rig.read('README.md')).toBe('leaked\n');
    expect(rig.everything()['.git/index']).toBe(index);

    rig.write({ 'README.md': 'mine\n' });
    rig.git('clean', '-qf', 'new.txt');
    expect(await rig.follow(failed, /--worktree/)).toExit(0);
  });

  it('remembers a leak through a kill, and does not pass on a damaged record', async () => {
    const rig = new Rig({ phases });
    rig.agent.on({ times: 1 }, { write: { '../../../README.md': 'leaked\n' }, wait: () => new Promise(() => {}) });
    const first = rig.start(...RUN);
    await until(() => rig.read('README.md') === 'leaked\n');
    await first.kill('SIGKILL');
    const second = await rig.run(...RUN, '--max-attempts', '1');
    expect(second).toExit(1);
    expect(second.output).toContain(`README.md ${LEAK}`);

    const ledger = '.git/worktrees/phase-4/phase-run/leaks.json';
    expect(JSON.parse(rig.read(ledger)).version).toBe(1);
    rig.write({ [ledger]: '{"wave":' });
    const damaged = await rig.run(...RUN);
    expect(damaged).toExit(2);
    expect(damaged.output).toMatch(/leaks\.json.*is damaged/s);
  });

  it.each([
    ["an agent's", 1],
    ["a person's", 0],
  ])('tells %s commit in the main checkout', async (whose, code) => {
    const rig = new Rig({ phases });
    const commit = `cd ${rig.root} && echo changed > README.md && git commit -qam There`;
    const byHand = async () => expect(await rig.sh(commit)).toExit(0);
    rig.agent.on(
      { times: 1 },
      whose === "an agent's" ? { sh: commit, write: { 'src/4.1/a.txt': 'a\n' } } : { wait: byHand },
    );
    const outcome = await rig.run(...RUN, '--max-attempts', '1');
    expect(outcome).toExit(code);
    if (code === 0) return;
    expect(outcome.output).toContain(`README.md ${LEAK}, and an agent committed it`);
    rig.git('revert', '--no-edit', 'HEAD');
    expect(await rig.follow(outcome, /--worktree/)).toExit(0);
  });

  it("takes a merge for no leak, even one that has yet to move the main checkout's HEAD", async () => {
    const rig = new Rig({ phases });
    rig.git('switch', '-qc', 'phase/5');
    rig.write({ 'five.txt': '5\n' });
    rig.commit('Phase 5');
    rig.git('switch', '-q', 'main');
    rig.agent.on({}, { wait: () => rig.git('read-tree', '-mu', 'main', 'phase/5') });
    expect(await rig.run(...RUN, '--max-attempts', '1')).toExit(0);
    expect(rig.read('five.txt')).toBe('5\n');
  });

  it.each([
    ['ls src', 0, 'README.md changed in the main checkout meanwhile'],
    [`echo ${'x'.repeat(1200)} > ../../../README.md`, 1, `README.md ${LEAK}`],
  ])("goes by a streaming agent's tool calls (%#)", async (command, code, words) => {
    const rig = new Rig({ phases });
    fakeClaude(rig, 0.1);
    const used = { type: 'assistant', message: { content: [{ type: 'tool_use', name: 'Bash', input: { command } }] } };
    rig.edit('../claude.cjs', 'const { stdout', `say(${JSON.stringify(used)});\nconst { stdout`);
    rig.agent.on({}, { wait: () => rig.write({ 'README.md': 'changed\n' }) });
    const outcome = await rig.cli(...RUN, '--agent', 'claude', '--max-attempts', '1');
    expect(outcome).toExit(code);
    expect(outcome.output).toContain(words);
  });
});

it.each([
  ['Edit /my repo/src/a.ts', ['src/a.ts']],
  ['Bash cd "/my repo" && make', ['.']],
  ['Bash cat /my\\ repo/a', ['a']],
  ['Bash tee ../../a.ts', ['a.ts']],
  ['Edit /my repo/trees/phase-4/../../a.ts', ['a.ts']],
  ['Edit /my repo/trees/phase-4/src/a.ts', []],
  ['Read /my repo/.git/worktrees/phase-4/request.json', []],
  ['Read /my repository/a', []],
  ['Bash git log a..b src/../lib', []],
])('the tool call %s names %j of the main checkout', (text, places) => {
  const path = '/my repo/trees/phase-4';
  expect(placesNamed(text, path, { mainRoot: '/my repo', path })).toEqual(places);
});
