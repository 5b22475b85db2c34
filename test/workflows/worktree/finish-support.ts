import { expect } from 'vitest';
import { writeWorktreeRecord } from '../../../src/workspace/worktree-record.ts';
import { planPath, Rig, type RigOptions } from '../../support/rig.ts';
import { type Files, writeFiles } from '../../support/scratch.ts';

export const TREE = '.claude/worktrees/phase-4';

/** Phase 4 in its worktree, with one commit and one uncommitted file. */
export function built(options: RigOptions = {}) {
  const rig = new Rig({ phases: { 4: [{ id: '4.1', tasks: [{ status: 'x' }] }] }, ...options });
  rig.write({ '.git/info/exclude': '/.claude/worktrees/\n' });
  rig.git('worktree', 'add', '-q', '-b', 'phase/4', TREE);
  writeWorktreeRecord(rig.path('.git'), {
    version: 1,
    phase: 4,
    title: 'Work',
    path: rig.path(TREE),
    branch: 'phase/4',
    startedFrom: 'main',
    mainRoot: rig.root,
    plan: planPath(4),
    installed: true,
  });
  const write = (files: Files) => writeFiles(rig.path(TREE), files);
  const git = (...args: string[]) => rig.git('-C', TREE, ...args);
  write({ 'early.txt': 'early\n' });
  git('add', '-A');
  git('commit', '-qm', 'Early');
  write({ 'late.txt': 'late\n' });
  const early = git('rev-parse', 'HEAD');
  const expectWhole = () => {
    expect(git('rev-list', 'HEAD')).toContain(early);
    expect([rig.read(`${TREE}/early.txt`), rig.read(`${TREE}/late.txt`)]).toEqual(['early\n', 'late\n']);
    expect(rig.git('rev-list', 'main')).not.toContain(early);
    expect(rig.exists('.git/worktrees/phase-4/MERGE_HEAD')).toBe(false);
  };
  return { rig, write, git, expectWhole };
}

export function expectNothingLeft(rig: Rig) {
  expect(rig.git('for-each-ref', '--format=%(refname)')).toBe('refs/heads/main');
  expect(rig.git('worktree', 'list').split('\n')).toHaveLength(1);
  const left = [TREE, '.git/phase-run/worktrees/phase-4.json', '.git/phase-run/finish/trash-4'];
  expect(left.filter((path) => rig.exists(path))).toEqual([]);
}
