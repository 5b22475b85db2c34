import { expect, test } from 'vitest';
import { FEATURE_FOLDER, featureFiles } from '../../support/feature.ts';
import { evalResult, FeatureRig, FIRST } from './support.ts';

test('a FAIL with a remark outweighs an earlier PASS', async () => {
  const rig = new FeatureRig();
  rig.evaluations(evalResult().replace('ABORT', `- ${FIRST} | FAIL (second run) | got 500\nABORT`));
  expect(await rig.feature('--max-retries', '0')).toExit(1);
  expect(rig.records('eval-report')[0]).toContain('got 500');
});

test('every declared gate runs, and no command that is forbidden', async () => {
  const path = `${FEATURE_FOLDER}/contract.md`;
  const gates = '- Never run `sh reset.sh` against staging\n\n```sh\nsh check.sh # style\nsh red.sh\n```';
  const contract = featureFiles()[path].replace(/- \*\*Unit tests.*/, gates);
  const rig = new FeatureRig({}, { [path]: contract, 'reset.sh': 'touch was-reset\n', 'red.sh': 'exit 1\n' });
  expect(await rig.feature('--max-retries', '0')).toExit(1);
  expect([rig.exists('was-reset'), rig.roles(2)]).toEqual([false, []]);
});

test('a flag that the reviewer raises itself is a failed item', async () => {
  const rig = new FeatureRig(
    {},
    { 'size.test.js': "test('keeps the size', () => {\n  expect(size()).toBe(3);\n});\n" },
  );
  rig.agent.on({ unit: 'F03.1' }, { write: { 'size.test.js': "test('keeps the size', () => {});\n" } });
  const flags = ['F1 | EXPECTED | task 1 asks for it', 'NEW | F03 | check.sh:1 special-cases its test'];
  rig.agent.on({ role: 'review' }, { flags });
  expect(await rig.feature('--max-retries', '0')).toExit(1);
  expect(rig.records('eval-report')[0]).toContain('special-cases its test');
});

test("an evaluator may leave an upload behind, but not add to the app's assets", async () => {
  const rig = new FeatureRig();
  rig.agent.on({ role: 'evaluate' }, { write: { 'public/logo.png': 'a', 'uploads/a.png': 'b' }, answer: evalResult() });
  const outcome = await rig.feature();
  expect(outcome).toExit(1);
  expect(outcome.output).toMatch(/void: public\/logo\.png$/m);

  const other = new FeatureRig();
  other.agent.on({ role: 'evaluate' }, { write: { 'uploads/a.png': 'b' }, answer: evalResult() });
  expect(await other.feature()).toExit(0);
  expect(other.git('ls-files', 'uploads')).toBe('');
});
