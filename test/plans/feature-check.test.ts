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
