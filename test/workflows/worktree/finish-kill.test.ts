import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { faultEnv } from '../../support/kill.ts';
import { findProgram, quote } from '../../support/scratch.ts';
import { built, expectNothingLeft } from './finish-support.ts';

const CHANGES = /(^| )(update-index|commit|reset|merge|update-ref|worktree remove) /;
const FINISH = ['phase-run', 'finish', '4', '--cleanup'];

function behindMain() {
  const { rig, write } = built({ config: 'check: echo x > report.txt\n' });
  write({ 'docs/phases/.runs/.gitignore': '*\n', 'docs/phases/.runs/phase-4.jsonl': '{"n":1}\n' });
  rig.write({ 'main.txt': 'main\n' });
  rig.commit('Meanwhile');
  return rig;
}

test('a kill before any git command that changes something is recovered', async () => {
  const rig = behindMain();
  const [template, log] = [join(rig.dir, 'template'), join(rig.dir, 'git.log')];
  cpSync(rig.root, template, { recursive: true });
  rig.program('git', `echo "$*" >> ${quote(log)}\nexec ${quote(findProgram('git'))} "$@"`);
  expect(await rig.spawn(FINISH).ended()).toExit(0);
  const lines = rig.read(log).split('\n');
  const points = lines.flatMap((line, at) => (CHANGES.test(line) ? [at + 1] : []));
  expect(points.length).toBeGreaterThanOrEqual(8);
  const end = () => [rig.git('rev-parse', 'main^{tree}'), rig.git('rev-list', '--count', 'main'), rig.runLog(4)];
  const expected = end();

  for (const beforeGit of points) {
    rmSync(rig.root, { recursive: true });
    cpSync(template, rig.root, { recursive: true });
    const fault = Object.entries(faultEnv({ beforeGit })).map((pair) => pair.join('='));
    expect(await rig.spawn(['env', ...fault, ...FINISH]).ended()).toExit(137);
    expect(await rig.spawn(FINISH).ended()).toExit(0);
    expect(end(), lines[beforeGit - 1]).toEqual(expected);
    expect(rig.git('status', '--porcelain')).toBe('');
    expectNothingLeft(rig);
  }
});

// Git writes MERGE_HEAD between these two hooks.
test.each([
  ['commit-msg', true],
  ['pre-merge-commit', false],
])('a merge that a kill in %s left open is made again', async (hook, hasMergeHead) => {
  const rig = behindMain();
  const kill = `kill -9 $(cat ${quote(join(rig.dir, 'pid'))}) $PPID`;
  rig.write({
    [`.git/hooks/${hook}`]: `#!/bin/sh\ngit diff --cached --quiet -- late.txt || exit 0\n${kill}\nexit 1\n`,
  });
  expect(await rig.sh(`echo $$ > ../pid; exec ${FINISH.join(' ')}`)).toExit(137);
  expect(rig.exists('.git/worktrees/phase-4/MERGE_HEAD')).toBe(hasMergeHead);
  rmSync(rig.path(`.git/hooks/${hook}`));

  const again = await rig.spawn(FINISH).ended();
  expect(again).toExit(0);
  expect(again.stdout).toMatch(/Aborted the merge[\s\S]*Checking/);
  expect(rig.read('late.txt')).toBe('late\n');
  expectNothingLeft(rig);
});
