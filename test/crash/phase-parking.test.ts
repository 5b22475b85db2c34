import { expect, onTestFinished, test } from 'vitest';
import { KillTrials } from '../support/kill.ts';
import { PHASE_WITH_RETRY } from '../support/kill-phase.ts';

test('a SIGKILL at any step of parking one sprint of a wave changes nothing about the end', {
  timeout: 400_000,
}, async () => {
  const args = ['4.1', '4.2', '--keep-going', '--max-attempts', '1'];
  const trials = await KillTrials.prepare({ ...PHASE_WITH_RETRY, args, exitCode: 1 });
  onTestFinished(() => trials.close());
  const at = (type) => trials.journal.findIndex((entry) => entry.type === type);
  const kills = trials.between(at('park.started'), at('park.finished'));

  const results = await trials.run(kills);

  expect(kills.length).toBeGreaterThan(5);
  expect(
    results.filter(
      ({ landed, mismatches, repeated, survivors }) => !landed || [...mismatches, ...repeated, ...survivors].length > 0,
    ),
  ).toEqual([]);
});
