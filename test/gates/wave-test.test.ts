import { expect, test } from 'vitest';
import { parseWaveTestResult } from '../../src/agents/blocks/wave-test.ts';
import { loadSkills, render } from '../../src/agents/prompts/skills.ts';
import { tierOf } from '../../src/gates/browser/tier.ts';

const unit = (status, ...routes) => ({ tasks: [{ status }], ui: { enabled: true, routes } });

test.each([
  ['a first route', [], [], {}, 'full'],
  ['a retry', [], [], { isRetry: true }, 'regression'],
  ['a route that a later sprint builds out', [], [unit('open', '/a')], { addsFiles: true }, 'light'],
  ['a later sprint on another route', [], [unit('open', '/b')], {}, 'full'],
  ['a known route and no new file', [unit('done', '/a')], [], {}, 'light'],
  ['a known route with a new file', [unit('done', '/a')], [], { addsFiles: true }, 'full'],
])('%s', (_, before, after, facts, expected) => {
  const own = unit('open', '/a');

  expect(tierOf([...before, own, ...after], [own], { isRetry: false, addsFiles: false, ...facts })).toBe(expected);
});

test.each([
  ['STATUS: PASS', 'PASS'],
  ['**STATUS:** `warn`\nISSUES:\n- old noise', 'WARN'],
  ['STATUS: PASS — all of it works\nFAILURES: NONE', 'PASS'],
  ['STATUS: PASS\nFAILURES:\n- 4.2: Save does nothing', 'FAIL'],
  ['STATUS: PASS | WARN | FAIL', undefined],
  ['NOTES: fine', undefined],
])('the block %j is %s', (block, status) => {
  expect(parseWaveTestResult(`WAVE TEST RESULT:\n${block}\n`).value?.status).toBe(status);
});

test('the template is no result', () => {
  expect(parseWaveTestResult(render(loadSkills('/nowhere'), 'wave-test/result.md')).ok).toBe(false);
});
