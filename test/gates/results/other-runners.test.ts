import { expect, test } from 'vitest';
import { readCargo } from '../../../src/gates/checks/results/cargo.ts';
import { project, seen } from './check.ts';

test('pytest names each test, and prints and exits as it does alone', async () => {
  const app = project(
    {
      'tests/test_sum.py': `import pytest, subprocess, sys
class TestSum:
    def test_adds(self):
        assert subprocess.run([sys.executable, "-m", "pytest", "fixture.py"]).returncode == 1
    @pytest.mark.parametrize("text", ["a::b"])
    def test_carries(self, text):
        assert False, "lost the carry"
@pytest.mark.skip
def test_rounds(): pass
`,
      'tests/test_broken.py': 'import missing_module\n',
      'fixture.py': 'def test_nested(): assert False\n',
    },
    'pytest',
  );
  const carries = 'tests/test_sum.py > TestSum > test_carries[a::b]';
  const broken = { 'tests/test_broken.py > (did not load)': 'failed' };
  const command = 'pytest --continue-on-collection-errors --tb=line --junitxml=out.xml';
  const result = await app.check(command, { junit: '*.xml' });

  expect(result.statuses).toEqual({
    'tests/test_sum.py > TestSum > test_adds': 'passed',
    [carries]: 'failed',
    'tests/test_sum.py > test_rounds': 'skipped',
    ...broken,
  });
  expect(result.messages[carries]).toContain('lost the carry');
  expect(result.incomplete).toBeUndefined();
  expect(seen(result)).toEqual(seen(await app.plain(command)));
  expect(await app.check('PYTHONPATH=. pytest')).toMatchObject({
    statuses: broken,
    incomplete: 'pytest was interrupted',
  });
  expect((await app.check('pytest -x --lf tests/test_sum.py')).run).toMatchObject({
    incomplete: 'pytest stopped early',
    selective: true,
  });
  app.write({ 'quits.py': 'import pytest\ndef test_red(): assert False\ndef test_quits(): pytest.exit("no db", 1)\n' });
  expect((await app.check('pytest quits.py')).incomplete).toBe('pytest was interrupted');
});

test('go test names each test, and prints and exits as it does alone', async () => {
  const app = project(
    {
      'go.mod': 'module example.com/app\n\ngo 1.19\n',
      'sum/sum_test.go': `package sum
import ("fmt"; "testing")
func TestAdds(t *testing.T) { t.Log("quiet"); fmt.Println("printed") }
func TestCarries(t *testing.T) {
  t.Run("ones", func(t *testing.T) { t.Log("quiet") })
  t.Run("tens", func(t *testing.T) { t.Error("lost the carry") })
}
func TestRounds(t *testing.T) { t.Skip() }
`,
      'vet/vet.go': 'package vet\nimport "fmt"\nfunc Show() { fmt.Printf("%d", "text") }\n',
      'broken/broken_test.go': 'package broken\nfunc init() { missing() }\n',
      'panics/panics_test.go': 'package panics\nimport "testing"\nfunc TestPanics(t *testing.T) { panic(1) }\n',
    },
    'go',
  );
  const result = await app.check('go test ./sum');

  expect(result.statuses).toEqual({
    'sum > TestAdds': 'passed',
    'sum > TestCarries': 'failed',
    'sum > TestCarries > ones': 'passed',
    'sum > TestCarries > tens': 'failed',
    'sum > TestRounds': 'skipped',
  });
  expect(result.messages['sum > TestCarries > tens']).toContain('lost the carry');
  expect(result.incomplete).toBeUndefined();
  expect(seen(result)).toEqual(seen(await app.plain('go test ./sum')));
  expect(await app.check('go test ./broken')).toMatchObject({
    statuses: { 'broken > (did not load)': 'failed' },
    incomplete: expect.stringContaining('did not build'),
  });
  expect((await app.check('go test ./panics')).incomplete).toContain('panicked');
  const vet = await app.check('go vet ./vet');
  expect(vet.exitCode).toBeGreaterThan(0);
  expect(vet.run).toBeNull();
}, 300_000);

test('cargo test names each test by its crate, and a doc test without its line', async () => {
  const manifest = (name) => `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n`;
  const app = project(
    {
      'Cargo.toml': '[workspace]\nmembers = ["sum", "text"]\nresolver = "2"\n',
      'sum/Cargo.toml': `${manifest('sum')}[lib]\ndoctest = false\n`,
      'sum/src/lib.rs': `#[cfg(test)] mod tests {
  #[test] fn adds() {}
  #[test] fn carries() {
    println!("running 1 test\\ntest nested ... FAILED\\ntest result: FAILED.");
    panic!("lost the carry")
  }
  #[test] #[ignore] fn rounds() {}
}`,
      'text/Cargo.toml': manifest('text'),
      'text/src/lib.rs': '/// ```\n/// text::trim();\n/// ```\npub fn trim() {}\n#[test] fn adds() {}\n',
    },
    'cargo',
  );
  const result = await app.check('cargo test --offline --no-fail-fast');

  expect(result.statuses).toEqual({
    'sum/src/lib.rs > tests > adds': 'passed',
    'sum/src/lib.rs > tests > carries': 'failed',
    'sum/src/lib.rs > tests > rounds': 'skipped',
    'text/src/lib.rs > adds': 'passed',
    [Object.keys(result.statuses).find((id) => /^(text\/)?src\/lib.rs > trim \(doc test\)$/.test(id))]: 'passed',
  });
  expect(result.messages['sum/src/lib.rs > tests > carries']).toContain('lost the carry');
  expect(result.incomplete).toBeUndefined();
  expect((await app.check('cargo test --offline')).incomplete).toContain('--no-fail-fast');
  app.write({ 'sum/src/lib.rs': 'fn broken() { missing() }' });
  expect(await app.check('cargo test --offline')).toMatchObject({
    statuses: { 'sum > (did not load)': 'failed' },
    incomplete: expect.stringContaining('does not compile'),
  });
});

test('cargo lists the doc tests of a Rust 2024 crate in two parts', () => {
  const list = (name) => `running 1 test\ntest ${name} ... ok\n\ntest result: ok. 1 passed; 0 failed\n`;
  const output = [
    '     Running unittests src/lib.rs (target/debug/deps/text-1a2b)',
    list('adds'),
    '   Doc-tests text',
    list('src/lib.rs - trim (line 1)'),
    list('src/lib.rs - trim (line 4) - compile fail'),
  ].join('\n');
  const [report] = readCargo(output, '/app');

  expect(report.tests.map(({ name }) => name)).toEqual(['adds', 'trim (doc test)', 'trim (doc test)']);
  expect([report.incomplete, report.selective]).toEqual([undefined, undefined]);
});
