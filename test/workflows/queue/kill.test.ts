import { afterAll, beforeAll, expect, test } from 'vitest';
import { type Kill, KillTrials } from '../../support/kill.ts';
import { CHECK, detailPath, doneWhen, listFiles, ONE_GO, TRAILER } from './backlog.ts';

let trials: KillTrials;
beforeAll(async () => {
  trials = await KillTrials.prepare({
    args: ['work', ...ONE_GO],
    exitCode: 1,
    files: {
      ...listFiles([{ id: 'T-1', detail: doneWhen('The part exists') }, 'T-2']),
      'phase-run.yaml': `${CHECK}trailer: "${TRAILER}"\n`,
      'notes.txt': 'old\n',
      '.gitignore': '.env\n',
      '.env': 'MODE=private\n',
    },
    setup: String.raw`mkdir -p .git/hooks; printf '#!/bin/sh\necho "Hooked: yes" >> "$1"\n' > .git/hooks/commit-msg; chmod +x .git/hooks/commit-msg`,
    agent: String.raw`case "$PHASE_RUN_ROLE $PHASE_RUN_UNITS" in
  review*) printf 'VERIFY RESULT:\nCRITERIA:\n- T-1 | 1 | MET | part.txt:1\n- T-1 | task 1 | MET | part.txt:1\n'; exit ;;
  *T-1) echo part > part.txt ;;
  *T-2) echo committed > committed.txt; git add committed.txt; git commit -qm 'Half of it'
    echo staged > staged.txt; git add staged.txt; echo unstaged > notes.txt; echo untracked > broken.txt ;;
esac
printf 'SPRINT RESULT:\nCOMPLETED: 1\n'`,
  });
});
afterAll(() => trials?.close());

const indexOf = (type) => trials.journal.findIndex((entry) => entry.type === type);
const verdictBefore = (end) =>
  trials.journal
    .slice(0, end)
    .findLastIndex((entry) => entry.type === 'gate.finished' && entry.result.gate === 'verify');

async function expectNoHarm(kills: Kill[]) {
  expect(kills.filter((kill) => kill.afterLine).length).toBeGreaterThan(2);
  expect(kills.filter((kill) => kill.beforeGit).length).toBeGreaterThan(2);
  const harmed = (await trials.run(kills)).filter(
    ({ landed, mismatches, repeated, survivors }) => !landed || [...mismatches, ...repeated, ...survivors].length > 0,
  );
  expect(harmed).toEqual([]);
}

test('unbroken, one task is closed and archived and the other is parked', () => {
  const { calls, end } = trials.unbroken;
  expect(calls).toEqual(['implement T-1 1', 'review T-1 1', 'implement T-2 1']);
  expect(end['tasks/_done.md']).toContain('The part exists');
  expect(end[detailPath('T-1')]).toBeUndefined();
  expect(end['branch main'].match(/^Hooked: yes/gm)).toHaveLength(2);
  expect(end['branch work-phase/T-2']).toContain('Half of it');
  expect(end).toMatchObject({ 'git status': '## main\n', 'notes.txt': 'old\n', '.env': 'MODE=private\n' });
});

test('a SIGKILL at any step of closing changes nothing about the end', { timeout: 600_000 }, async ({ annotate }) => {
  const closed = indexOf('task.completed');
  const next = trials.journal.findIndex((entry, at) => at > closed && entry.type === 'wave.opened');
  const kills = trials.between(verdictBefore(closed), next - 1);
  await expectNoHarm(kills);
  await annotate(`Killed at ${kills.length} points.`);
});

test('nor does one at any step of parking', { timeout: 600_000 }, async ({ annotate }) => {
  const kills = trials.between(verdictBefore(indexOf('park.started')), trials.journal.length - 1);
  await expectNoHarm(kills);
  await annotate(`Killed at ${kills.length} points.`);
});
