import { basename } from 'node:path';
import { findFeatures } from '../plans/feature/find.ts';
import { findPhases } from '../plans/phase/find.ts';
import { findStepPlans } from '../plans/steps/find.ts';
import { findTaskLists } from '../plans/tasks/find.ts';
import { readablePlan } from '../plans/unit.ts';
import type { Project } from '../project/project.ts';
import { unique } from '../system/text.ts';
import { sourceFor } from './sources.ts';

/** The path of every plan of a project, whether or not it reads: phase files, task lists, features, step plans. */
export function findPlans({ repoRoot, workspaceRoot }: Project): string[] {
  const root = repoRoot ?? workspaceRoot;
  const phases = [...findPhases(workspaceRoot).values()].flat();
  const features = unique([root, workspaceRoot].flatMap(findFeatures));
  const stepPlans = unique([root, workspaceRoot].flatMap(findStepPlans));
  const others = phases.length + features.length + stepPlans.length;
  // Beside other plans, a PRD.md is more likely prose than a list, so only a list that reads is a plan.
  const lists = findTaskLists(root).filter(
    (path) => others === 0 || basename(path) !== 'PRD.md' || readablePlan(sourceFor(path, root)),
  );
  return [...phases, ...lists, ...features, ...stepPlans];
}
