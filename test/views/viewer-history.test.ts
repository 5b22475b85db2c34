import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createRunView } from '../../src/views/run-view/run-view.ts';
import { Rig } from '../support/rig.ts';
import { call, claim, gate, opening, started, wave } from './entries.ts';

const words = (page) =>
  page
    .replace(/<(style|script)>.*?<\/\1>/gs, '')
    .replace(/<[^>]+>/g, ' ')
    .replace(/\s+/g, ' ');

/** The viewer's page with this query, and the HTML report. */
async function bothPages(rig, query = '') {
  const { url } = await rig.watch();
  expect(await rig.cli('report', '--html', '../report.html')).toExit(0);
  return [await (await fetch(url + query)).text(), readFileSync(rig.path('../report.html'), 'utf8')].map(words);
}

test('a sprint that fails three times and passes on a resume shows every attempt, and its crash', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] }, config: 'check: test -f README.md\n' });
  rig.agent.on({ role: 'implement', times: 1 }, { exit: 1, stderr: 'out of memory' });
  rig.agent.on({ role: 'review', times: 3 }, { verdicts: { '4.1 | 1': 'NOT_MET | README.md:1 is off' } });
  expect(await rig.run('4')).toExit(1);
  expect(await rig.run('4')).toExit(0);

  for (const page of await bothPages(rig, '?unit=4.1')) {
    const attempts = page.slice(page.indexOf(' Attempts '));
    expect(
      [...attempts.matchAll(/(Its agent|Verify \w+|A later run resumed it).*?attempt (\d)/g)]
        .slice(0, 6)
        .map((found) => `${found[2]} ${found[1]}`),
    ).toEqual([
      '1 Its agent',
      '2 Verify failed',
      '3 Verify failed',
      '4 Verify failed',
      '4 A later run resumed it',
      '5 Verify passed',
    ]);
    expect(attempts).toContain('out of memory');
    expect(page).toContain('4 retries');
    expect(page).toContain('Done · 5 attempts');
  }
});

test('a job keeps its history over several runs, and a kill uses no attempt', () => {
  const inRun = (run, events) =>
    events.map((event) => ({ ...event, job: 'w1', v: 2, ts: '2026-03-02T09:00:00Z', run }));
  const failure = { kind: 'timeout', detail: 'no answer' };
  const first = inRun('r1', [...opening(), call('c1', 'implement', null)[0]]);
  const second = inRun('r2', [
    wave('wave.resumed'),
    ...call('c2', 'implement', null),
    { type: 'unit.implemented', unit: '4.1', claim: claim() },
    ...call('c3', 'review', null, { failure }),
  ]);
  const { runView, add } = createRunView(() => [...first, ...second]);
  expect(add(inRun('r3', [started(), wave('wave.resumed'), gate('PASS')]))).toBe(0);

  const { history, attemptsInAll } = runView.units.get('4.1');
  expect(history.map(({ kind, passage }) => passage?.head ?? kind)).toEqual([
    '! The run died before the implementer answered',
    '• A later run resumed it',
    'claim',
    expect.stringMatching(/^! The reviewer /),
    '• A later run resumed it',
    'gate',
  ]);
  expect([attemptsInAll, runView.retries]).toEqual([1, 0]);
});

test('a run of two phases shows both', async () => {
  const rig = new Rig({ phases: { 1: ['1.1', { id: '1.2', depends: 'Sprint 1.1' }], 2: ['2.1'] } });
  expect(await rig.run('1', '2')).toExit(0);

  for (const page of await bothPages(rig)) {
    expect(page).toMatch(/Phases 1 and 2 .* sprints 3 of 3 /);
    expect(page).toMatch(
      /Phase 1 — Work 2 of 2 sprints Wave 1 .*Sprint 1\.1.*Sprint 1\.2.* Phase 2 — Work 1 of 1 sprint Wave \d .*Sprint 2\.1/,
    );
  }
});
