import { afterAll, beforeAll, expect, test } from 'vitest';
import { type Kill, KillTrials } from '../support/kill.ts';
import { PHASE_WITH_RETRY } from '../support/kill-phase.ts';

let trials: KillTrials;
beforeAll(async () => {
  trials = await KillTrials.prepare(PHASE_WITH_RETRY);
});
afterAll(() => trials?.close());

async function expectNoHarm(kills: Kill[]) {
  const harmless = kills.map((kill) => ({ kill, landed: true, mismatches: [], repeated: [], survivors: [] }));
  expect(await trials.run(kills)).toEqual(harmless);
}

test('unbroken, the phase has a parallel wave, a retry and a second wave', () => {
  const { calls, end, lines, gits } = trials.unbroken;
  expect(calls.slice(0, 2).sort()).toEqual(['implement 4.1 1', 'implement 4.2 1']);
  expect(calls.slice(2)).toEqual([
    'review 4.1,4.2 1',
    'implement 4.2 2',
    'review 4.1,4.2 2',
    'implement 4.3 1',
    'review 4.3 1',
  ]);
  expect(end['docs/phases/Phase-4-Work.md'].match(/\| x \|/g)).toHaveLength(3);
  expect(Math.min(lines, gits)).toBeGreaterThan(2 * calls.length);
});

// `node bench/crash.mjs --lines` tries every line.
test('a SIGKILL after any kind of journal line changes nothing about the end', { timeout: 600_000 }, async () => {
  await expectNoHarm(trials.eachKindOfLine());
});

// `node bench/crash.mjs --git` tries them all.
test('nor does a SIGKILL before a git command', async () => {
  await expectNoHarm(trials.everyGit().filter((_, at) => at % 16 === 5));
});
