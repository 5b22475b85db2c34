import { join, relative } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findFeature, findFeatures } from '../../src/plans/feature/find.ts';
import { featureSource } from '../../src/plans/feature/format.ts';
import { readFeature } from '../../src/plans/feature/read.ts';
import { sourceFor } from '../../src/plans/formats.ts';
import { FEATURE_FOLDER, featureFiles } from '../support/feature.ts';
import { problemsOf, workspace } from './support.ts';

const item = (id, rest = '') => `### ${id}: Works\n- given: a\n- when: b\n- then: c\n${rest}\n\n`;
const ITEMS = `## Items\n\n${['A-01', 'A-02', 'A-03', 'B-X-01'].map((id) => item(id)).join('')}`;
const manifest = (rows, header = '| Criterion | Items |') =>
  `## Coverage Manifest\n\n${header}\n|---|---|\n${rows}\n\n`;

function read(documents, name = 'F07-tag-search') {
  const all = { spec: 'Prose.\n', plan: '## Phase 1: One\n\n1. Do it\n', contract: ITEMS, ...documents };
  const files = Object.entries(all).flatMap(([key, text]) => (text === null ? [] : [[`${name}/${key}.md`, text]]));
  return readFeature(join(workspace(Object.fromEntries(files)), name));
}

describe('a whole feature', () => {
  test.each([
    ['as written', (text) => text],
    ['with CRLF and a BOM', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
  ])('reads into its groups and one last unit, %s', (_, save) => {
    const files = Object.entries(featureFiles({ manual: true })).map(([path, text]) => [path, save(text)]);
    const folder = join(workspace(Object.fromEntries(files)), FEATURE_FOLDER);
    const { plan, contract } = readFeature(folder);
    expect(plan).toMatchObject({
      format: 'feature',
      title: 'Video Upload',
      path: join(folder, 'plan.md'),
      warnings: [],
    });
    expect(plan.context).toBe('# Implementation Plan: Video Upload\n\nKeep every file under the data folder.');
    expect(plan.units).toMatchObject([
      { id: 'F03.1', title: 'Storage', tasks: [{ n: 1, status: 'open', line: 7 }, { n: 2 }], followsPrevious: true },
      { id: 'F03.2', title: 'Endpoint', tasks: [{ n: 3, text: 'Route - Accept POST /videos.' }], checks: [] },
      { id: 'F03', dependsOn: ['F03.1', 'F03.2'], checks: [{ command: 'sh check.sh', optional: false }] },
    ]);
    expect(plan.units[2].criteria).toEqual([
      'A user can upload a video',
      'An empty file is refused',
      'The upload page looks calm',
    ]);
    expect(contract.prerequisites).toBe('- A writable data folder.');
    expect(contract.items).toMatchObject([
      { id: 'API-UPLOAD-01', title: 'A video is stored', mode: 'send requests to the running server.', ui: false },
      { id: 'API-UPLOAD-02', manual: false },
      { id: 'UI-LOOK-01', manual: true, ui: true },
    ]);
  });

  test.each([
    ['# Contract: Find by Tag', 'Find by Tag'],
    ['# F07 — Find by Tag: Behavior Contract', 'Find by Tag'],
    ['# Contrato de Comportamento: F07 - Busca', 'Busca'],
    ['# Contract: Pricing Plan (F07)', 'Pricing Plan'],
    ['# Contract', 'Tag Search'],
    ['', 'Tag Search'],
  ])('takes its title from %j', (heading, title) => {
    expect(read({ contract: `${heading}\n\n${ITEMS}` }).title).toBe(title);
  });

  test('has a last digest that follows the contract alone', () => {
    const last = (documents) => read(documents).plan.units.at(-1).digest;
    expect(last({ plan: '## Stage 1\n1. Other\n' })).toBe(last({}));
    expect(last({ contract: `${ITEMS}More.\n` })).not.toBe(last({}));
  });

  test('is refused with every problem at once', () => {
    const plan = '## Phase 1\n1. a\n## Phase 1\n2. b\n## Phase 2.5\n3. c\n';
    const contract = manifest('| Fast | A-09 |') + item('A-01') + item('A-01');
    const problems = problemsOf(() => read({ spec: null, plan, contract }));
    expect(problems.map(({ line, message }) => [line, message])).toEqual([
      [undefined, 'The feature has no spec.md.'],
      [5, '"Phase 2.5" is not numbered with a whole number.'],
      [3, 'Group 1 is also on line 1.'],
      [13, 'The item A-01 is also on line 7.'],
      [5, 'The manifest names A-09, and the contract has no such item.'],
    ]);
    expect(problems.every(({ file, hint }) => file && hint)).toBe(true);
  });

  test('is refused without groups or items', () => {
    const problems = problemsOf(() => read({ plan: '```\n## Phase 1\n```\n', contract: '## UTF-8 names\nProse.\n' }));
    expect(problems.map(({ message }) => message)).toEqual(['The plan has no groups.', 'The contract has no items.']);
  });

  test('warns of what it can do without', () => {
    const gates = '## Quality gates\n- Strict mode stays on in `tsconfig.json`\n\n';
    const contract = `${gates}${manifest('| Fast | A-01..03 |\n| Pretty | — |')}${ITEMS}`;
    const { plan } = read({ plan: '## Phase 1: Tidy\nRemove the old code.\n', contract });
    expect(plan.units[0].tasks).toMatchObject([{ n: 1, text: 'Remove the old code.' }]);
    expect(plan.warnings.map(({ message }) => message)).toEqual([
      'Group 1 has no numbered steps, so its text is taken as one step.',
      'No item covers the criterion "Pretty", so it cannot be verified.',
      'The item B-X-01 belongs to no criterion.',
      'This quality gate has no command, so it is not run.',
    ]);
  });
});

describe('the plan', () => {
  test.each([
    ['## Stage 2 — Search\n1. a\n', ['F07.2 Search']],
    ['### **Fase 1:** Busca\n1. a\n', ['F07.1 Busca']],
    ['\x1b[31m## Phase 1: A\x1b[0m\n1. a\n', ['F07.1 A']],
    ['## Phase 0\n1. a\n', ['F07.0 Phase 0']],
    ['## Phase 1: A\n1. a\n### Phase 1 notes\n### Phase 2: B\n2. b\n', ['F07.1 A', 'F07.2 B']],
    ['# Phase 4: Title\n## Stage 1: A\n1. a\n## Stage 2: B\n2. b\n', ['F07.1 A', 'F07.2 B']],
    ['# Phase 1: A\n1. a\n# Phase 2: B\n2. b\n', ['F07.1 A', 'F07.2 B']],
    ['# Phase 1: A\n1. a\n## Phase 1 notes\n', ['F07.1 A']],
    ['## Phase 1: A\n1. a\n## Phase Two: B\n1. b\n## Phase III - C\n1. c', ['F07.1 A', 'F07.2 B', 'F07.3 C']],
    ['## Phase overview\n1. a\n## Stage I/O\nProse.\n## Phase 1: A\n1. a\n', ['F07.1 A']],
  ])('has the groups of %j', (plan, groups) => {
    expect(read({ plan }).groups.map(({ unit }) => `${unit.id} ${unit.title}`)).toEqual(groups);
  });

  test.each([
    ['**4. One** - a\n\n**5. Two** — b', ['4 One - a', '5 Two — b']],
    ['**4.** One\nof 2\n2.5 MB\n**5.** Two', ['4 One of 2 2.5 MB', '5 Two']],
    ['4. One\n   1. detail\n5. Two', ['4 One', '5 Two']],
    ['1. One\n1. Two', ['1 One', '2 Two']],
    ['**Step 1:** One\n\n1. detail\n2. detail\n\n**Step 2: Two**', ['1 One', '2 Two']],
    ['### 1. One\n1. detail\n### 2. Two', ['1 One', '2 Two']],
    ['- [x] 1. One\n- [ ] 2. Two', ['1 One', '2 Two']],
    ['1. One\n2. Two\n\n### 3. Three\n1. detail\n2. detail', ['1 One', '2 Two', '3 Three']],
    ['**1. One**\n\n2. Two\n\n**3. Three**\n\n4. Four', ['1 One', '2 Two', '3 Three', '4 Four']],
    ['### 1. One\n1. detail\n2. detail', ['1 One']],
    ['1.1 One\n1.2 Two', ['1 One', '2 Two']],
    ['1. One\n2. Two\n\n2.5 MB is the limit.', ['1 One', '2 Two']],
    ['1. One\n\n```\n2. text\n## Phase 2\n```\n\n<!--\n3. gone\n-->', ['1 One']],
  ])('has the steps of %j', (body, steps) => {
    const { groups } = read({ plan: `## Phase 1\n\n${body}\n` });
    expect(groups.flatMap(({ unit }) => unit.tasks.map(({ n, text }) => `${n} ${text}`))).toEqual(steps);
  });

  test.each(['Final phase: C', 'Phase B', 'Stage Last — C'])('is refused with steps under %j', (heading) => {
    const problems = problemsOf(() => read({ plan: `## Phase 1\n1. a\n## ${heading}\n1. c\n` }));
    expect(problems).toMatchObject([{ line: 3, message: expect.stringContaining('in no group') }]);
  });

  test.each([
    ['1. a\n## Backend\n2. b', [3]],
    ['1. a\n## Backend\n1. b\n## Phase 2\n1. c', [3]],
    ['1. a\n2. b\n### 1. Notes', [2]],
    ['1. a\n## Risks\n1. b', []],
  ])('warns of the steps that %j leaves out', (body, lines) => {
    const { warnings } = read({ plan: `## Phase 1\n${body}\n` }).plan;
    expect(warnings.filter(({ file }) => file.endsWith('plan.md')).map(({ line }) => line)).toEqual(lines);
  });
});

describe('the contract', () => {
  test.each([
    ['- Never run `sh reset.sh` against staging', [], 1],
    ["- Don't run: `sh reset.sh`", [], 1],
    ['- `sh reset.sh` must never be run here', [], 1],
    ['- Reset: `sh reset.sh` — do not run this', [], 1],
    ['- Never run:\n  - `sh reset.sh`\n- `make`', ['make'], 2],
    ['Do not run these:\n\n```sh\nsh reset.sh\n```\n\nGates:\n\n- `make`', ['make'], 1],
    ['- `sh reset.sh` wipes the data', [], 1],
    ['- Nobody may run `sh reset.sh`', [], 1],
    ['- Never, ever, run `sh reset.sh`', [], 1],
    ['- Only the admin runs `sh reset.sh`', [], 1],
    ['- No type errors: run `npx tsc` twice\n- `make` must report nothing', ['npx tsc', 'make'], 0],
    ['- Tests: `npm test`\n  ```sh\n  npm run e2e\n  ```', ['npm test'], 1],
    ['- The data is wiped by `sh reset.sh`', [], 1],
    ['- If the data is stale, run `sh reset.sh`', [], 1],
    ['- No `console.log` or `as any` in new code', [], 1],
    ['- `as any`: none in new code', [], 1],
    ['- `npm test`; never run `sh reset.sh`', ['npm test'], 0],
    ['- No type errors: `npx tsc`', ['npx tsc'], 0],
    ['- Forbidden imports: `npx depcruise`', ['npx depcruise'], 0],
    ['- Ensure `npm test` passes\n- All green with `make`\n- Lint (`eslint .`)', ['npm test', 'make', 'eslint .'], 0],
    ['- `web`:\n  - `npm run build`\n- `api`\n  - `go vet`', ['npm run build', 'go vet'], 0],
    ['- `npm run lint` and `npm test` must pass', ['npm run lint', 'npm test'], 0],
    ['- `make` succeeds and `npm test` passes', ['make', 'npm test'], 0],
    ['- Types: `npx tsc`, then `archcheck`', ['npx tsc', 'archcheck'], 0],
    ['- Web: `cd web`, then `npm test`', ['cd web && npm test'], 0],
    ['- Lint: `npm run lint`; mend with `npm run fix`', ['npm run lint'], 1],
    ['- Lint: `npm run lint`\n  - `npm run lint:css`', ['npm run lint'], 1],
    ['```sh\nnpm run lint\nnpm test\n```', ['npm run lint && npm test'], 0],
    ['- All\n  ```sh\n  npm run lint # style\n  npm test\n  ```', ['npm run lint && npm test'], 0],
    ['```console\n$ make \\\n  check\nok\n$ npm test || true\n```', ['make check && { npm test || true; }'], 0],
    ['```sh\nfor a in b c; do\n  make $a\ndone\n```', ['set -e\nfor a in b c; do\nmake $a\ndone'], 0],
    ['```json\n{}\n```', [], 1],
    ['| Gate | Command |\n|---|---|\n| Lint | `make` |\n| Tests | npm test |', ['make'], 1],
    ['See that `npm test` is fine.', [], 1],
    ['Lint and tests.', [], 1],
    ['None.', [], 0],
  ])('runs only what %j declares, and warns of the rest', (body, commands, warned) => {
    const { contract, plan } = read({
      contract: `## Quality Gates\n\n${body}\n\n${manifest('| All | A-*, B-* |')}${ITEMS}`,
    });
    expect(contract.gates.map(({ command }) => command)).toEqual(commands);
    expect(plan.warnings).toHaveLength(warned);
  });

  test.each(['API-UPLOAD', 'API_02', 'api-03', 'AC1', 'API-04.1', 'API-04.a'])('has the item %s', (id) => {
    const { contract, plan } = read({
      contract: manifest(`| Fast | API-04, ${id} |`) + item('API-04').slice(1) + item(id).slice(1),
    });
    expect(contract.items).toMatchObject([{ id: 'API-04' }, { id, title: 'Works' }]);
    expect([contract.manifest[0].items, plan.warnings]).toEqual([['API-04', id], []]);
  });

  test.each([
    [item('Upload'), 'but no id'],
    ['### Upload\nGiven a file, when it is sent, then it is kept.', 'but no id'],
    [item('a-01'), 'is also on line'],
    [item('AC1') + manifest('| Fast | AC1, AC2 |'), 'names AC2'],
  ])('is refused with %j', (more, message) => {
    expect(() => read({ contract: ITEMS + more })).toThrow(message);
  });

  test('takes neither prose nor a part of an item for an item', () => {
    const more = `#${item('Case1')}## OAuth2 notes\nWhen it is slow, then wait.\n`;
    expect(read({ contract: ITEMS + more }).contract.items).toHaveLength(4);
  });

  test.each([
    ['- **Unit tests** — `npm test` — covers `src/a.ts`', ['unit-tests: npm test']],
    ['- `lint`: `npm run lint`', ['lint: npm run lint']],
    ['- **`web` types** (`./apps/web`): `tsc`', ['web-types: tsc']],
    ['- **Arch** — `archcheck` — wraps `npm run lint`', ['arch: archcheck']],
    ['- **Arch** — `archcheck` — `npm run lint` is part of it', ['arch: archcheck']],
    ['- In `apps/web`, run `pnpm test`', ['in-apps-web-run: pnpm test']],
    ['- `make check`\n- `make check`', ['make-check: make check', 'make-check-2: make check']],
    ['- Tests: `pytest`\n  - not `pytest -x`', ['tests: pytest']],
    ['- Web:\n  - Lint: `eslint .`', ['lint: eslint .']],
    ['- Build\n  ```sh\n  cd web\n  make\n  ```', ['build: cd web && make']],
    ['| Gate | Command |\n|---|---|\n| Lint | `ruff check` |', ['lint: ruff check']],
    ['- None.', []],
  ])('has the gates of %j', (body, gates) => {
    const { contract } = read({ contract: `## Quality Gates\n\n${body}\n\n${ITEMS}` });
    expect(contract.gates.map(({ name, command }) => `${name}: ${command}`)).toEqual(gates);
  });

  test.each([
    ['`A-01`, **B-X-01**', 'A-01 B-X-01'],
    ['A-01..03', 'A-01 A-02 A-03'],
    ['`A-01`–`A-03`', 'A-01 A-02 A-03'],
    ['A-01 to A-03', 'A-01 A-02 A-03'],
    ['A-01/03', 'A-01 A-03'],
    ['A-01<br>a-02', 'A-01 A-02'],
    ['`A-*`', 'A-01 A-02 A-03'],
    ['A-01 (by SHA-256)', 'A-01'],
    ['A-01 – 3 cases', 'A-01'],
    ['-', ''],
  ])('reads %j in a manifest with its columns in either order', (cell, ids) => {
    const rows = [{ criterion: 'AC-01 uses `a|b`', items: ids.split(' ').filter(Boolean) }];
    const one = manifest(`| AC-01 uses \`a|b\` | ${cell} |`);
    const other = manifest(`| ${cell} | AC-01 uses \`a|b\` |`, '| Covered by | Criterion |');
    for (const table of [one, other]) expect(read({ contract: table + ITEMS }).contract.manifest).toEqual(rows);
  });

  test.each(['A-02..05', 'Z-*', 'A-01, A-1'])('refuses %j in a manifest', (cell) => {
    expect(() => read({ contract: manifest(`| Fast | ${cell} |`) + ITEMS })).toThrow('has no such item');
  });

  test('makes one criterion of the rows that share it', () => {
    const { contract } = read({ contract: manifest('| A-01 | Fast |\n| A-02 | Fast |', '| ID | What |') + ITEMS });
    expect(contract.manifest).toEqual([{ criterion: 'Fast', items: ['A-01', 'A-02'] }]);
  });

  test.each([
    ['- notes: subjective; a person looks', true],
    ['\n*Note: this one is\nsubjective.*', true],
    ['- notes:\n  - subjective', true],
    ['- notes: not automated; subjective', true],
    ['\n**Nota:** subjetivo', true],
    ['- subjective: true', true],
    ['- subjective: no', false],
    ['- Note: unlike UI-03, which is subjective, this is measured', false],
    ['- notes: the subjective part is left to B-01', false],
    ['- notes: like B-01, this is subjective', true],
    ['- notes: subjective (see B-01)', true],
    ['- notes: not subjective', false],
    ['- notes: non-subjective', false],
    ['- notes: a manual retry is needed first', false],
    ['- then: the label reads "subjective"', false],
    ['- then:\n  - type: subjective', false],
    ['- then:\n  - notes: subjective is shown', false],
    ['- then:\n  - Subjective, Factual and Mixed are listed', false],
    ['- notes: slow\n- then: a subjective score is stored', false],
    ['```\nnotes: subjective\n```', false],
  ])('judges whether %j makes an item manual', (rest, manual) => {
    expect(read({ contract: item('A-01', rest) + item('B-01') }).contract.items[0].manual).toBe(manual);
  });

  test.each([
    ['E2E-01', 'Use curl.', true],
    ['PAGE-01', 'Drive it in a browser.', true],
    ['API-01', 'Send requests, without a browser.', false],
  ])('judges whether %s with the mode %j needs a browser', (id, mode, ui) => {
    const { contract } = read({ contract: `## Surface\n\n**Verification mode:** ${mode}\n\n${item(id)}` });
    expect(contract.items).toMatchObject([{ id, mode, ui }]);
  });
});

describe('finding features', () => {
  const FOLDERS = ['docs/F03-video-upload', 'docs/features/F04-video-library', 'apps/web/docs/F12-search'];
  const project = () =>
    workspace({
      ...Object.fromEntries(FOLDERS.map((folder) => [`${folder}/plan.md`, ''])),
      'node_modules/docs/F05-other/plan.md': '',
      'specs/001-other/spec.md': '',
      'specs/001-other/plan.md': '',
    });

  test('looks in the usual places only', () => {
    const root = project();
    expect(findFeatures(root).map((folder) => relative(root, folder))).toEqual(FOLDERS);
  });

  test.each(['F03', 'f3', '3', 'Video Upload', 'upl', 'F03-video-upload/', 'F03-video-upload/plan.md', FOLDERS[0]])(
    'takes %j',
    (argument) => {
      const root = project();
      expect(findFeature(root, argument, join(root, 'docs'))).toBe(join(root, FOLDERS[0]));
    },
  );

  test.each([
    ['video', `matches 2 features: ${FOLDERS[0]}, ${FOLDERS[1]}.`],
    ['F1', `The features are: ${FOLDERS.join(', ')}.`],
    ['', 'No feature matches'],
  ])('lists the choices for %j', (argument, message) => {
    const root = project();
    expect(() => findFeature(root, argument, root)).toThrow(message);
  });

  test('gives a sealed source for the folder and its files, but not for a task list kept there', () => {
    const more = { [`${FEATURE_FOLDER}/tasks.md`]: '- [ ] T-001 Tidy\n', [`${FEATURE_FOLDER}/notes.md`]: 'Prose.\n' };
    const root = workspace({ ...featureFiles(), ...more });
    const folder = join(root, FEATURE_FOLDER);
    for (const name of ['', 'spec.md', 'plan.md', 'notes.md'])
      expect(sourceFor(join(folder, name), root)).toMatchObject({ path: join(folder, 'plan.md'), sealed: true });
    expect(sourceFor(join(folder, 'tasks.md'), root).read().units[0].id).toBe('T-001');
    expect(featureSource(folder).files()).toEqual(
      ['spec.md', 'plan.md', 'contract.md'].map((name) => join(folder, name)),
    );
  });
});
