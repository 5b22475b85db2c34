// The small projects that the states and the JSON fields are made from.
import { FEATURE_FOLDER, featureFiles } from '../support/feature.ts';
import { phaseFile, type SprintSpec } from '../support/phase-file.ts';

export const PHASE = 'docs/phases/Phase-4-Work.md';
export const STEP_PLAN = 'docs/plans/search.md';
export const AGENT = '--agent-command agent';
/** The agent's review fails this sprint. */
export const FAILING: SprintSpec = { id: '4.2', criteria: ['Something impossible holds'] };

const CONFIG = { 'phase-run.yaml': 'check: test -e README.md\n' };

export const phaseProject = (...sprints: (string | SprintSpec)[]) => ({ ...CONFIG, [PHASE]: phaseFile(4, sprints) });

export function queueProject(...criteria: string[]) {
  const ids = criteria.map((_, at) => `T-${at + 1}`);
  const lines = ids.map((id) => `- [ ] ${id} Build a part — [details](tasks/${id}.md)\n`);
  const details = ids.map((id, at) => [
    `tasks/${id}.md`,
    `# ${id} Build a part\n\n## Done when\n\n- ${criteria[at]}\n`,
  ]);
  return { ...CONFIG, 'tasks.md': `# Backlog\n\n${lines.join('')}`, ...Object.fromEntries(details) };
}

export const stepsProject = () => ({
  ...CONFIG,
  [STEP_PLAN]: `---
status: todo
---
# Plan: Search

## Steps

### Phase: Index

1. Add the table. Verify: it exists.

### Phase: Query

2. Add the route. Verify: it answers <b>"naïve"</b> & more.

## Acceptance Criteria

- [ ] A note is found.
`,
});

/** A feature with one group. */
export function featureProject() {
  const files = featureFiles();
  const plan = `${FEATURE_FOLDER}/plan.md`;
  return { ...files, [plan]: files[plan].split('### Phase 2')[0], 'routes.txt': 'home\n' };
}

/** Puts a feature project on a branch that conflicts with its origin's main. */
export const DIVERGE = `git init -q --bare --template= ../origin.git && git remote add origin ../origin.git &&
  git switch -qc upload && echo upload > routes.txt && git commit -qam 'Add the upload route' &&
  git switch -q main && echo news > routes.txt && git commit -qam 'Add the news route' &&
  git push -q origin main && git remote set-head origin main && git switch -q upload`;
