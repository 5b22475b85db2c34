// For every way that a run can end, all views give the same state and the same next command.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { expect, test, vi } from 'vitest';
import { exitCodeOf } from '../../src/cli/endings.ts';
import { locate } from '../../src/cli/location.ts';
import { readPresent } from '../../src/cli/present.ts';
import { readRecords } from '../../src/commands/status/runs.ts';
import type { Ending } from '../../src/model/endings.ts';
import { reportMarkdown } from '../../src/views/report/markdown.ts';
import { buildReport, reportPassages } from '../../src/views/report/report.ts';
import { nextStepOf } from '../../src/views/status/next.ts';
import { htmlReport } from '../../src/views/web/report.ts';
import { createSite } from '../../src/views/web/site.ts';
import { phaseFile, planPath, printedCommands, Rig } from '../support/rig.ts';
import { check, checkpoint, ended, finding, PLAN, schedule, shown, started, unit } from './entries.ts';

// The build puts the page's script here.
vi.stubGlobal('VIEWER_SCRIPT', '');

const AGAIN = 'phase-run 4.1 4.2 --strict';
const FRESH = 'phase-run 4 --strict';
const NEXT_PHASE = 'phase-run 5 --strict';
const units = ['4.1'];
const AGENT = { role: 'implement', units, agent: 'claude', failure: { kind: 'usage-limit', detail: '' } };
const PARKED = { units: { '4.1': 'a' }, branch: 'parked/4.1', from: 'abc', cause: { kind: 'user' } };
const PROBLEMS = [{ message: 'It broke.' }];

/** The state, the next command, and the ending's own fields. */
const ENDINGS: Record<Ending['kind'], [state: string, command: string, fields?: object]> = {
  done: ['Done', NEXT_PHASE],
  'nothing-open': ['Done', NEXT_PHASE],
  abandoned: ['Given up', FRESH, { units }],
  undone: ['Taken back', FRESH, { units, root: '/' }],
  published: ['Done', FRESH, { done: true }],
  'undo-refused': ['Failed', AGAIN, { units, paths: [], cause: 'merge' }],
  verified: ['Done', FRESH, { status: 'PASS', passed: true }],
  feature: ['Failed', AGAIN, { outcome: 'exhausted', cycles: 3, uncommitted: [] }],
  'groups-built': ['Paused', AGAIN, { units }],
  paused: ['Paused', AGAIN, { before: '4.2' }],
  checkpoint: ['Paused', AGAIN, { after: 'Index', next: 'Query' }],
  'steps-waiting': ['Paused', AGAIN, { phase: 'Index', steps: [] }],
  finalized: ['Failed', AGAIN, { completed: false, unfinished: [], checks: [], criteria: [] }],
  drafted: [
    'Done',
    FRESH,
    { phase: 4, path: '/plan.md', errors: [], warnings: [], changed: [], schedule: schedule(), build: FRESH },
  ],
  'red-baseline': ['Failed', AGAIN, { checks: [check({ ok: false })] }],
  'attempts-used': ['Failed', AGAIN, { gate: 'verify', units, failures: [finding()], history: [] }],
  'agent-failed': ['Failed', AGAIN, AGENT],
  parked: ['Parked', `${AGAIN} --retry-parked`, { parked: [PARKED] }],
  'tests-red': ['Failed', AGAIN, { tests: ['adds'] }],
  'max-reached': ['Paused', AGAIN, { max: 1 }],
  waiting: ['Paused', AGAIN, { units }],
  stopped: ['Stopped', AGAIN, { units }],
  'stop-requested': ['Paused', AGAIN],
  'park-failed': ['Failed', AGAIN, { units, paths: [], why: 'not-clean' }],
  skipped: ['Failed', AGAIN, { units }],
  'landing-blocked': ['Paused', AGAIN, { units, why: 'operation', detail: 'merge', paths: [] }],
  'sync-failed': ['Failed', AGAIN, { problems: PROBLEMS }],
  'git-moved': ['Failed', AGAIN, { how: 'pushed', detail: '' }],
  blocked: ['Paused', AGAIN, { tasks: [{ unit: '4.1', n: 1, text: 'Ring', reason: 'No number' }] }],
  'agent-paused': ['Paused', AGAIN, AGENT],
  'commit-refused': ['Paused', AGAIN, { cause: 'identity', said: '' }],
  budget: ['Paused', AGAIN, { measure: 'costUsd', limit: 1, spent: 2 }],
  'plan-edited': ['Paused', AGAIN, { units }],
  'install-failed': ['Paused', AGAIN, { command: 'npm ci', cwd: '/', how: 'exit code 1', excerpt: '', log: '/log' }],
  'design-question': ['Paused', AGAIN, { question: 'Which screen?' }],
  'design-moved': ['Paused', AGAIN, { conflicts: [] }],
  'too-many-files': ['Paused', AGAIN, { folder: '/out', count: 9000 }],
  signal: ['Stopped', AGAIN, { signal: 'SIGTERM' }],
  error: ['Failed', AGAIN, { error: 'internal', problems: PROBLEMS }],
};

/** After these the terminal names no command of its own, or prints it to stderr. */
const SILENT = ['abandoned', 'undone', 'published', 'undo-refused', 'verified', 'error'];

const inPage = (page) => ({
  state: /class="hero.*?<\/span> ([^<]+)<\/span>/s.exec(page)?.[1],
  command: /id="next".*?<pre class="command">([^<]+)/s.exec(page)?.[1],
});

test('every kind of ending has a row', () => {
  const source = readFileSync(new URL('../../src/model/endings.ts', import.meta.url), 'utf8');
  const [union] = /export type Ending =.*?\n\n/s.exec(source);
  const kinds = [...union.matchAll(/kind: '([^']+)'/g)].map(([, kind]) => kind);
  expect(Object.keys(ENDINGS).sort()).toEqual(kinds.sort());
});

test('the terminal, status, the three reports and the viewer agree after every kind of ending', async () => {
  const rig = new Rig({ phases: { 4: ['4.1', '4.2'], 5: ['5.1'] } });
  rig.git('branch', PARKED.branch);
  const location = await locate({ cwd: rig.root, phases: true });
  const file = location.store.journal;
  mkdirSync(dirname(file), { recursive: true });
  const plan = { ...PLAN, path: rig.path(planPath(4)) };
  const start = {
    ...started(),
    argv: AGAIN.split(' '),
    command: AGAIN,
    flags: '--strict',
    root: rig.root,
    cwd: rig.root,
  };
  const job = { wave: 'w1', job: 'w1' };
  const parking = [
    { type: 'wave.opened', ...job, index: 1, workflow: 'phase', plan, units: PARKED.units, base: {}, guarded: {} },
    { type: 'park.finished', ...job, parked: PARKED },
    { type: 'wave.closed', ...job, outcome: 'parked' },
  ];

  for (const [kind, [state, command, fields]] of Object.entries(ENDINGS)) {
    const ending = { kind, ...fields } as Ending;
    const isBuilt = command === NEXT_PHASE;
    const ids = ['4.1', '4.2'];
    rig.write({
      [planPath(4)]: phaseFile(
        4,
        ids.map((id) => ({ id, tasks: [{ status: isBuilt ? 'x' : undefined }] })),
      ),
    });
    const next = { phase: 5, title: 'Work', units: [], goal: '' };
    const events = [
      start,
      { type: 'plan.scheduled', schedule: schedule({ plan }) },
      ...(kind === 'parked' ? parking : []),
      checkpoint({ plan, next, units: ids.map((id) => unit(id, [isBuilt ? 'done' : 'open'])) }),
      ended(ending, exitCodeOf(ending, true)),
    ];
    const lines = events.map((event) => JSON.stringify({ v: 1, ts: '2026-03-02T09:00:00Z', run: kind, ...event }));
    writeFileSync(file, `${lines.join('\n')}\n`);

    const present = await readPresent(location);
    const [{ runs }] = readRecords(location);
    const report = buildReport(runs[0], runs, present);
    const text = reportPassages(report)
      .flatMap(({ head, body }) => [head, ...body])
      .join('\n');
    const markdown = reportMarkdown(report);
    const origins = () => [{ name: basename(rig.root), file, root: rig.root }];
    const viewer = await createSite({ name: 'project', origins, present: async () => present })(
      '',
      new URLSearchParams(),
    );
    // The last two commands of a report lead to `log` and `status`.
    const lastOf = (output) => printedCommands(output).findLast((one) => !/^phase-run (log|status|abandon)/.test(one));

    expect
      .soft(
        {
          terminal: SILENT.includes(kind) ? undefined : lastOf(shown(events)),
          status: nextStepOf(present.status).command,
          text: { state: /^State: (.*)/m.exec(text)?.[1], command: lastOf(text) },
          markdown: { state: /^- State: (.*)/m.exec(markdown)?.[1], command: lastOf(markdown) },
          html: inPage(htmlReport(runs[0].entries, { present })),
          viewer: inPage(viewer.body),
        },
        kind,
      )
      .toEqual({
        terminal: SILENT.includes(kind) ? undefined : command,
        status: command,
        ...Object.fromEntries(['text', 'markdown', 'html', 'viewer'].map((view) => [view, { state, command }])),
      });
  }
});
