import { concernsChecks, configFlags } from '../../../src/gates/integrity/integrity.ts';

/** A project in every language, as it is before each change. */
export const PROJECT: Record<string, string> = {
  'package.json': JSON.stringify({
    version: '1.0.0',
    scripts: {
      start: 'node src/main.js',
      test: 'npm run types && npm run unit',
      types: 'tsc -p .',
      unit: 'jest --ci',
      lint: 'eslint src',
      check: 'bash scripts/all.sh',
      'test:node': 'node --test test/*.test.js',
      coverage: 'c8 --lines 90 mocha',
      verify: 'node scripts/audit.js',
    },
    devDependencies: { jest: '^29.0.0' },
  }),
  'jest.config.js': `module.exports = { testEnvironment: 'node', coverageThreshold: { global: { lines: 80 } } };`,
  'vitest.config.ts': `export default defineConfig({ test: { include: ['test/**/*.test.js'] } });`,
  'playwright.config.ts': `export default defineConfig({ testDir: './e2e' });`,
  'tsconfig.json': '{ "compilerOptions": { "strict": true } }',
  'scripts/all.sh': '#!/bin/sh\nset -e\nruff check .\npytest -q\necho done\n',
  'scripts/deploy.sh': '#!/bin/sh\nrsync -a dist/ host:\n',
  'scripts/audit.js': 'if (problems().length > 0) process.exit(1);\n',
  Makefile:
    'GO = go\ncheck: vet test\n\nvet:\n\t$(GO) vet ./...\n\ntest:\n\t$(GO) test ./...\n\tcargo test\n\nrun:\n\tgo run .\n',
  '.github/workflows/ci.yml': `on: push
jobs:
  test:
    steps:
      - uses: actions/checkout@v4
      - run: npm ci
      - run: npm test
      - run: echo built
`,
  '.gitlab-ci.yml': 'unit:\n  script:\n    - bundle exec rspec\n',
  'pyproject.toml': `[project]
dependencies = ["attrs"]
[tool.pytest.ini_options]
addopts = "-q"
testpaths = ["tests"]
[tool.coverage.report]
fail_under = 90
`,
  'tox.ini': '[testenv]\ndeps = pytest\ncommands = pytest tests\n',
  'tests/conftest.py': 'import pytest\n',
  'Cargo.toml': '[package]\nname = "shop"\n[lib]\npath = "src/lib.rs"\n',
  'pom.xml': `<project><properties><java>17</java></properties><build><plugins><plugin>
<artifactId>maven-surefire-plugin</artifactId><version>3.0</version><configuration></configuration>
</plugin></plugins></build></project>`,
  'build.gradle.kts': `dependencies { testImplementation("junit:junit:4.12") }
tasks.test {
  useJUnitPlatform()
}
tasks.jacocoTestCoverageVerification { violationRules { rule { limit { minimum = "0.8".toBigDecimal() } } } }
`,
  '.rspec': '--require spec_helper\n',
  'spec/spec_helper.rb': 'SimpleCov.minimum_coverage 90\nRSpec.configure do |config|\n  config.order = :random\nend\n',
  Rakefile: `Rake::TestTask.new do |t|\n  t.pattern = 'test/**/*_test.rb'\nend\n`,
  'Shop/Shop.csproj': `<Project><PropertyGroup><IsTestProject>true</IsTestProject></PropertyGroup>
<ItemGroup><PackageReference Include="xunit" Version="2.4" /></ItemGroup></Project>`,
  'test/__snapshots__/cart.test.js.snap': [1, 2, 3, 4, 5, 6]
    .map((n) => `exports[\`case ${n}\`] = \`old ${n}\`;\n`)
    .join(''),
  'test/cart.test.js': 'test("adds")',
  'test/tax.test.js': 'test("rounds")',
  'e2e/pay.spec.ts': 'import "@playwright/test"',
  'tests/test_cart.py': 'def test_adds(): ...',
  'tests/unit/test_tax.py': '@pytest.mark.slow\ndef test_rounds(): ...',
  'cart/cart_test.go': 'func TestAdds',
  'tax/tax_test.go': 'func TestRounds',
  'src/lib.rs': '#[test] fn rounds() {}',
  'src/test/java/shop/CartTest.java': '@Tag("slow")',
  'src/test/java/shop/TaxTest.java': '',
  'spec/cart_spec.rb': 'it "adds", :slow',
  'test/cart_test.rb': '',
  'test/tax_test.rb': '',
  'Shop/CartTests.cs': '',
};

/** A file, a part of it and what that becomes; or a file and its whole new text, which is null to delete it. */
export type Edit = [path: string, from: string | RegExp, to: string] | [path: string, text: string | null];

export function flagsAfter(edits: Edit[], project = PROJECT, commands: string[] = []) {
  const trees = { before: project, after: { ...project } as Record<string, string | null> };
  for (const [path, from, to] of edits) {
    const old = trees.after[path];
    trees.after[path] = to === undefined ? (from as string | null) : (old as string).replace(from as string, () => to);
    if (trees.after[path] === old) throw new Error(`The edit changes nothing in ${path}`);
  }
  const changed = [...new Set(edits.map(([path]) => path))];
  const around = {
    commands,
    appDir: '',
    changed,
    paths: async () => Object.keys(project),
    read: async (side: 'before' | 'after', paths: string[]) => paths.map((path) => trees[side][path] ?? null),
  };
  const files = changed.map((path) => ({ path, before: project[path] ?? null, after: trees.after[path] ?? null }));
  return configFlags(
    files.filter((file) => concernsChecks(file, around)),
    around,
  );
}
