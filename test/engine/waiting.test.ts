import { expect, test } from 'vitest';
import { decideOutage } from '../../src/engine/calls/fallback.ts';
import { staleRuns } from '../../src/engine/prune.ts';
import { sleepUntil } from '../../src/system/clock.ts';

const NOW = 1_000_000;

test.each([
  [{ kind: 'usage-limit', resetAt: NOW + 7_200_000 }, 0, { kind: 'rest', until: NOW + 7_200_000 }],
  [{ kind: 'usage-limit', resetAt: NOW - 1 }, 1, { kind: 'rest', until: NOW + 10_000 }],
  [{ kind: 'usage-limit', resetAt: NOW + 1500 }, 0, { kind: 'rest', until: NOW + 1500 }],
  [{ kind: 'usage-limit', resetAt: NOW + 1500 }, 1, { kind: 'rest', until: NOW + 10_000 }],
  [{ kind: 'usage-limit', resetAt: NOW + 1500 }, 40, { kind: 'rest', until: NOW + 1_800_000 }],
  [{ kind: 'usage-limit', resetAt: NOW + 7_200_000 }, 40, { kind: 'rest', until: NOW + 7_200_000 }],
  [{ kind: 'usage-limit' }, 0, { kind: 'rest', until: NOW + 2000 }],
  [{ kind: 'usage-limit' }, 40, { kind: 'rest', until: NOW + 1_800_000 }],
  [{ kind: 'overload' }, 0, { kind: 'back-off', until: NOW + 1500 }],
  [{ kind: 'overload' }, 4, { kind: 'back-off', until: NOW + 24_000 }],
  [{ kind: 'overload' }, 5, { kind: 'pause' }],
  [{ kind: 'login' }, 0, { kind: 'pause' }],
  [{ kind: 'billing' }, 0, { kind: 'pause' }],
  [{ kind: 'model' }, 0, { kind: 'pause' }],
])('%j after %i of the same means %j', (failure, earlier, expected) => {
  expect(decideOutage(failure, earlier, NOW, 0.5)).toEqual(expected);
});

test('a wait ends by the wall clock, even if the machine slept through it', async () => {
  let now = 0;
  const naps = [];
  const sleep = async (ms) => {
    now += naps.push(ms) === 2 ? 9_000_000 : ms;
  };

  await sleepUntil({ now: () => now, sleep }, 7_200_000, new AbortController().signal);

  expect(naps).toEqual([5000, 5000]);
});

test('no run of an open wave is pruned, however many there were', () => {
  const ids = Array.from({ length: 30 }, (_, n) => `run-${10 + n}`);

  expect(
    staleRuns(ids, { runsWithJobs: new Set(ids), jobs: new Map([['run-12/wave-1', { id: 'run-12/wave-1' }]]) }),
  ).toEqual(['run-10', 'run-11']);
});
