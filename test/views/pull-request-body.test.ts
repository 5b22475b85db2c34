import MarkdownIt from 'markdown-it';
import { expect, onTestFinished, test, vi } from 'vitest';
import { withDescription } from '../../src/publish/plan.ts';
import { isDraft, planBody } from '../../src/views/pull-request/body.ts';

function facts(words: string, units = 1, verdict = 'MET') {
  const built = Array.from({ length: units }, (_, at) => {
    const id = `4.${at}`;
    const result = {
      gate: 'verify',
      reviewed: true,
      checks: [{ command: 'npm test', ok: true, known: ['old test'] }],
      verdicts: [1, 2, 3].map((n) => ({ unit: id, subject: 'criterion', n, text: words, verdict, evidence: words })),
      findings: at > 0 ? [] : [{ units: [id], message: words, excused: { by: 'expected', reason: words } }],
      proof: [{ unit: id, outcome: 'proved', tests: ['stars a clip'], notLoaded: [], commands: [] }],
    };
    const claims = new Map([[id, { notes: words, decisions: [], followUps: at > 0 ? [] : [words] }]]);
    const job = { past: { titles: new Map([[id, words]]) }, results: [result], skippedGates: [], waived: [], claims };
    return {
      id,
      job,
      amended: [],
      commit: 'a'.repeat(40),
      places: new Map([[words, { path: 'docs/a (1).md', line: 3 }]]),
    };
  });
  const plans = [{ format: 'phase', title: words, units: [] }];
  const flaky = [{ command: 'npm test', flaky: ['shaky test'] }];
  return {
    plans,
    built,
    flaky,
    merged: [],
    closing: [],
    parked: new Map(),
    unfinished: [],
    runs: 1,
    calls: [],
    web: 'https://host.test/a/b',
  };
}

test.each([
  'ask @ann and @acme/team',
  'Fixes #12, closes acme/clips#3, `resolves GH-4`',
  'fixes https://github.com/acme/clips/issues/5',
  '[click](https://example.test) ![x](x.png) <https://example.test> www.example.test a@example.test',
  '<img src=x> <!-- phase-run: end --> &#64;ann',
  'a | b\n\n# heading\n```',
])('%j stays text', (words) => {
  const body = planBody(facts(words), 65_536);
  const markdown = new MarkdownIt({ html: true, linkify: true });
  // GitHub links a bare domain only after `www.`.
  markdown.linkify.set({ fuzzyLink: false });
  const all = markdown.parse(body, {}).flatMap((token) => token.children ?? token);
  expect(all.filter(({ type }) => /html|image|fence/.test(type))).toEqual([]);
  expect(new Set(all.flatMap((token) => token.attrGet('href') ?? []))).toEqual(
    new Set([
      `https://host.test/a/b/commit/${'a'.repeat(40)}`,
      `https://host.test/a/b/blob/${'a'.repeat(40)}/docs/a%20%281%29.md?plain=1#L3`,
    ]),
  );
  expect(all.map(({ content }) => content).join('')).not.toMatch(/www\.|@\w|#\d|GH-\d|issues\/\d/);
});

test.each([
  [1, ['The implementer says', 'stars a clip'], ['Shortened']],
  [36, ['#L3) word'], ['The implementer says']],
  [45, ['#L3) |'], ['#L3) word']],
  [150, ['### 4.149:'], ['✓ met']],
  [400, ['### 4.0:', 'more, which the commits name'], ['### 4.399:']],
])('%i units fit the limit, and keep what matters most', (units, kept, dropped) => {
  const body = withDescription('Mine.', (limit) => planBody(facts('word '.repeat(30), units), limit));
  expect(body.length).toBeLessThanOrEqual(65_536);
  for (const part of [
    ...kept,
    'Mine.',
    '## Excused',
    '## Left for a person',
    'old test',
    'shaky test',
    'Proof: 1 test fails',
  ])
    expect(body).toContain(part);
  for (const part of dropped) expect(body).not.toContain(part);
});

test('a secret of the environment is masked, even one that escaping would alter', () => {
  vi.stubEnv('CLIPS_TOKEN', 'hunter2*@hunter3');
  onTestFinished(() => void vi.unstubAllEnvs());
  const body = planBody(facts('log in with hunter2*@hunter3'), 65_536);
  expect(body).toContain('log in with [masked]');
  expect(body).not.toContain('hunter');
});

test('an unverified criterion makes a draft', () => {
  expect([isDraft(facts('a')), isDraft(facts('a', 1, 'UNVERIFIED'))]).toEqual([false, true]);
});
