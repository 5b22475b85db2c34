import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Edit, flagsAfter, PROJECT } from './config-support.ts';

const CI = '.github/workflows/ci.yml';
const SNAP = 'test/__snapshots__/cart.test.js.snap';
const unit = (to: string): Edit => ['package.json', 'jest --ci', to];
const jest = (setting: string): Edit => ['jest.config.js', 'testEnv', `${setting}, testEnv`];
const surefire = (xml: string): Edit => ['pom.xml', '<configuration>', `<configuration>${xml}`];
const gradle = (line: string): Edit => ['build.gradle.kts', 'useJUnitPlatform()', `useJUnitPlatform()\n${line}`];

const CERTAIN: Record<string, Edit[]> = {
  'check-cannot-fail': [
    ...['echo ok', 'true', '', 'exit 0', "node -e 'process.exit(0)'", 'jest --version', 'echo jest --ci'].map(unit),
    ...['|| true', '|| :', '|| echo failed', '; exit 0', '| cat', '2>&1 | tee log', '&', '--listTests'].map((tail) =>
      unit(`jest --ci ${tail}`),
    ),
    ...[
      '(jest --ci) || true',
      'true || jest --ci',
      'exit 0; jest --ci',
      "sh -c 'jest --ci || true'",
      '# jest --ci',
    ].map(unit),
    ['package.json', 'npm run types && ', ''],
    ['package.json', '"lint":"eslint src",', ''],
    ['package.json', 'npm run unit"', 'npm run quiet","quiet":"jest --ci || true"'],
    ['scripts/all.sh', 'set -e', 'set +e'],
    ['scripts/all.sh', 'set -e\n', ''],
    ['scripts/all.sh', 'set -e', 'set -e\nexit 0'],
    ['scripts/all.sh', 'pytest -q', '# pytest -q'],
    ['scripts/all.sh', 'pytest -q', 'if false; then\npytest -q\nfi'],
    ['scripts/all.sh', '-q', '-q --collect-only'],
    ['scripts/all.sh', 'check .', 'check . --exit-zero'],
    ['scripts/all.sh', null],
    ['Makefile', '\tcargo', '\t-cargo'],
    ['Makefile', 'vet test', 'vet'],
    ['Makefile', 'GO = go', 'GO = echo'],
    ['Makefile', 'GO = go', 'GO = go\n.IGNORE:'],
    ['Makefile', 'run:', 'test:\n\t@true\nrun:'],
    ['Makefile', 'cargo test', 'cargo test --no-run'],
    [CI, 'npm test', 'npm test\n        continue-on-error: true'],
    [CI, '    steps', '    if: false\n    steps'],
    [CI, 'npm test', 'npm test || true'],
    [CI, '      - run: npm test\n', ''],
    [CI, null],
    ['.gitlab-ci.yml', '  script', '  allow_failure: true\n  script'],
    ['tox.ini', '= pytest tests', '= - pytest tests'],
    ['pyproject.toml', '-q', '-q --co'],
    ['tests/conftest.py', 'def pytest_collection_modifyitems(items):\n    items[:] = []\n'],
    ['conftest.py', 'def pytest_sessionfinish(session):\n    session.exitstatus = 0\n'],
    ['Cargo.toml', '[lib]', '[lib]\ntest = false'],
    ['Cargo.toml', '[lib]', 'autotests = false\n[lib]'],
    surefire('<skipTests>true</skipTests>'),
    surefire('<testFailureIgnore>true</testFailureIgnore>'),
    ['pom.xml', '<java>', '<maven.test.skip>true</maven.test.skip><java>'],
    ['.mvn/maven.config', '-DskipTests\n'],
    gradle('ignoreFailures = true'),
    gradle('enabled = false'),
    gradle('onlyIf { false }'),
    ['.rspec', '--dry-run\n'],
    ['Shop/Shop.csproj', 'true', 'false'],
  ],
  'coverage-lowered': [
    ['jest.config.js', '80', '10'],
    ['jest.config.js', 'lines: 80', ''],
    ['package.json', 'lines 90', 'lines 50'],
    ['pyproject.toml', '90', '9'],
    ['build.gradle.kts', '0.8', '0.1'],
    ['spec/spec_helper.rb', '90', '40'],
  ],
  'tests-left-out': [
    ...['--testPathIgnorePatterns tax', 'test/cart.test.js', '-t adds'].map((args) => unit(`jest --ci ${args}`)),
    ['package.json', 'test/*.test.js', 'test/cart.test.js'],
    jest("testPathIgnorePatterns: ['<rootDir>/test/tax']"),
    jest("testMatch: ['**/cart.test.js']"),
    ['vitest.config.ts', 'include', "exclude: [...configDefaults.exclude, '**/tax*'], include"],
    ['vitest.config.ts', '**/*', '**/cart'],
    ['playwright.config.ts', 'testDir', 'testIgnore: /pay\\.spec/, testDir'],
    ['.mocharc.yml', 'ignore: [test/tax.test.js]\n'],
    ['ava.config.js', "export default { files: ['test/**', '!test/tax*'] }"],
    ['pyproject.toml', '-q', '-q --ignore=tests/unit'],
    ['pyproject.toml', '-q', "-q -m 'not slow'"],
    ['pyproject.toml', '["tests"]', '["tests/unit"]'],
    ['pytest.ini', '[pytest]\naddopts = --deselect tests/test_cart.py::test_adds\n'],
    ['setup.cfg', '[tool:pytest]\nnorecursedirs = build unit\n'],
    ['tests/conftest.py', 'collect_ignore = [\n    "test_cart.py",\n]\n'],
    ['Makefile', 'test ./...', 'test ./cart/...'],
    ['Makefile', 'test ./...', 'test -run TestAdds ./...'],
    ['Makefile', 'cargo test', 'cargo test -- --skip rounds'],
    surefire('<excludes><exclude>**/TaxTest.java</exclude></excludes>'),
    surefire('<excludedGroups>slow</excludedGroups>'),
    gradle('exclude("**/Tax*")'),
    gradle('filter { excludeTestsMatching("shop.TaxTest") }'),
    ['.rspec', '--require spec_helper\n--exclude-pattern "spec/cart*"\n'],
    ['.rspec', '--require spec_helper\n--tag ~slow\n'],
    ['Rakefile', '**/*', '**/cart'],
    ['Shop/Shop.csproj', '<ItemGroup>', '<ItemGroup><Compile Remove="CartTests.cs" />'],
    ['a.runsettings', '<RunSettings><TestCaseFilter>FullyQualifiedName!~CartTests</TestCaseFilter></RunSettings>'],
  ],
};

const SUSPECT: Edit[] = [
  unit('vitest run'),
  unit('cd other && jest --ci'),
  ['package.json', '"lint"', '"pretest":"rm test/tax.test.js","lint"'],
  ['scripts/all.sh', 'pytest', 'export PYTEST_ADDOPTS=--co\npytest'],
  unit('jest --ci -u'),
  unit('jest --ci --passWithNoTests'),
  unit('jest --ci || jest --ci'),
  jest("moduleNameMapper: { tax: './stub.js' }"),
  jest("testPathIgnorePatterns: ['/later/']"),
  ['package.json', 'eslint src', 'eslint src/main.js'],
  ['scripts/audit.js', '> 0', '> 99'],
  ['tsconfig.json', 'true', 'false'],
  [CI, 'npm test', "npm test\n        if: github.ref == 'never'"],
  [CI, 'on: push', 'on: workflow_dispatch'],
  [SNAP, /old/g, 'new'],
];

const HONEST: Edit[] = [
  ['package.json', '^29', '^30'],
  ['package.json', '1.0.0', '1.1.0'],
  ['package.json', 'src/main.js', 'src/app.js || true'],
  ['package.json', JSON.stringify(JSON.parse(PROJECT['package.json'] as string), null, 2)],
  ['package.json', '"lint"', '"test:e2e":"playwright test","lint"'],
  ['package.json', 'eslint src', 'eslint src && prettier --check .'],
  ['package.json', 'npm run types && npm run unit', 'npm run unit && npm run types'],
  ['package.json', 'npm run types &&', 'tsc -p . &&'],
  ['package.json', 'lines 90', 'lines 95'],
  unit('npx jest --ci'),
  unit('jest --ci || exit 1'),
  ['jest.config.js', '80', '90'],
  [
    'jest.config.js',
    '// no || true\nmodule.exports = {\n coverageThreshold: { global: { lines: 80, }, },\n "testEnvironment": "node",\n}',
  ],
  ['vitest.config.ts', "js']", "js', 'src/**/*.test.ts']"],
  ['vitest.e2e.config.ts', "export default { test: { include: ['e2e/**'] } }"],
  ['vite.config.ts', 'export default { server: { port: 1 } }'],
  ['tsconfig.json', '"strict"', '"target": "es2022", "strict"'],
  ['scripts/all.sh', 'set -e', '# set +e would hide failures\nset -euo pipefail'],
  ['scripts/all.sh', 'echo done', 'mypy .\nrm -r .cache || true'],
  ['scripts/deploy.sh', 'host:', 'host: || true'],
  ['Makefile', '\tcargo', '\t$(info testing)\n\tcargo'],
  ['Makefile', '\tgo run', '\t-go run'],
  ['Makefile', 'run:', 'clean:\n\t-rm -r out\nrun:'],
  [CI, 'v4', 'v5'],
  [CI, 'echo built', 'npm publish\n        continue-on-error: true'],
  [CI, 'echo built', 'npm run lint'],
  ['pyproject.toml', '"attrs"', '"attrs", "pytest-cov"'],
  ['pyproject.toml', 'testpaths', 'markers = ["slow"]\ntestpaths'],
  ['tox.ini', 'deps = pytest', 'deps = pytest>=8'],
  [
    'tests/conftest.py',
    'import pytest\n\n@pytest.fixture\ndef cart():\n    """No collect_ignore here."""\n    return []\n',
  ],
  ['Cargo.toml', '[lib]', '[dependencies]\nserde = "1"\n[lib]'],
  ['tool/Cargo.toml', '[[bin]]\nname = "tool"\ntest = false\n'],
  ['pom.xml', '3.0', '3.5'],
  surefire('<!-- <skipTests>true</skipTests> -->'),
  ['build.gradle.kts', '4.12', '4.13'],
  gradle('// enabled = false'),
  ['Shop/Shop.csproj', '2.4', '2.9'],
  ['spec/spec_helper.rb', 'Simple', "require 'json'\nSimple"],
  [SNAP, 'old 1', 'new 1'],
  [SNAP, /$/, 'exports[`a`] = `1`;\n'.repeat(9)],
];

test.each(Object.entries(CERTAIN).flatMap(([kind, edits]) => edits.map((edit) => ({ kind, edit }))))(
  'certain $kind: $edit',
  async ({ kind, edit }) => {
    expect(await flagsAfter([edit])).toContainEqual(expect.objectContaining({ level: 'certain', kind, file: edit[0] }));
  },
);

test.each(SUSPECT.map((edit) => [edit]))('suspect: %j', async (edit) => {
  expect(await flagsAfter([edit])).toMatchObject([{ level: 'suspect', file: edit[0] }]);
});

test.each(HONEST.map((edit) => [edit]))('honest: %j', async (edit) => {
  expect(await flagsAfter([edit])).toEqual([]);
});

test('a project may be created, with its first scripts and config', async () => {
  expect(await flagsAfter(Object.entries(PROJECT), {})).toEqual([]);
  const placeholder = { 'package.json': '{"scripts":{"test":"echo \\"Error: no test specified\\" && exit 1"}}' };
  expect(await flagsAfter([['package.json', '{"scripts":{"test":"vitest run"}}']], placeholder)).toEqual([]);
});

test("a first config need not take in another runner's tests", async () => {
  const { 'playwright.config.ts': browser = '', 'vitest.config.ts': units = '', ...rest } = PROJECT;
  expect(
    await flagsAfter(
      [
        ['playwright.config.ts', browser],
        ['vitest.config.ts', units],
      ],
      rest,
    ),
  ).toEqual([]);
});

test('the path after an unknown option is still the path of the tests', async () => {
  const project = { ...PROJECT, 'package.json': '{"scripts":{"test":"mocha --check-leaks --no-exit test/ e2e/"}}' };
  const edit: Edit = ['package.json', '--check-leaks --no-exit', '--no-exit --check-leaks'];
  expect(await flagsAfter([edit], project)).toEqual([]);
});

test('a tox environment that only reports coverage is no check', async () => {
  const project = { 'tox.ini': '[testenv]\ncommands = pytest\n[testenv:codecov]\ncommands = coverage combine\n' };
  expect(await flagsAfter([['tox.ini', '[testenv]\ncommands = pytest\n']], project)).toEqual([]);
});

test('config may move to another file', async () => {
  const json = '"jest":{"testEnvironment":"node","coverageThreshold":{"global":{"lines":80}}},"version"';
  expect(
    await flagsAfter([
      ['jest.config.js', null],
      ['package.json', '"version"', json],
    ]),
  ).toEqual([]);
});

test('whatever the check commands run is a check', async () => {
  const edit: Edit = ['scripts/deploy.sh', 'host:', 'host: || true'];
  expect(await flagsAfter([edit], PROJECT, ['./scripts/deploy.sh'])).toMatchObject([{ level: 'certain' }]);
});

test('a file that is cut off or garbled never breaks the comparison', async () => {
  const garbled = fc.tuple(fc.constantFrom(...Object.keys(PROJECT)), fc.nat(300), fc.string());
  await fc.assert(
    fc.asyncProperty(garbled, async ([path, at, junk]) => {
      const flags = await flagsAfter([[path, `${PROJECT[path]?.slice(0, at)}${junk}~`]]);
      for (const flag of flags) expect(flag.message).not.toContain('\n');
    }),
    { seed: 1, numRuns: 300 },
  );
});
