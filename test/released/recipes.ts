// How each stored state is made with a release.
import type { Files } from '../support/scratch.ts';
import {
  AGENT,
  DIVERGE,
  FAILING,
  featureProject,
  phaseProject,
  queueProject,
  STEP_PLAN,
  stepsProject,
} from './plans.ts';

export interface Recipe {
  files: Files;
  /** A shell line that must succeed first. */
  setup?: string;
  command: string;
  /** For agent.mjs and freeze-preload.cjs. */
  env?: Record<string, string>;
  exitCode: number;
}

const KILLED = 137;
const run = (flags = '') => `phase-run 4 ${flags} ${AGENT}`;
const twoWaves = phaseProject('4.1', { id: '4.2', depends: 'Sprint 4.1' });

/** Git runs this hook while its merge is open. It kills git and phase-run, and only once. */
const KILL_IN_MERGE = `#!/bin/sh
test -e "$(git rev-parse --git-path MERGE_HEAD)" || exit 0
rm "$0"
kill -9 $(cat "$HOME/pid") $PPID
`;

export const RECIPES: Record<string, Recipe> = {
  'killed-in-wave': {
    files: phaseProject('4.1', '4.2'),
    command: run(),
    env: { AGENT_HANGS: '4.2', KILL_AFTER: '"unit.implemented"' },
    exitCode: KILLED,
  },
  'killed-in-worktree': {
    files: phaseProject('4.1', '4.2'),
    command: run('--worktree --merge --cleanup'),
    env: { AGENT_HANGS: '4.2', KILL_AFTER: '"unit.implemented"' },
    exitCode: KILLED,
  },
  'killed-in-park': {
    files: phaseProject('4.1', FAILING),
    command: run('--keep-going --max-attempts 1'),
    env: { KILL_AFTER: '"park.started"' },
    exitCode: KILLED,
  },
  'killed-before-tick': {
    files: twoWaves,
    command: run(),
    env: { KILL_AFTER: '"sync.started"' },
    exitCode: KILLED,
  },
  'killed-after-tick': {
    files: twoWaves,
    command: run('--commit'),
    env: { KILL_BEFORE: '"sync.finished"' },
    exitCode: KILLED,
  },
  'killed-in-task': {
    files: queueProject('The first part exists', 'The second part exists', 'The third part exists'),
    command: `phase-run work ${AGENT}`,
    env: { KILL_AFTER: '"unit.implemented".*"T-2"' },
    exitCode: KILLED,
  },
  'killed-in-feature-merge': {
    files: featureProject(),
    setup: DIVERGE,
    command: `phase-run feature F03 ${AGENT}`,
    env: { KILL_AFTER: '"unit.implemented".*"F03.merge"' },
    exitCode: KILLED,
  },
  'killed-in-finish': {
    files: { ...phaseProject('4.1'), '../kill-in-merge': KILL_IN_MERGE },
    setup: `${run('--worktree')} && echo meanwhile > main.txt && git add main.txt && git commit -qm Meanwhile &&
      mkdir -p .git/hooks && cp ../kill-in-merge .git/hooks/commit-msg`,
    command: 'echo $$ > "$HOME/pid"; exec phase-run finish 4 --cleanup',
    exitCode: KILLED,
  },
  'paused-at-limit': {
    files: phaseProject('4.1'),
    command: run('--no-wait'),
    env: { AGENT_LIMITED: 'review' },
    exitCode: 3,
  },
  'steps-at-checkpoint': { files: stepsProject(), command: `phase-run steps ${STEP_PLAN} ${AGENT}`, exitCode: 0 },
  finished: { files: twoWaves, command: run(), exitCode: 0 },
  'rendered-page': { files: stepsProject(), command: `phase-run render ${STEP_PLAN}`, exitCode: 0 },
};
