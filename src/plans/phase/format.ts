import { basename } from 'node:path';
import type { Problem } from '../../model/problem.ts';
import { collecting, UserError } from '../../system/errors.ts';
import type { PlanFormat } from '../format.ts';
import { findPhaseFile, findPhases, hasSprints, phaseNumberOf } from './find.ts';
import { lintSprints } from './lint.ts';
import { phaseSource } from './source.ts';

export const phaseFormat: PlanFormat<'phase'> = {
  names: ['phase'],
  find: ({ workspaceRoot }) => [...findPhases(workspaceRoot).values()].flat(),
  checkFound({ workspaceRoot }) {
    const problems: Problem[] = [];
    for (const phase of findPhases(workspaceRoot).keys())
      collecting(problems, () => findPhaseFile(workspaceRoot, phase));
    if (problems.length > 0) throw new UserError('plan', problems);
  },
  claim: (path) => (/^phase[-_ ]?\d/i.test(basename(path)) || hasSprints(path) ? 'likely' : null),
  open: phaseSource,
  lint: lintSprints,
  needs: ['browser'],
  workflow: 'phase',
  command({ path }) {
    const phase = phaseNumberOf(path);
    return phase === null ? null : `phase-run ${phase}`;
  },
  progress: ({ path }) => ({ phase: phaseNumberOf(path) ?? undefined }),
};
