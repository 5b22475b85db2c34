import { expect, test } from 'vitest';
import { liveRun } from '../../src/views/status/live.ts';
import { cutTo } from '../../src/views/terminal/area.ts';
import { fakeClaude } from '../support/fake-claude.ts';
import { Rig, until } from '../support/rig.ts';
import { call, feed, started, summaryOf } from './entries.ts';

test.each([
  ['short', 5, 'short'],
  ['longer', 5, 'long…'],
  ['日本語の文', 6, '日本…'],
  ['any', 0, ''],
])('%s in %i columns is %s', (text, columns, cut) => {
  expect(cutTo(text, columns)).toBe(cut);
});

test('the live area shows each agent and the cost, survives a resize, and is gone after a Ctrl-C', async () => {
  const title = `Totals ${'日本語 and more '.repeat(12)}`;
  const later = { title, depends: 'Sprint 4.1' };
  const rig = new Rig({ phases: { 4: ['4.1', { id: '4.2', ...later }, { id: '4.3', ...later }] } });
  fakeClaude(rig, 0.25);
  const held = ['4.2', '4.3'].map((unit) => rig.agent.hold({ unit }));
  const terminal = rig.terminalOf('4', '--max-cost', '5');
  await Promise.all(held.map(({ reached }) => reached()));

  for (const columns of [160, 60, 100]) {
    terminal.resize(columns);
    const screen = await until(
      () => {
        const rows = terminal.screen().match(/^. 4\.[23] — Totals.*… {2}claude \d+s$/gm) ?? [];
        const widths = rows.map((row) => row.replace(/[日本語]/g, '..').length);
        return (
          rows.length === 2 && widths.every((width) => width < columns && width > columns - 5) && terminal.screen()
        );
      },
      () => terminal.screen(),
    );
    expect(screen.match(/━+─+ 1\/3 sprints · \d+s · \$0\.50 of \$5\.00$/gm)).toHaveLength(1);
    expect(screen).toMatch(/✓ Sprint 4\.1.*\$0\.25\)\n[\s\S]*Wave 2 — 4\.2, 4\.3\n\n. 4\.2/);
  }
  terminal.press('C-c');
  const { code, output } = await terminal.ended();
  expect(code).toBe(130);
  expect(output).toMatch(/Wave 2 — 4\.2, 4\.3\n\nPhase 4[\s\S]*Stopped by SIGINT/);
  expect(output).not.toMatch(/━|claude \d+s/);
});

test('piped output has times and no escape codes', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] } });
  rig.env.FORCE_COLOR = '1';
  const { output } = await rig.run('4');
  expect(output).toMatch(/^\d\d:\d\d:\d\d ✓ Sprint 4\.1/m);
  expect(output).not.toContain('\u001b');
});

test.each([
  ['TASK 3 START', 'Reading'],
  ['task #3: done', 'Reading'],
  ['**Task 3 done**\nNow the tests', 'Now the tests'],
  ['TASK 3 START: the parser', 'TASK 3 START: the parser'],
])('after an agent says %j, its last action is %j', (text, action) => {
  const said = (text) => ({ type: 'call.activity', call: 'c', kind: 'text', text });
  const summary = summaryOf([call('c', 'implement')[0], said('Reading'), said(text)]);
  expect(summary.running.get('c').action).toBe(action);
});

test('of two waits side by side, the end of one leaves the other in the status', () => {
  const about = (unit) => ({ role: 'implement', units: [unit], agent: 'claude', failure: { kind: 'overload' } });
  const waits = ['4.1', '4.2'].map((unit) => ({ type: 'wait.started', until: 2e12, ...about(unit) }));
  const entries = [];
  feed((entry) => entries.push(entry), [started(), ...waits, { type: 'wait.finished', ms: 1, ...about('4.2') }]);
  const status = (entries) => liveRun({ started: entries[0], entries, tree: { here: true } }, 0);
  expect(status(entries).wait.cause).toContain('of 4.1');
  expect(status(entries.slice(0, -1)).waits).toHaveLength(2);
});
