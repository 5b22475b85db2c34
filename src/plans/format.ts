import type { WorkflowName } from '../model/events.ts';
import type { SourceOptions } from '../model/job.ts';
import type { Problem } from '../model/problem.ts';
import type { Plan } from '../model/unit.ts';
import type { Roots } from '../project/project.ts';
import type { PlanSource } from './source.ts';

export type PlanRoots = Roots;

/** How strongly a format claims a path, strongest first. The order in formats.ts breaks ties. */
export const CLAIMS = ['certain', 'likely', 'fallback'] as const;

/** How far a plan has come, where that is not a count of its units. */
export interface Progress {
  done?: number;
  total?: number;
  state?: 'open' | 'done';
  phase?: number;
}

/** What commands need to know about one plan format. formats.ts lists the formats. */
export interface PlanFormat<Name extends string = string> {
  /** What its plans give as their `format`. The journal stores it. */
  names: Name[];
  /** The absolute paths of its plans in a project, whether or not they read. */
  find(roots: PlanRoots): string[];
  /** Throws a UserError if the plans that `find` returns conflict with each other. */
  checkFound?(roots: PlanRoots): void;
  /** A file of this name is often prose, so beside plans of other formats it counts only if it reads. */
  isDoubtful?(path: string): boolean;
  /** `find` may return other tools' documents, so a plan that the user did not name is allowed to be unreadable. */
  findsLookalikes?: boolean;
  claim(path: string): (typeof CLAIMS)[number] | null;
  /** The path is part of one of its plans, unless the format that claims it finds units in it. */
  adopts?(path: string): boolean;
  /** `root` is the repository's. */
  open(path: string, root: string, options?: SourceOptions): PlanSource;
  /** Warnings beyond those of its reader. */
  lint?(plan: Plan, roots: PlanRoots): Problem[];
  /** What `doctor` checks for: whether a run always commits, needs a browser, or opens a pull request. */
  needs: ('commits' | 'browser' | 'gh')[];
  workflow: WorkflowName;
  /** The command that runs a plan, as typed in the current folder. */
  command(plan: Plan, roots: PlanRoots): string | null;
  /** `passed` holds the ids of the units that runs have passed. */
  progress?(plan: Plan, units: { done: number; total: number }, passed: string[]): Progress;
}

/** Where the plans are that belong to a repository as a whole. */
export function topRoot({ repoRoot, workspaceRoot }: PlanRoots): string {
  return repoRoot ?? workspaceRoot;
}
