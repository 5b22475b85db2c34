import { join, resolve } from 'node:path';
import { isToDo } from '../../model/unit.ts';
import { namesIn } from '../../project/folders.ts';
import { collecting } from '../../system/errors.ts';
import { typedPath } from '../../system/files.ts';
import { unique } from '../../system/text.ts';
import { decode, readPlanBytes } from '../document.ts';
import { type PlanFormat, topRoot } from '../format.ts';
import { hasSprints } from '../phase/find.ts';
import { hasTaskSections, isTaskListName } from '../tasks/find.ts';
import { isStepPlan } from './read.ts';
import { stepSource } from './source.ts';
import { ACCEPTANCE } from './step-plan.ts';

export const stepFormat: PlanFormat<'steps'> = {
  names: ['steps'],
  find: (roots) => unique([topRoot(roots), roots.workspaceRoot].flatMap(findStepPlans)),
  findsLookalikes: true,
  // A list of tasks, one task's own file or a phase file may have a Steps section too.
  claim: (path) => (!isTaskListName(path) && isStepFile(path) && !hasSprints(path) ? 'certain' : null),
  open: (path, _root, options) => stepSource(path, options),
  needs: [],
  workflow: 'steps',
  command: ({ path }) => `phase-run steps ${typedPath(path)}`,
  progress({ path, units }) {
    const steps = units.filter(({ id }) => id !== ACCEPTANCE).flatMap(({ tasks }) => tasks);
    const done = steps.filter(({ status }) => status === 'done').length;
    return {
      state: stepSource(path).model().status === 'completed' ? 'done' : 'open',
      done,
      total: done + steps.filter(isToDo).length,
    };
  },
};

const HOMES = ['docs/plans', 'doc/plans', 'plans', '.claude/plans'];

/** The step plans in the usual folders, and a plan.md at the root. Other documents there are left out. */
function findStepPlans(root: string): string[] {
  const named = (folder: string, pattern: RegExp): string[] =>
    namesIn(folder)
      .filter((name) => pattern.test(name))
      .map((name) => join(folder, name));
  const files = HOMES.flatMap((home) => named(resolve(root, home), /\.(?:md|markdown)$/i));
  return [...files, ...named(resolve(root), /^plan\.md$/i)].filter(isStepFile);
}

function isStepFile(path: string): boolean {
  const hasSteps = collecting([], () => isStepPlan(decode(readPlanBytes(path), path).text)) ?? false;
  return hasSteps && !hasTaskSections(path);
}
