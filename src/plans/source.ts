import type { SourceOptions } from '../model/job.ts';
import type { Problem } from '../model/problem.ts';
import type { Mark, Plan } from '../model/unit.ts';
import { collecting, UserError } from '../system/errors.ts';
import { typedPath } from '../system/files.ts';

/** What was done to a plan file during an agent's call, and the file with the forbidden part undone. */
export interface Reconciled {
  bytes: Buffer;
  /** Marks that were changed and are put back. */
  marks: { unit: string; n: number }[];
  /** The wave's own units whose text was edited and is put back. */
  restored: string[];
  /** Other units whose text was edited or added. These edits stay. */
  edited: string[];
}

/** How the engine reaches a plan, whatever its format. */
export interface PlanSource {
  path: string;
  /** What `openSource` needs, beside the path, to read the plan in the same way. */
  options?: SourceOptions;
  /**
   * The plan as it now stands on disk. Readings may share their unchanged parts, so the caller must not modify one.
   * Throws a UserError with every problem in it.
   */
  read(): Plan;
  /** Writes the marks, and the decisions if the plan has a ledger, all or none. Returns how many changed; throws a UserError. */
  mark(marks: Mark[], decisions?: string[]): number;
  /** For a plan with its own status: clears "completed" after its marks were reverted. */
  reopen?(): void;
  /** The implementer is asked to mark its own unit done. */
  closedByAgent?: boolean;
  /** Runs never mark this plan, so any change to its files during a call is reverted. */
  sealed?: boolean;
  /** For a plan in several files: the absolute paths of all that reading it or marking it touches, existing or not. */
  files?(): string[];
  /** Pure. `current` is null when the file is gone. Without it, a plan is put back whole or not at all. */
  reconcile?(recorded: Buffer, current: Buffer | null, ownUnits: string[]): Reconciled;
}

export function readablePlan(source: PlanSource): Plan | null {
  return collecting([], () => source.read()) ?? null;
}

const REDRAFT = '\nOr have an agent write it as a phase file: phase-run new --from ';

/** The error for a plan whose text cannot be read as one. Its last hint says how to get a plan that can. */
export function unreadablePlan(path: string, found: Problem | Problem[]): UserError {
  const problems = [found].flat();
  const last = problems.at(-1) as Problem;
  const hint = `${last.hint ?? 'Correct it.'}${REDRAFT}${typedPath(path)}`;
  return new UserError('plan', [...problems.slice(0, -1), { ...last, hint }]);
}

/** For the agent that is already drafting the plan. */
export function withoutRedraftHint(problem: Problem): Problem {
  return { ...problem, hint: problem.hint?.split(REDRAFT)[0] };
}
