import { join, resolve } from 'node:path';
import { namesIn } from '../../project/folders.ts';
import { UserError } from '../../system/errors.ts';
import { decode, readPlanBytes } from '../document.ts';
import { isStepPlan } from './read.ts';

const HOMES = ['docs/plans', 'doc/plans', 'plans', '.claude/plans'];

/** The step plans in the usual folders, and a plan.md at the root. Other documents there are left out. */
export function findStepPlans(root: string): string[] {
  const named = (folder: string, pattern: RegExp): string[] =>
    namesIn(folder)
      .filter((name) => pattern.test(name))
      .map((name) => join(folder, name));
  const files = HOMES.flatMap((home) => named(resolve(root, home), /\.(?:md|markdown)$/i));
  return [...files, ...named(resolve(root), /^plan\.md$/i)].filter(isStepFile);
}

export function isStepFile(path: string): boolean {
  try {
    return isStepPlan(decode(readPlanBytes(path), path).text);
  } catch (error) {
    if (error instanceof UserError) return false;
    throw error;
  }
}
