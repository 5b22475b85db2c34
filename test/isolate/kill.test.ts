import { expect, onTestFinished, test } from 'vitest';
import { KillTrials } from '../support/kill.ts';
import { TWO_ISOLATED } from '../support/kill-phase.ts';

// `node bench/crash.mjs --lines --isolate` tries every line.
test('a SIGKILL after any kind of journal line of two jobs and their landings changes nothing about the end', {
  timeout: 900_000,
}, async () => {
  const trials = await KillTrials.prepare(TWO_ISOLATED);
  onTestFinished(() => trials.close());
  expect(trials.unbroken.calls.toSorted()).toEqual([
    'implement 4.1 1',
    'implement 4.3 1',
    'review 4.1 1',
    'review 4.3 1',
  ]);
  expect(trials.unbroken.end['git status']).toBe('## main\n');

  // The second landing is no repeat of the first: it lands a merged tree.
  const merged = trials.journal.findLastIndex(({ type }) => type === 'check.finished');
  const kills = [
    ...trials.eachKindOfLine().filter(({ afterLine }) => afterLine <= merged),
    ...trials.everyLine().slice(merged),
  ];
  const results = await trials.run(kills);

  expect(
    results.filter(({ mismatches, repeated, survivors }) => mismatches.length + repeated.length + survivors.length > 0),
  ).toEqual([]);
  // Two jobs that wait together share one check, so a run may be a few lines shorter than the unbroken one.
  expect(results.filter(({ landed }) => !landed).length).toBeLessThan(5);
});
