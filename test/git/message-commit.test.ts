import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeMessageCommit, writeMessageFiles } from '../../src/git/remotes/message-commit.ts';
import { openRepo } from '../../src/git/repo.ts';
import { Rig } from '../support/rig.ts';

test('messages that carry the same files are written at once, and a file that is there already is not touched', async () => {
  const rig = new Rig();
  const repo = await openRepo(rig.root);
  const folder = (name: string, n = 0) => ({ root: join(rig.dir, name), index: join(rig.dir, `${name}-${n}.index`) });
  const files = ['same', 'changed', 'new'];
  rig.write(Object.fromEntries(files.map((name) => [`../from/${name}`, name])));
  rig.write({ '../to/same': 'same', '../to/changed': 'older' });
  const commit = await writeMessageCommit(repo, folder('from'), { text: '{}', files, trees: [], parent: 'HEAD' });
  const changedAt = () => statSync(rig.path('../to/same'), { bigint: true }).ctimeNs;
  const before = changedAt();

  await Promise.all([1, 2, 3, 4].map((n) => writeMessageFiles(repo, folder('to', n), commit)));

  expect(files.map((name) => rig.read(`../to/${name}`))).toEqual(files);
  expect(changedAt()).toBe(before);
});
