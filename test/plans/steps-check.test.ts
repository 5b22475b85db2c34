import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sourceFor } from '../../src/plans/formats.ts';
import { stepSource } from '../../src/plans/steps/source.ts';
import { FEATURE_FOLDER, featureFiles } from '../support/feature.ts';
import { Rig } from '../support/rig.ts';
import { workspace } from './support.ts';

const STEPS = '## Steps\n1. Go. Verify: gone.\n';

test('check finds step plans, and leaves other documents beside them alone', async () => {
  const rig = new Rig({ files: { 'docs/plans/a.md': `${STEPS}2. More.\n`, 'docs/plans/README.md': '# Plans\n' } });
  const result = await rig.cli('check', '--json');
  expect(result).toExit(0);
  expect(JSON.parse(result.stdout)).toMatchObject({
    files: [expect.stringContaining('docs/plans/a.md')],
    warnings: [{ line: 3, message: 'Step 2 has no "Verify:".' }],
  });
});

test('check names the line of a repeated number', async () => {
  const rig = new Rig({ files: { 'a.md': `${STEPS}### Phase: B\n1. Again.\n` } });
  const result = await rig.cli('check', 'a.md');
  expect(result).toExit(2);
  expect(result.stderr).toMatch(/a\.md:4.*already used on line 2/s);
});

test('a Steps section does not take a plan from its own format', () => {
  const feature = `${FEATURE_FOLDER}/plan.md`;
  const files = {
    'tasks.md': `- [ ] Do it\n\n${STEPS}`,
    'Phase-1.md': `# Phase 1\n${STEPS}## Sprint 1.1: A\n`,
    'phase-2-search.md': `${STEPS}\n~~~\n## Sprint 1.1: An example\n~~~\n`,
    [feature]: STEPS,
  };
  const root = workspace({ ...featureFiles(), ...files });
  const taken = Object.keys(files).filter((name) => 'finalize' in sourceFor(join(root, name), root));
  expect(taken).toEqual(['phase-2-search.md']);
});

test('a source writes its file in its own encoding, and counts the markers that changed', () => {
  const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le');
  const path = join(workspace({ 'a.md': utf16(STEPS) }), 'a.md');
  const source = stepSource(path);
  const mark = () => source.mark([{ unit: 'steps', n: 1, text: 'Go.', status: 'done' }], ['Café.']);
  expect([mark(), mark(), source.model().status]).toEqual([1, 0, 'in-progress']);
  source.finalize({ status: 'completed', ticks: [], report: 'Done.' });
  const steps = STEPS.replace('Go', '[x] Go');
  expect(readFileSync(path)).toEqual(
    utf16(`---\nstatus: completed\n---\n## Decisions\n\n- Café.\n\n${steps}\n## Completion Report\n\nDone.\n`),
  );
});
