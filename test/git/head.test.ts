import { expect, test } from 'vitest';
import { readHead } from '../../src/git/history/head.ts';
import { openRepo } from '../../src/git/repo.ts';
import { Rig } from '../support/rig.ts';

test('a reading of HEAD is never out of date, however the refs are changed or stored', async () => {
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
    await readHead(repo);
    rig.git(...step.split(' '));
    const state = await readHead(repo);
    expect(state, step).toEqual(await readHead({ ...repo }));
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
