import { statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { AGENT } from '../../support/rig.ts';
import {
  backlog,
  detailPath,
  doneWhen,
  expectClean,
  head,
  messages,
  parkedBranches,
  report,
  TRAILER,
  tally,
  workPath,
} from './backlog.ts';

const IDS = Array.from({ length: 12 }, (_, at) => `T-${String(at + 1).padStart(3, '0')}`);
const DEPENDS = { 'T-002': 'T-001', 'T-005': 'T-004', 'T-009': 'T-005', 'T-012': 'T-011' };
const UNFINISHED = ['T-004', 'T-005', 'T-009'];
const BINARY = Buffer.from([0, 255, 13, 10, 128, 0]);

test('a night of twelve tasks, with one failure and a usage limit, commits the nine that can be done', async () => {
  const rig = backlog(
    IDS.map((id) => ({ id, depends: DEPENDS[id], detail: doneWhen(`${id} exists`, 'It is tidy', 'It is short') })),
    {
      config: `trailer: "${TRAILER}"\n`,
      files: { 'notes.txt': 'old notes\n', 'AGENTS.md': 'Indent with two spaces.\n' },
    },
  );
  const start = head(rig);
  const left = {
    'committed.txt': 'committed\n',
    'staged.txt': 'staged\n',
    'notes.txt': 'unstaged\r\n',
    'new "é" file.txt': 'untracked',
    'run.sh': '#!/bin/sh\n',
    'broken.txt': 'half done\n',
  };
  let sawDependency = false;
  let workerCommit = '';
  rig.agent
    .on({ role: 'implement', unit: 'T-002' }, () => {
      sawDependency = rig.exists(workPath('T-001'));
      return { answer: 'SPRINT RESULT:\nCOMPLETED: 1\nFOLLOW_UPS:\n- The mailer could use a queue\n' };
    })
    .on(
      { role: 'implement', unit: 'T-004', attempt: 1 },
      {
        write: { ...left, 'logo.bin': BINARY },
        sh: 'git add committed.txt && git commit -qm "Half of it" && git add staged.txt',
        wait: () => {
          workerCommit = head(rig);
        },
      },
    )
    .on({ role: 'implement', unit: 'T-006', times: 1 }, { work: false, exit: 75, stderr: 'retry-after: 1\n' });

  const run = await rig.spawn(['work-phase', '--keep-going', '--agent-command', AGENT]).ended();

  expect(run).toExit(1);
  const done = IDS.filter((id) => !UNFINISHED.includes(id));
  expect(tally(rig)).toEqual({ completed: done, parked: ['T-004'], skipped: ['T-005', 'T-009'], left: [] });
  expectClean(rig);
  expect(sawDependency).toBe(true);
  expect(rig.agent.calls[0].prompt).toContain('T-001 exists');
  expect(rig.agent.calls[0].prompt).toContain('AGENTS.md');

  // Each task is two commits: its work, and then its bookkeeping.
  const commits = rig.git('rev-list', '--reverse', `${start}..main`).split('\n');
  const changed = (commit) => rig.git('diff-tree', '-r', '--no-commit-id', '--name-only', commit).split('\n').sort();
  expect(commits.map(changed)).toEqual(
    done.flatMap((id) => [[workPath(id)], ['tasks.md', detailPath(id), 'tasks/_done.md']]),
  );
  for (const message of messages(rig, `${start}..main`)) expect(message).toContain(`\n${TRAILER}`);
  for (const id of done) {
    expect(run.output).toMatch(new RegExp(`✓ ${id} — [0-9a-f]{7,}\\.\\.[0-9a-f]{7,} — 3 criteria verified`));
    expect(rig.read('tasks/_done.md')).toContain(`${id} exists`);
  }
  expect(IDS.filter((id) => rig.exists(detailPath(id)))).toEqual(UNFINISHED);
  expect(rig.read('tasks.md').match(/(?<=^- \[ \] )\S+/gm)).toEqual(UNFINISHED);

  const attempts = (unit) => rig.agent.find({ role: 'implement', unit }).map((call) => call.attempt);
  expect(['T-004', 'T-005', 'T-006', 'T-009'].map(attempts)).toEqual([[1, 2], [], [1, 1], []]);
  expect(rig.agent.find({ unit: 'T-004', attempt: 2 })[0].prompt).toContain('test ! -e broken.txt');
  expect(parkedBranches(rig)).toEqual(['work-phase/T-004']);
  expect(rig.git('rev-list', 'work-phase/T-004')).toContain(workerCommit);
  expect(rig.git('rev-list', 'main')).not.toContain(workerCommit);
  expect(Object.keys(left).filter((name) => rig.exists(name))).toEqual(['notes.txt']);
  expect(rig.read('notes.txt')).toBe('old notes\n');

  expect(run.output).toMatch(/⚠ T-004 — parked \(.+\) — recover: work-phase\/T-004/);
  expect(report(rig).skipped.map((task) => task.waitsFor)).toEqual([['T-004'], ['T-005']]);
  const expectReport = ({ output }) => {
    expect(output).toContain('git merge --squash work-phase/T-004');
    expect(output).toContain('test ! -e broken.txt');
    expect(output).toContain('The mailer could use a queue');
    expect(output).toMatch(/T-005.*T-004/);
    expect(output).toMatch(/T-009.*T-005/);
  };
  expectReport(run);

  expect(await rig.sh(String(run.output.match(/git merge --squash [\w/-]+/)))).toExit(0);
  for (const [name, text] of Object.entries(left)) expect(rig.read(name)).toBe(text);
  expect(rig.everything()['logo.bin']).toBe(BINARY.toString('latin1'));
  expect(statSync(rig.path('run.sh')).mode & 0o100).toBe(0o100);
  expect(rig.exists(workPath('T-004'))).toBe(true);

  expectReport(await rig.cli('report'));
});
