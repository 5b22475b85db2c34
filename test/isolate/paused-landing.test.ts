import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { planPath, Rig, until } from '../support/rig.ts';

const FLAGS = ['4', '--isolate', '--commit', '--no-review', '--check', 'true'];
const HOOK = '.git/hooks/prepare-commit-msg';
/** The commit in the workspace has a detached HEAD, so only the one that lands is refused. */
const REFUSING = { [HOOK]: '#!/bin/sh\n! git symbolic-ref -q HEAD\n' };

test('a pause says whose files are in the checkout, and an abandoned landing sets no check for later work', async () => {
  const check = 'test -f src/4.1/a.txt';
  const rig = new Rig({
    phases: {
      4: [
        { id: '4.1', checks: [check] },
        { id: '4.2', checks: ['test ! -d src/4.2'] },
      ],
    },
  });
  const started = () => until(() => rig.agent.calls.length > 1);
  rig.agent.on({ unit: '4.1', times: 1 }, { write: { 'src/4.1/a.txt': 'a\n' }, wait: started });
  rig.write(REFUSING);

  const paused = await rig.run(...FLAGS, '--max-attempts', '1');

  expect(rig.read('src/4.1/a.txt')).toBe('a\n');
  expect(paused.output.match(/^Choices/gm)).toHaveLength(1);
  expect(paused.output).toContain('The landing of 4.1 has begun');
  expect(paused.output).toContain('None of the work of 4.2 is in your checkout');

  rmSync(rig.path(HOOK));
  expect(await rig.cli('abandon')).toExit(0);
  rig.edit(planPath(4), 'test ! -d src/4.2', 'true');
  rig.agent.on({ unit: '4.1', attempt: 1 }, () => {
    rig.write({ 'src/4.1/b.txt': 'mine\n' });
    rig.git('add', 'src/4.1/b.txt');
    rig.git('commit', '-qm', 'Mine');
    return { write: { 'src/4.1/a.txt': 'a\n', 'src/4.1/b.txt': 'work\n' } };
  });
  rig.agent.on({ unit: '4.1', attempt: 2 }, { write: { 'src/4.1/b.txt': 'both\n' } });

  expect(await rig.run(...FLAGS, '--parallel', '1')).toExit(0);
  expect(rig.read('src/4.1/b.txt')).toBe('both\n');
});

test("a staged change that conflicts with a landing is kept under a ref, so the user's next commit reverts nothing", async () => {
  const file = 'src/4.1/a.txt';
  const rig = new Rig({ phases: { 4: ['4.1'] }, files: { [file]: 'old\n' } });
  rig.agent.on({ role: 'implement' }, () => {
    rig.write({ [file]: 'staged\n' });
    rig.git('add', file);
    rig.write({ [file]: 'old\n' });
    return { write: { [file]: 'work\n' } };
  });

  const outcome = await rig.run(...FLAGS);

  expect(outcome).toExit(0);
  expect([rig.git('show', `HEAD:${file}`), rig.git('status', '--short')]).toEqual(['work', '']);
  expect(rig.git('show', `${/refs\/phase-run\/kept\/\w+/.exec(outcome.output)}:${file}`)).toBe('staged');
});

test('an unresolved conflict of the user stays in the index, which follows the landing', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] }, files: { 'mine.txt': 'old\n' } });
  rig.agent.on({ role: 'implement' }, () => {
    rig.write({ 'mine.txt': 'stashed\n' });
    rig.git('stash', '-q');
    rig.write({ 'mine.txt': 'committed\n' });
    rig.git('commit', '-qam', 'Mine');
    expect(() => rig.git('stash', 'pop')).toThrow();
    return { write: { 'src/4.1/a.txt': 'a\n' } };
  });

  expect(await rig.run(...FLAGS)).toExit(0);
  expect([rig.git('show', 'HEAD:src/4.1/a.txt'), rig.git('status', '--short')]).toEqual(['a', 'UU mine.txt']);
});
