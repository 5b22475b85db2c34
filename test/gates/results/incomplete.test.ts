import { join } from 'node:path';
import { expect, test } from 'vitest';
import { whyIncomplete } from '../../../src/gates/checks/results/incomplete.ts';
import { stepsOf } from '../../../src/gates/checks/results/steps.ts';
import { project } from './check.ts';

const scripts = {
  lint: 'eslint test',
  unit: 'vitest run',
  test: 'npm run unit && npm run lint',
  good: 'npm run lint && npm run unit',
  hooked: 'vitest run',
  posthooked: 'tsc',
};
const FILES = {
  'package.json': JSON.stringify({ scripts }),
  'web/package.json': JSON.stringify({ scripts: { test: 'vitest run && tsc' } }),
  Makefile: 'all: unit lint\ngood: lint unit\nunit:\n\t@pytest\nlint:\n\truff check\n',
  'good.sh': '#!/bin/sh\nset -e\neslint .\nvitest run || exit 1\necho done\n',
  'both.sh': 'eslint . || failed=1\nvitest run || failed=1\nexit $failed\n',
  'loop.sh': 'set -e\nfor name in a b; do vitest run $name; done\n',
};

/** Each report is `runner`, `runner:passed` or `runner@folder`. */
test.each([
  ['vitest run', 'vitest', undefined],
  ['lint && npx vitest', 'vitest', undefined],
  ['npm run good', 'vitest', undefined],
  ['pnpm vitest run', 'vitest', undefined],
  ['CI=1 yarn unit --silent 2>&1', 'vitest', undefined],
  ['make good', 'pytest', undefined],
  ['./good.sh', 'vitest', undefined],
  ['uv run --extra test python -m pytest', 'pytest', undefined],
  ['jest && vitest', 'jest:passed,vitest', undefined],
  ['pnpm -r build && vitest', 'vitest', undefined],
  ['eslint . && rspec', 'JUnit XML', undefined],
  ['npm test', 'vitest', '`npm run lint` never ran'],
  ['npm run hooked', 'vitest', '`tsc` never ran'],
  ['cd web && npm test', 'vitest@web', '`tsc` never ran'],
  ['sh -c "vitest && tsc"', 'vitest', '`tsc` never ran'],
  ['run-s unit lint', 'vitest', '`eslint test` never ran'],
  ['make', 'pytest', '`make lint` never ran'],
  ['vitest && vitest --project e2e', 'vitest', '`vitest --project e2e` never ran'],
  ['rspec && rubocop', 'JUnit XML', '`rubocop` never ran'],
  ['vitest; jest', 'vitest,jest:passed', '`jest` had no failed test'],
  ['vitest', 'vitest:passed', 'no test failed'],
  ['bash both.sh', 'vitest', 'may have failed too'],
  ['sh loop.sh', 'vitest', 'in a loop'],
  ['pnpm -r test', 'vitest', '`pnpm -r test` may do more than run these tests'],
  ['npm test --workspaces', 'vitest', 'may do more'],
  ['pnpm exec -r vitest', 'vitest', 'may do more'],
  ['turbo run test', 'vitest', 'may do more'],
  ['make -j good', 'pytest', 'may do more'],
  ['run-p lint unit', 'vitest', 'may do more'],
  ['c8 mocha', 'mocha', 'may do more'],
  ['node scripts/all.js', 'vitest', 'may do more'],
  ['tox', 'JUnit XML', 'may do more'],
  ['./first && ./second', 'JUnit XML', 'may do more'],
  ['c8 mocha && mocha e2e', 'mocha', '`c8 mocha` may have run these tests'],
  ['pnpm -r check && vitest', 'vitest@web', '`vitest` may never have run'],
  ['rspec --fail-fast', 'JUnit XML', '`--fail-fast` stops the run early'],
])('%s, with reports of %s', async (command, reported, reason) => {
  const { root } = project(FILES);
  const reports = reported.split(',').map((report) => ({
    runner: report.split(/[:@]/)[0],
    cwd: join(root, report.split('@')[1] ?? ''),
    tests: [{ name: 'sum', status: report.endsWith(':passed') ? 'passed' : 'failed' }],
  }));

  expect(whyIncomplete(await stepsOf(command, root), reports)).toEqual(reason && expect.stringContaining(reason));
});

test('a red test does not hide what comes after it, nor a command that was killed', async () => {
  const app = project({
    'package.json': JSON.stringify({ scripts: { test: 'node a.test.js && npm run lint', lint: 'true && tsc' } }),
    'a.test.js': "require('node:test')('red', () => { throw new Error(); });",
  });

  expect(await app.check('npm test')).toMatchObject({ exitCode: 1, incomplete: '`npm run lint` never ran' });
  expect((await app.check('node a.test.js')).run).toEqual({ tests: [expect.objectContaining({ name: 'red' })] });
  expect((await app.check('node a.test.js; kill -9 $$')).incomplete).toBe('the command timed out or was killed');
  expect((await app.check('TURBO_HASH=1 node a.test.js')).run.selective).toBe(true);
});
