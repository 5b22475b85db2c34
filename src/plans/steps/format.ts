import { isToDo } from '../../model/unit.ts';
import { typedPath } from '../../system/files.ts';
import { unique } from '../../system/text.ts';
import { type PlanFormat, topRoot } from '../format.ts';
import { hasSprints } from '../phase/sniff.ts';
import { isTaskListName } from '../tasks/find.ts';
import { findStepPlans, isStepFile } from './find.ts';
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
