import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { projectChecks } from '../../src/project/checks.ts';
import { labelledCommand } from '../../src/project/checks-labelled.ts';
import { rewritingSteps } from '../../src/project/checks-node.ts';
import { openProject } from '../../src/workspace/open-project.ts';
import { folderWith } from '../system/support.ts';

const open = (files) => openProject({ cwd: folderWith({ '.git/': '', ...files }), phases: true });
const npm = (scripts, more = {}) => ({ 'package.json': JSON.stringify({ scripts, ...more }) });
const uv = (text) => ({ 'pyproject.toml': text, 'uv.lock': '' });

test('the flag beats the config, which beats a convention file, which beats detection', async () => {
  const files = { ...npm({ test: 'vitest' }), 'AGENTS.md': '# Notes\n\nValidate: `make all`\n' };
  const configured = await open({ ...files, 'phase-run.yaml': 'check: just ci' });
  expect(projectChecks(configured, './ci')).toEqual([{ command: './ci', why: '--check' }]);
  expect(projectChecks(configured)).toEqual([{ command: 'just ci', why: '"check" in phase-run.yaml' }]);
  expect(projectChecks(await open(files))).toEqual([
    { command: 'make all', why: 'labelled "validate" in AGENTS.md:3' },
  ]);
});

test('a project that appears later is detected', async () => {
  const project = await open({});
  expect(projectChecks(project)).toEqual([]);
  writeFileSync(join(project.appRoot, 'package.json'), '\ufeff{"scripts":{"test":"node --test"}}');
  expect(projectChecks(project)).toEqual([{ command: 'npm test', why: 'package.json script "test"' }]);
});

test.each([
  [npm({ test: 'echo "Error: no test specified" && exit 1' }), []],
  [
    npm({ test: 'v', build: 'b', lint: 'l', typecheck: 't' }),
    ['npm run typecheck', 'npm run lint', 'npm run build', 'npm test'],
  ],
  [npm({ check: 'tsc', lint: 'l', test: 'v' }), ['npm run check', 'npm test']],
  [npm({ check: 'tsc && npm test', test: 'v' }), ['npm run check']],
  [npm({ check: 'tsc && vitest run', test: 'vitest run' }), ['npm run check']],
  [npm({ check: 'npm run ci', ci: 'run-s lint test', test: 'v' }), ['npm run check']],
  [npm({ check: 'npm run test:types && npm run check', test: 'v' }), ['npm run check', 'npm test']],
  [npm({ check: 'npm test || true', test: 'v' }), ['npm run check', 'npm test']],
  [npm({ check: 'npm test -- one.test.ts', test: 'v' }), ['npm run check', 'npm test']],
  [{ ...npm({ lint: 'l', test: 'v' }), 'pnpm-lock.yaml': '' }, ['pnpm run lint', 'pnpm test']],
  [{ ...npm({ test: 'v' }), 'bun.lock': '' }, ['bun run test']],
  [npm({ test: 'v' }, { packageManager: 'yarn@4.0.0' }), ['yarn test']],
  [{ 'web/package.json': '{"scripts":{"test":"v"}}', 'yarn.lock': '' }, ['yarn test']],
  ...['{"scripts":', '', 'null', '[]', '{"scripts":"x"}'].map((text) => [{ 'package.json': text }, ['npm test']]),
  [{ 'pyproject.toml': '[tool.pytest.ini_options]', 'uv.lock': '' }, ['uv run pytest']],
  [{ 'tests/test_a.py': '', '.venv/bin/python': '' }, ['.venv/bin/python -m pytest']],
  [{ 'tests/unit/test_a.py': '', 'setup.py': '' }, [expect.stringMatching(/^(python3 -m )?pytest$/)]],
  [{ 'pyproject.toml': '[project]' }, []],
  ...['type-check', 'types', 'tsc'].map((name) => [npm({ [name]: 'tsc --noEmit' }), [`npm run ${name}`]]),
  [npm({ tsc: 'tsc', typecheck: 'tsc -b' }), ['npm run typecheck']],
  [npm({ tsc: 'tsc -w', types: 'supabase gen types > db.ts' }), []],
  [npm({ lint: 'l', build: 'b', test: 'npm run lint && v' }), ['npm run build', 'npm test']],
  [npm({ lint: 'xo', types: 'tsd', test: 'xo && ava && tsd' }), ['npm test']],
  [npm({ lint: 'l', pretest: 'npm run lint', test: 'v' }), ['npm test']],
  [{ ...npm({ lint: 'l', pretest: 'yarn lint', test: 'v' }), 'yarn.lock': '' }, ['yarn run lint', 'yarn test']],
  [npm({ lint: 'l', test: 'npm run lint; v' }), ['npm run lint', 'npm test']],
  [{ Pipfile: '[dev-packages]\npytest = "*"' }, ['pipenv run pytest']],
  [uv('[project.optional-dependencies]\nall = ["pytest"]\ntests = ["pytest>=8"]'), ['uv run --extra tests pytest']],
  [uv('[dependency-groups]\nqa = ["pytest-cov"]'), ['uv run --group qa pytest']],
  [uv('[dependency-groups]\ndev = ["pytest"]\n[project.optional-dependencies]\nt = ["pytest"]'), ['uv run pytest']],
  [uv('pytest = ['), ['uv run pytest']],
  [{ 'Cargo.toml': '', 'go.mod': '', Makefile: 'test:\n' }, ['cargo test --workspace --no-fail-fast', 'go test ./...']],
  [{ Makefile: 'check: lint\n\tx\ntest:\n\ty\n' }, ['make check', 'make test']],
  [{ Makefile: 'check: lint test\ntest:\n' }, ['make check']],
  [{ Makefile: '.PHONY: test\ncheck := 1\nall:\n' }, []],
  [{ 'CLAUDE.md': 'Check: `cd app && make ci`', 'app/go.mod': '' }, ['make ci']],
])('%j gives %j', async (files, commands) => {
  expect(projectChecks(await open(files)).map(({ command }) => command)).toEqual(commands);
});

test.each([
  ['- **Check:** `npm run check_all`', 'npm run check_all'],
  ['* **Validation command**: `./scripts/ci.sh` (two minutes)', './scripts/ci.sh'],
  ['| Validate | `go test ./...` | all of it |', 'go test ./...'],
  ['## Checks\n\n```sh\n# everything\n$ make ci\n```', 'make ci'],
  ['```\nnpm run dev   # serve\nnpm run ci    # validate\n```', 'npm run ci'],
  ['Check: `make quick`\nValidate: `make full`', 'make full'],
  ['Check: `src/app.ts`', undefined],
  ['Check: `./src/app.ts`', undefined],
  ['Check `npm outdated` now and then.', undefined],
  ['Check: `npm ls` when versions clash', undefined],
  ['Type check: `npx tsc`', undefined],
  ['Validate: `npm test <file>`', undefined],
  ['<!--\nCheck: `make old`\n-->', undefined],
  ['```md\nCheck: `make example`\n```', undefined],
  ['## Check\n\nTo reset:\n\n```\nmake clean\n```', undefined],
  ['## Check\n```\nnpm run lint\nnpm run dev\n```', undefined],
])('%j labels %j', (markdown, command) => {
  expect(labelledCommand(markdown)?.command).toBe(command);
});

test.each([
  [{ test: 'run-s lint unit', lint: 'eslint --fix . && tsc' }, ['the script "lint" rewrites files (eslint --fix .)']],
  [{ test: 'npm test', pretest: 'prettier -w .' }, ['the script "pretest" rewrites files (prettier -w .)']],
  [{ test: 'eslint --fix-dry-run .', format: 'prettier --write .' }, []],
])('%j rewrites files in %j', async (scripts, steps) => {
  expect(rewritingSteps(await open(npm(scripts)), ['npm test'])).toEqual(steps);
});
