import { expect, test } from 'vitest';
import { runJson } from '../../src/views/json.ts';
import { COMMAND, call, checkpoint, ended, finding, gate, opening, summaryOf, usage, verdict } from './entries.ts';

function json(...events) {
  const summary = summaryOf([...opening(), ...events.flat()]);
  return JSON.parse(JSON.stringify(runJson(summary)));
}

test.each([
  [0, 'done', null],
  [1, 'failed', COMMAND],
  [2, 'error', COMMAND],
  [3, 'paused', COMMAND],
  [130, 'interrupted', COMMAND],
])('exit code %d is %s', (exitCode, status, resume) => {
  expect(json(ended({ kind: 'done' }, exitCode))).toMatchObject({ status, exitCode, resume });
});

test('units come from the checkpoint, or else the schedule', () => {
  expect(json().units.map((unit) => unit.state)).toEqual(['open', 'open']);
  expect(json(checkpoint()).units.map((unit) => unit.state)).toEqual(['complete', 'complete']);
});

const refused = { failure: { kind: 'overload', detail: '' } };

test.each([
  ['adds up', [call('a', 'implement', usage(0.1)), call('b', 'review', usage(0.2))], 2000, 0.3],
  ['is null when nothing is reported', [call('a', 'implement', null)], null, null],
  [
    'has no cost when a call has none',
    [call('a', 'implement', usage(0.1)), call('b', 'review', usage(null))],
    2000,
    null,
  ],
  ['survives a refused call', [call('a', 'review', null, refused), call('b', 'review', usage(0.2))], 1000, 0.2],
  ['is null when the only call failed', [call('a', 'review', null, refused)], null, null],
  ['is 0 with no calls', [], 0, 0],
])('usage %s', (_, calls, inputTokens, costUsd) => {
  expect(json(...calls).usage).toMatchObject({ calls: calls.length, inputTokens, costUsd });
});

test('usage is split by role', () => {
  const { byRole } = json(call('a', 'implement', usage(0.1)), call('b', 'review', null)).usage;
  expect(byRole).toMatchObject({ implement: { calls: 1, ...usage(0.1) }, review: { calls: 1, costUsd: null } });
});

test('a finding that a retry mended is gone, and a waived one is excused', () => {
  const failed = gate('FAIL', { findings: [finding()] });
  expect(json(failed, gate('PASS')).findings).toEqual([]);
  expect(json(failed, { type: 'gate.waived', finding: 'f-1' }).findings[0].excused.by).toBe('waived');
  expect(failed.result.findings[0].excused).toBeUndefined();
});

test('a passed wave test decides only the criteria that were left to it', () => {
  const verdicts = [verdict('4.1', 1, 'UNVERIFIED', { tag: 'wave-test' }), verdict('4.1', 2, 'UNVERIFIED')];
  const partial = gate('PARTIAL', { verdicts });
  expect(json(partial).unverified).toEqual(verdicts);
  expect(json(partial, gate('PASS', { gate: 'wave_test', verdicts: [] })).unverified).toEqual([verdicts[1]]);
});
