import { expect, test } from 'vitest';
import { FEATURE_FOLDER, featureFiles } from '../support/feature.ts';
import { Rig } from '../support/rig.ts';

test('check finds a feature, or takes its folder or a file in it', async () => {
  const rig = new Rig({ files: featureFiles() });
  for (const args of [[], [FEATURE_FOLDER], [`${FEATURE_FOLDER}/contract.md`]]) {
    const result = await rig.cli('check', '--json', ...args);
    expect(result).toExit(0);
    expect(JSON.parse(result.stdout)).toMatchObject({ files: [expect.stringContaining(FEATURE_FOLDER)], warnings: [] });
  }
});

test('check names a missing document and an unknown item, once each', async () => {
  const { [`${FEATURE_FOLDER}/spec.md`]: _, ...files } = featureFiles();
  const contract = `${FEATURE_FOLDER}/contract.md`;
  const rig = new Rig({ files: { ...files, [contract]: files[contract].replace('API-UPLOAD-02', 'API-UPLOAD-09') } });
  const result = await rig.cli('check', '--json', contract, `${FEATURE_FOLDER}/plan.md`);
  expect(result).toExit(2);
  expect(JSON.parse(result.stdout).errors).toMatchObject([
    { message: 'The feature has no spec.md.' },
    { line: 16, message: expect.stringContaining('API-UPLOAD-09') },
  ]);
});

test.each([
  ['docs/features/F01-login/spec.md', '# Login\n', 'has no plan.md'],
  ['docs/plans/old.md', '## Steps\n1. a\n1. b\n', 'already used'],
])('%s fails a check only if it is named, or all there is', async (path, text, words) => {
  const rig = new Rig({ files: { [path]: text } });
  expect(await rig.cli('check')).toExit(2);
  rig.write({ 'docs/phases/Phase-1-A.md': '# Phase 1\n## Sprint 1.1: A\n### Tasks\n- [ ] Go\n' });
  const found = await rig.cli('check', '--json');
  expect(found).toExit(0);
  expect(JSON.parse(found.stdout).warnings).toContainEqual(
    expect.objectContaining({ message: expect.stringContaining(words) }),
  );
  const named = await rig.cli('check', path);
  expect(named).toExit(2);
  expect(named.stderr).toContain(words);
});
