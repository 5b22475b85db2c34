import { expect, test } from 'vitest';
import { readHead, readRefs } from '../../src/git/history/head.ts';
import { openRepo } from '../../src/git/repo.ts';
import { Rig } from '../support/rig.ts';

test('HEAD is read as git reports it, however the refs are changed or stored', async () => {
  const rig = new Rig();
  const repo = await openRepo(rig.root);
  const steps = [
    'commit --allow-empty -m two',
    'update-ref refs/remotes/origin/a/b HEAD~',
    'update-ref refs/remotes/origin/a/b HEAD',
    'branch other HEAD~',
    'checkout other',
    'pack-refs --all',
    'commit --allow-empty -m three',
    'update-ref -d refs/remotes/origin/a/b',
    'symbolic-ref refs/remotes/origin/HEAD refs/heads/main',
    'branch -f main HEAD',
    'checkout --detach',
    'commit --allow-empty -m four',
    'checkout --orphan unborn',
  ];
  const seen = new Set();
  for (const step of steps) {
    rig.git(...step.split(' '));
    const state = await readHead(repo);
    const remotes = rig.git('for-each-ref', '--format=%(refname),%(objectname)', 'refs/remotes');
    expect(state.branch, step).toBe(rig.git('branch', '--show-current') || null);
    expect(state.head, step).toBe(step.includes('--orphan') ? null : rig.git('rev-parse', 'HEAD'));
    const refs = await readRefs(repo);
    expect(refs, step).toMatchObject(state);
    expect([...refs.remotes].join('\n'), step).toBe(remotes);
    seen.add(state.head);
  }
  expect(seen.size).toBe(5);
});

test('an operation is seen though no ref has moved', async () => {
  const rig = new Rig();
  const repo = await openRepo(rig.root);
  const { head } = await readHead(repo);

  rig.write({ '.git/MERGE_HEAD': `${head}\n` });

  expect(await readHead(repo)).toMatchObject({ head, operation: 'merge' });
});
