import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { checkCitation } from '../../src/gates/review/citations.ts';
import { openRepo } from '../../src/git/repo.ts';
import { Rig } from '../support/rig.ts';

test('a citation must name a place that exists now or at the base', async () => {
  const three = 'a\nb\nc\n';
  const files = {
    'app/src/a.ts': three,
    'app/my file.ts': three,
    'app/(x)/[id].ts': three,
    'app/gone.ts': three,
    Makefile: three,
  };
  const rig = new Rig({ files });
  rmSync(rig.path('app/gone.ts'));
  rig.write({ '../outside.ts': three });
  const tree = { root: rig.root, repo: await openRepo(rig.root) };
  const context = { tree, appRoot: rig.path('app'), baseTree: 'HEAD', checksRan: true };
  const cases = {
    'src/a.ts:3 sums it': true,
    'app/src/a.ts:1-9': true,
    [`${rig.root}/app/src/a.ts:2`]: true,
    'see `src/a.ts:2`, which sums it': true,
    'it is summed (src/a.ts:2)': true,
    'src/a.ts#L2': true,
    'src/a.ts line 2': true,
    'my file.ts:2': true,
    '(x)/[id].ts:2': true,
    'Makefile:2': true,
    'gone.ts:3 was removed': true,
    'src/ holds no such file': true,
    'src/a.ts gives a ratio of 16:9': true,
    'checks pass': true,
    'src/a.ts:4': false,
    'src/a.ts:0': false,
    'src/a.ts:99 as src/a.ts shows': false,
    'gone.ts:4': false,
    'src/none.ts:1': false,
    'src:1': false,
    '../../outside.ts:1': false,
    '. all of it': false,
    'looks right to me': false,
    '': false,
  };
  const seen = {};
  for (const evidence of Object.keys(cases)) seen[evidence] = (await checkCitation(evidence, context)) !== null;

  expect(seen).toEqual(cases);
  expect(await checkCitation('checks pass', { ...context, checksRan: false })).toBeNull();
});
