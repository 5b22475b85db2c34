import { expect, test } from 'vitest';
import { nextStep, retryUpTo } from '../../src/engine/job/next-step.ts';
import { foldState } from '../../src/state/state.ts';

const base = { tree: 't', start: 't', nested: [] };
const verdict = (gate: string) => ({
  type: 'gate.finished',
  result: { gate, status: 'FAIL', tree: 't', findings: [], affected: [], changed: [] },
});
const skipped = (gate: string) => ({ type: 'gate.skipped', gate });

/** What an isolated job with no unit left to implement does after these events. */
function stepAfter(...events: object[]) {
  const opened = { type: 'wave.opened', wave: 'j', plan: { path: 'p' }, units: {}, base, guarded: {}, placement: {} };
  const entries = [opened, ...events].map((event) => ({ run: 'r', job: 'j', ...event }));
  const job = foldState(entries as never).jobs.get('j');
  return job && nextStep(job, ['verify', 'merge'], retryUpTo(5));
}

test('a conflict after the merge was skipped is acted on, and not merged again without end', () => {
  const before = [verdict('verify'), skipped('verify'), verdict('merge'), skipped('merge')];
  expect(stepAfter(...before)).toEqual({ kind: 'verified' });
  expect(stepAfter(...before, verdict('merge'))).toMatchObject({ kind: 'retry' });
});

test('work that is sent back goes through a skipped gate again, as its old tree must not land', () => {
  const sentBack = { type: 'gate.retried', gate: 'merge', units: [] };
  expect(stepAfter(verdict('verify'), skipped('verify'), verdict('merge'), sentBack)).toEqual({
    kind: 'gate',
    gate: 'verify',
  });
});
