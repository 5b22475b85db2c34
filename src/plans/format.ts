import type { WorkflowName } from '../model/events.ts';
import type { SourceOptions } from '../model/job.ts';
import type { Problem } from '../model/problem.ts';
import type { Plan } from '../model/unit.ts';
import type { PlanSource } from './source.ts';

export interface PlanRoots {
  workspaceRoot: string;
  appRoot: string;
  repoRoot: string | null;
}

/** How firmly a format takes a path for its own, strongest first. Between equals, the order in formats.ts decides. */
export const CLAIMS = ['certain', 'likely', 'fallback'] as const;

/** How far a plan has come, where that is not a count of its units. */
export interface Progress {
  done?: number;
  total?: number;
  state?: 'open' | 'done';
  phase?: number;
}

/** All that the commands which take any plan know of one format. formats.ts lists them. */
export interface PlanFormat<Name extends string = string> {
  /** What its plans give as their `format`. The journal stores it. */
  names: Name[];
  /** The absolute paths of its plans in a project, whether or not they read. */
  find(roots: PlanRoots): string[];
  /** Throws a UserError where what `find` gives does not go together. */
  checkFound?(roots: PlanRoots): void;
  /** A file of this name is often prose, so beside plans of other formats it counts only if it reads. */
  isDoubtful?(path: string): boolean;
  /** Other tools keep documents that `find` takes for its plans, so one that nobody named may fail to read. */
  findsLookalikes?: boolean;
  claim(path: string): (typeof CLAIMS)[number] | null;
  /** The path is part of one of its plans, unless the format that claims it finds units in it. */
  adopts?(path: string): boolean;
  /** `root` is the repository's. */
  open(path: string, root: string, options?: SourceOptions): PlanSource;
  /** Warnings beyond those of its reader. */
  lint?(plan: Plan, roots: PlanRoots): Problem[];
  /** What `doctor` insists on: a run always commits, needs a browser for UI work, or opens a pull request. */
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
