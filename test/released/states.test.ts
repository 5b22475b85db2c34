// What a release left on disk opens and resumes in today's build. These tests look only at the CLI's output, files, git
// and the agent's calls, so that they hold whatever the engine and the journal become.
import { describe, expect, onTestFinished, test } from 'vitest';
import { printedCommands } from '../support/cli-process.ts';
import { PROGRESS_FILE } from '../support/feature.ts';
import { statusCells } from '../support/phase-file.ts';
import { AGENT, PHASE, STEP_PLAN } from './plans.ts';
import { Project } from './project.ts';
import { RELEASES, readFrozen } from './releases.ts';
import { restore } from './stored-state.ts';

interface Expected {
  /** Patterns that each view shows before the resume. */
  status: RegExp[];
  log: RegExp[];
  report: RegExp[];
  watch: RegExp[];
  /** A unit whose implementer had answered. */
  implemented: string;
  resume: string;
  exitCode?: number;
  /** Every call of the resume. */
  calls: string[];
  /** What `status` shows after it. */
  after: RegExp;
  end(project: Project): void;
}

const INTERRUPTED = /Interrupted/;
const BOTH_TICKED = { 4.1: ['x'], 4.2: ['x'] };

const ticks = (project: Project) => statusCells(project.read(PHASE));
const subjects = (project: Project) => project.git('log', '--first-parent', '--reverse', '--format=%s').split('\n');

function expectBothBuilt(project: Project) {
  expect(ticks(project)).toEqual(BOTH_TICKED);
  for (const id of ['4.1', '4.2']) expect(project.read(`src/${id}/work.txt`)).toBe(`work of ${id}\n`);
}

function expectMergedAndCleanedUp(project: Project) {
  expect(project.git('show', 'main:src/4.1/work.txt')).toBe('work of 4.1');
  expect(project.git('status', '--porcelain', '--branch')).toBe('## main');
  expect(project.git('branch', '--format=%(refname:short)')).toBe('main');
  expect(project.git('worktree', 'list').split('\n')).toHaveLength(1);
}

const halfWave = {
  log: [/✓ Sprint 4\.1/, /Sprint 4\.2.*implementing/, INTERRUPTED],
  report: [/4\.1, 4\.2: not finished/, /implement +2 /, INTERRUPTED],
  watch: [INTERRUPTED, /0 of 2/, /Part 4\.1 Stopped/, /Part 4\.2 Stopped/],
  implemented: '4.1',
  calls: ['implement 4.2', 'review 4.1,4.2'],
  after: /2\/2 sprints/,
};

const firstWaveVerified = {
  log: [/✓ Verify — 4\.1/, INTERRUPTED],
  report: [/implement +1 /, /review +1 /, INTERRUPTED],
  watch: [INTERRUPTED, /Part 4\.2 To do/],
  implemented: '4.1',
  calls: ['implement 4.2', 'review 4.2'],
  after: /2\/2 sprints/,
};

const STATES: Record<string, Expected> = {
  'killed-in-wave': {
    ...halfWave,
    status: [/0\/2 sprints/, /4\.1, 4\.2/, INTERRUPTED],
    resume: `phase-run 4 ${AGENT}`,
    end(project) {
      expectBothBuilt(project);
      expect(project.read('src/4.2/half.txt')).toBe('half of 4.2\n');
      expect(subjects(project)).toEqual(['Start']);
    },
  },
  'killed-in-worktree': {
    ...halfWave,
    status: [/0\/2 sprints/, /\.claude\/worktrees\/phase-4/, INTERRUPTED],
    resume: `phase-run 4 --worktree --merge --cleanup ${AGENT}`,
    end(project) {
      expectBothBuilt(project);
      expectMergedAndCleanedUp(project);
      expect(project.git('show', 'main:src/4.2/half.txt')).toBe('half of 4.2');
    },
  },
  'killed-in-park': {
    status: [/0\/2 sprints/, INTERRUPTED],
    log: [/✗ Verify — 4\.2/, INTERRUPTED],
    report: [/implement +2 /, /review +1 /, INTERRUPTED],
    watch: [INTERRUPTED, /Part 4\.2 Failed/],
    implemented: '4.2',
    resume: `phase-run 4 --keep-going --max-attempts 1 ${AGENT}`,
    exitCode: 1,
    // The recorded review was of a tree that still held 4.2's work.
    calls: ['review 4.1'],
    after: /1\/2 sprints[\s\S]*phase-run\/parked\/4\.2/,
    end(project) {
      expect(ticks(project)).toEqual({ 4.1: ['x'], 4.2: ['—'] });
      expect(project.read('src/4.1/work.txt')).toBe('work of 4.1\n');
      expect(project.exists('src/4.2/work.txt')).toBe(false);
      expect(project.git('show', 'phase-run/parked/4.2:src/4.2/work.txt')).toBe('work of 4.2');
    },
  },
  'killed-before-tick': {
    ...firstWaveVerified,
    status: [/0\/2 sprints/, INTERRUPTED],
    resume: `phase-run 4 ${AGENT}`,
    end: expectBothBuilt,
  },
  'killed-after-tick': {
    ...firstWaveVerified,
    status: [/1\/2 sprints/, INTERRUPTED],
    resume: `phase-run 4 --commit ${AGENT}`,
    end(project) {
      expectBothBuilt(project);
      expect(subjects(project)).toEqual(['Start', 'Sprint 4.1: Part 4.1', 'Sprint 4.2: Part 4.2']);
      expect(statusCells(project.git('show', `HEAD~:${PHASE}`))).toEqual({ 4.1: ['x'], 4.2: ['—'] });
      expect(project.git('status', '--porcelain')).toBe('');
    },
  },
  'killed-in-task': {
    status: [/1\/3 tasks/, /T-2/, INTERRUPTED],
    log: [/✓ Verify — T-1/, /✓ T-2 .*implemented/, INTERRUPTED],
    report: [/✓ T-1/, /T-2: not finished/, /implement +2 /],
    watch: [INTERRUPTED, /T-1 Build a part Done/, /T-2 Build a part Stopped/, /T-3 Build a part To do/],
    implemented: 'T-2',
    resume: `phase-run work ${AGENT}`,
    calls: ['review T-2', 'implement T-3', 'review T-3'],
    after: /3\/3 tasks/,
    end(project) {
      const ids = ['T-1', 'T-2', 'T-3'];
      expect(project.read('tasks.md')).not.toContain('T-');
      expect(
        project
          .read('tasks/_done.md')
          .match(/(?<=^# )T-\d/gm)
          ?.sort(),
      ).toEqual(ids);
      expect(subjects(project)).toEqual(['Start', ...ids.flatMap((id) => [`${id}: Build a part`, `Close ${id}`])]);
      expect(project.git('show', '--format=', '--name-only', 'HEAD~3')).toBe('src/T-2/work.txt');
      expect(project.git('status', '--porcelain')).toBe('');
    },
  },
  'killed-in-feature-merge': {
    status: [/F03 — Video Upload/, /F03\.merge/, INTERRUPTED],
    log: [/✓ Evaluate .*2 passed/, /origin\/main conflicts in routes\.txt/, INTERRUPTED],
    report: [/✓ F03\.1/, /evaluate +1 /, /resolve-conflict +1 /],
    watch: [INTERRUPTED, /Storage Done/, /Merge Stopped/, /API-UPLOAD-01 A video is stored saw 201/],
    implemented: 'F03.1',
    resume: `phase-run feature F03 ${AGENT}`,
    // The recorded evaluation was of the tree before the merge.
    calls: ['evaluate F03'],
    after: /✓ F03 — Video Upload/,
    end(project) {
      expect(project.git('show', 'HEAD:routes.txt')).toBe('upload\nnews');
      expect(project.git('log', '--merges', '--format=%s')).toBe('Merge origin/main into upload');
      expect(project.git('rev-list', 'HEAD..origin/main')).toBe('');
      expect(project.git('-C', '../origin.git', 'rev-parse', 'upload')).toBe(project.git('rev-parse', 'HEAD'));
      expect(JSON.parse(project.read(PROGRESS_FILE)).features.F03.status).toBe('done');
      expect(project.git('status', '--porcelain')).toBe('');
    },
  },
  'killed-in-finish': {
    status: [/\.claude\/worktrees\/phase-4/, /phase-run finish 4/],
    log: [/in the worktree phase-4/, /✓ Verify — 4\.1/],
    report: [/1\/1 sprint built/, /review +1 /],
    watch: [/Part 4\.1 Done/],
    implemented: '4.1',
    resume: 'phase-run finish 4 --cleanup',
    calls: [],
    after: /1\/1 sprint/,
    end(project) {
      expectMergedAndCleanedUp(project);
      expect(ticks(project)).toEqual({ 4.1: ['x'] });
      expect(project.read('main.txt')).toBe('meanwhile\n');
      expect(project.git('log', '--no-merges', '--format=%s').split('\n').sort()).toEqual([
        'Meanwhile',
        'Phase 4: Work',
        'Start',
      ]);
    },
  },
  'paused-at-limit': {
    status: [/0\/1 sprint/, /usage limit/],
    log: [/✓ Sprint 4\.1/, /usage limit/],
    report: [/implement +1 /, /usage limit/, /Jan 15 2024 11:00/],
    watch: [/Paused/, /usage limit/],
    implemented: '4.1',
    resume: `phase-run 4 --no-wait ${AGENT}`,
    calls: ['review 4.1'],
    after: /1\/1 sprint/,
    end(project) {
      expect(ticks(project)).toEqual({ 4.1: ['x'] });
      expect(project.read('src/4.1/work.txt')).toBe('work of 4.1\n');
    },
  },
  'steps-at-checkpoint': {
    status: [/1\/2 steps/],
    log: [/✓ Verify — Index/, /Checkpoint.*Index.*Query/],
    report: [/1 of 2 steps done/, /Checkpoint.*Index.*Query/],
    watch: [/Phase Index Done/, /Phase Query To do/],
    implemented: 'Index',
    resume: `phase-run steps ${STEP_PLAN} ${AGENT}`,
    calls: ['implement Query', 'review Query', 'review acceptance'],
    after: /2\/2 steps/,
    end(project) {
      const plan = project.read(STEP_PLAN);
      expect(plan.match(/(?<=\[x\] )[^.]*/g)).toEqual(['Add the table', 'Add the route', 'A note is found']);
      expect(plan).toMatch(/^status: completed$[\s\S]*^## Completion Report$/m);
      expect(project.read('src/Index/work.txt')).toBe('work of Index\n');
    },
  },
  finished: {
    status: [/2\/2 sprints/],
    log: [/✓ Verify — 4\.1/, /✓ Verify — 4\.2/, /✓ Done/],
    report: [/2\/2 sprints built/, /implement +2 /, /review +2 /],
    watch: [/2 of 2/, /Part 4\.1 Done/, /Part 4\.2 Done/],
    implemented: '4.2',
    resume: `phase-run 4 ${AGENT}`,
    calls: [],
    after: /2\/2 sprints/,
    end: expectBothBuilt,
  },
};

function open(release: string, name: string) {
  const project = new Project(process.env.TEST_PRECOMPILED as string);
  onTestFinished(() => project.close());
  restore(project, readFrozen(release, name));
  return project;
}

async function printed(project: Project, line: string, exitCode = 0) {
  const { code, stdout, output } = await project.sh(line);
  expect(code, `${line}\n${output}`).toBe(exitCode);
  return stdout;
}

/** The words of the viewer's page. */
async function watched(project: Project, log = '') {
  const viewer = project.start(`exec phase-run watch ${log}`);
  const [url] = await viewer.waitFor(/http:\S+(?=\n)/);
  const html = await (await fetch(url)).text();
  await viewer.kill('SIGINT');
  return html.replace(/<(style|script)\b[\s\S]*?<\/\1>|<[^>]*>/g, ' ').replace(/\s+/g, ' ');
}

describe.each(RELEASES)('what %s stored', (release) => {
  test.each(Object.keys(STATES))('%s opens in every view, and resumes with no recorded call repeated', async (name) => {
    const expected = STATES[name];
    const project = open(release, name);

    const views = {
      status: await printed(project, 'phase-run status'),
      log: await printed(project, 'phase-run log'),
      report: await printed(project, 'phase-run report'),
      watch: await watched(project),
    };
    for (const [view, text] of Object.entries(views)) {
      for (const pattern of expected[view]) expect.soft(text, view).toMatch(pattern);
    }
    const { implemented, resume } = expected;
    expect.soft(await printed(project, `phase-run log ${implemented}`)).toContain(`notes on ${implemented}`);
    if (expected.calls.length > 0) expect.soft(printedCommands(views.status)).toContain(resume);

    await printed(project, resume, expected.exitCode);

    expect(project.calls()).toEqual(expected.calls);
    expected.end(project);
    const status = await printed(project, 'phase-run status');
    expect(status).toMatch(expected.after);
    expect(status).not.toMatch(INTERRUPTED);
  });

  test("a finished run's run log opens alone, and its last wave can be shown and undone", async () => {
    const project = open(release, 'finished');

    expect(await watched(project, 'docs/phases/.runs/phase-4.jsonl')).toMatch(/4\.1.* Done.*4\.2.* Done/);
    expect(await printed(project, 'phase-run diff 4.2')).toContain('+work of 4.2');
    await printed(project, 'phase-run undo');

    expect(ticks(project)).toEqual({ 4.1: ['x'], 4.2: ['—'] });
    expect(['4.1', '4.2'].map((id) => project.exists(`src/${id}/work.txt`))).toEqual([true, false]);
  });

  test('a rendered page gives its markdown back, and can be drawn again', async () => {
    const project = open(release, 'rendered-page');
    const extract = 'phase-run render --extract docs/plans/search.html';

    expect(await printed(project, extract)).toBe(project.read(STEP_PLAN));
    expect(await printed(project, 'phase-run status')).toMatch(/0\/2 steps/);

    await project.prepare(`echo '- [ ] It is quick.' >> ${STEP_PLAN}`);
    await printed(project, `phase-run render ${STEP_PLAN}`);
    expect(await printed(project, extract)).toBe(project.read(STEP_PLAN));
  });
});
