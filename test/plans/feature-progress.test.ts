import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findPrd, prdSummary } from '../../src/plans/feature/prd.ts';
import { findProgress, readProgress, updateProgress } from '../../src/plans/feature/progress.ts';
import { readFeature } from '../../src/plans/feature/read.ts';
import { DRAFT_SUFFIX } from '../../src/system/files.ts';
import { FEATURE_FOLDER, featureFiles, PROGRESS_FILE } from '../support/feature.ts';
import { workspace } from './support.ts';

const NOW = new Date('2026-05-02T18:29:09.123Z');
const TIME = '2026-05-02T18:29:09Z';
const fileWith = (text) => join(workspace({ 'prd_progress.json': text }), 'prd_progress.json');

describe('the progress file', () => {
  test('is the given one, else the nearest within four folders above', () => {
    const root = workspace({ 'prd_progress.json': '', 'x/prd_progress.json': '' });
    expect(findProgress(join(root, 'a/b/c/d'))).toBe(join(root, 'prd_progress.json'));
    expect(findProgress(join(root, 'a/b/c/d/e'))).toBeNull();
    expect(findProgress(join(root, 'x/y'))).toBe(join(root, 'x/prd_progress.json'));
    expect(findProgress(root, join(root, 'other.json'))).toBe(join(root, 'other.json'));
  });

  test.each([
    ['done', []],
    ['implemented', [{ id: 'F02', status: 'implemented' }]],
  ])('says what a feature waits for when its dependency is %s', (dependency, waitsFor) => {
    const path = fileWith(featureFiles({ dependency })[PROGRESS_FILE]);
    expect(readProgress(path, 'F03')).toEqual({ ok: true, status: 'pending', prdPath: 'docs/PRD.md', waitsFor });
  });

  test.each([
    ['{"features": {', 'The progress file is not valid JSON'],
    ['null', 'unknown schema'],
    ['{"features": [{"id": "F03", "status": "pending"}]}', 'unknown schema'],
    ['{"schema_version": 2, "features": {"F03": {"status": "pending"}}}', 'unknown schema'],
    ['{"features": {"F03": {"status": {"plan": "done"}}}}', 'unknown schema'],
    ['{"features": {"F04": {"status": "pending"}}}', 'no entry for F03'],
  ])('is neither read nor written when it is %s', (text, message) => {
    const path = fileWith(text);
    const problem = { file: path, message: expect.stringContaining(message) };
    expect(readProgress(path, 'F03')).toMatchObject({ ok: false, problem });
    expect(updateProgress(path, 'F03', { status: 'done' }, NOW)).toMatchObject(problem);
    expect(readFileSync(path, 'utf8')).toBe(text);
  });

  test('gives a problem when it is missing or cannot be written', () => {
    const path = fileWith(featureFiles()[PROGRESS_FILE]);
    expect(readProgress(null, 'F03').ok).toBe(false);
    expect(readProgress(`${path}.gone`, 'F03').problem.message).toBe(
      'Cannot read the progress file: there is no such file.',
    );
    mkdirSync(path + DRAFT_SUFFIX);
    expect(updateProgress(path, 'F03', { status: 'done' }, NOW).message).toContain('Cannot write the progress file');
  });

  test('follows a run, adding the fields that it lacks', () => {
    const path = fileWith('{"features": {"F03": {"status": "pending"}}}');
    const entryAfter = (change) =>
      updateProgress(path, 'F03', change, NOW) ?? JSON.parse(readFileSync(path)).features.F03;
    const started = {
      status: 'implementing',
      started_at: TIME,
      updated_at: TIME,
      failure_reason: null,
      completed_at: null,
    };
    expect(entryAfter({ status: 'implementing', started: true })).toEqual(started);
    const done = { ...started, status: 'done', cycles: 0, report_path: 'r.md', completed_at: TIME };
    expect(entryAfter({ status: 'done', cycles: 0, reportPath: 'r.md' })).toEqual(done);
    const failed = { ...done, status: 'fail', failure_reason: `${'x'.repeat(199)}…`, completed_at: null };
    expect(entryAfter({ status: 'fail', failureReason: 'x'.repeat(300) })).toEqual(failed);
    expect(entryAfter({ status: 'done' })).toEqual(done);
  });

  test('keeps every byte outside the entry', () => {
    const path = fileWith('');
    const layout = fc.record({
      bom: fc.constantFrom('', '\ufeff'),
      gap: fc.constantFrom('', ' ', '\n  ', '\r\n\t'),
      name: fc.string({ unit: 'grapheme' }),
      keys: fc.shuffledSubarray(['cycles', 'failure_reason', 'report_path', 'updated_at', 'completed_at', 'wave']),
    });
    const change = fc.record({
      status: fc.constantFrom('implementing', 'implemented', 'done', 'fail', 'pr-blocked'),
      cycles: fc.nat(),
      reportPath: fc.oneof(fc.string({ unit: 'grapheme' }), fc.constant('$& "true",')),
      started: fc.boolean(),
    });
    const property = fc.property(layout, change, ({ bom, gap, name, keys }, next) => {
      const other = `{"name":${JSON.stringify(name)},${gap}"status":"done","n":12345678901234567890,"F03":{"status":1.0}}`;
      const before = `${bom}{${gap}"features":${gap}{"F02":${other},${gap}"F03":{`;
      const after = `},${gap}"10":${other}},"e":"\\u00e9"}${gap}`;
      writeFileSync(path, `${before}${keys.map((key) => `${gap}"${key}":null,`).join('')}"status":"pending"${after}`);
      expect(updateProgress(path, 'F03', next, NOW)).toBeNull();
      const text = readFileSync(path, 'utf8');
      expect([text.slice(0, before.length), text.slice(-after.length)]).toEqual([before, after]);
      const entry = JSON.parse(`{${text.slice(before.length, -after.length)}}`);
      expect(entry).toMatchObject({ status: next.status, cycles: next.cycles, report_path: next.reportPath });
      expect(Object.keys(entry).filter((key) => keys.includes(key))).toEqual(keys);
    });
    fc.assert(property, { seed: 7, numRuns: 100 });
  });
});

describe('the PRD', () => {
  test.each([
    ['product.md', ['product.md', 'app/docs/PRD.md'], 'product.md'],
    ['product.md', ['app/docs/product.md'], 'app/docs/product.md'],
    ['docs/PRD.md', ['docs/PRD.md', 'app/docs/PRD.md'], 'app/docs/PRD.md'],
    ['gone.md', ['app/docs/PRD-v2.md', 'PRD.md'], 'app/docs/PRD-v2.md'],
    [null, ['other/PRD.md'], null],
  ])('is found from %j among %j', (named, files, found) => {
    const root = workspace(Object.fromEntries(files.map((file) => [file, ''])));
    const prd = findPrd(join(root, 'app/docs/F03-x'), root, join(root, 'app/docs/prd_progress.json'), named);
    expect(prd).toBe(found && join(root, found));
  });

  test.each([
    [
      '## User stories\n### F03. Up\n- As a user\n## Features\n### F03. Up\n**Sends** a [file](x).\n### F04. B\nNo.',
      'Sends a file.',
    ],
    ['## 2. Video Upload\n- Big files\n- Small ones\n', 'Big files. Small ones.'],
    [`## F03\n${'It is quick. '.repeat(90)}`, 'It is quick. '.repeat(46).trim()],
    ['## F30. Other\nNo.\n', null],
  ])('gives a short plain summary, case %#', (text, summary) => {
    const root = workspace({ ...featureFiles(), 'docs/PRD.md': text });
    expect(prdSummary(join(root, 'docs/PRD.md'), readFeature(join(root, FEATURE_FOLDER)))).toBe(summary);
  });
});
