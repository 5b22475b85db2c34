import { runChecks } from '../../gates/checks/run.ts';
import { rewriteWatch } from '../../gates/work.ts';
import type { Base, CheckResult } from '../../model/records.ts';
import type { Run } from '../run.ts';
import { checkContext } from './project-checks.ts';

/** Checks to run on a tree that is no job's work: the checkout, or work that is merged with it. */
export interface TreeCheck {
  commands: string[];
  /** The folder of the run that takes their logs. */
  folder: string;
  isBaseline?: boolean;
}

export interface CheckedTree {
  checks: CheckResult[];
  /** The snapshots before and after the checks. */
  before: string;
  after: string;
  /** The workspace that they ran in, and the worker that has it. */
  root: string;
  worker?: string;
}

/** Runs the checks on what this workspace holds. */
export async function runTreeCheck(there: Run, check: TreeCheck): Promise<CheckedTree> {
  const { base } = await there.tree.openBase();
  const checks = await runRequired(there, base, check);
  return { checks, before: base.start, after: (await there.tree.snapshot(base)).tree, root: there.tree.root };
}

export function runRequired(run: Run, base: Base, { commands, folder, isBaseline }: TreeCheck): Promise<CheckResult[]> {
  const required = commands.map((command) => ({ command, optional: false }));
  const context = checkContext(run, folder);
  if (!isBaseline) return runChecks(required, context);
  run.emit({ type: 'baseline.started', commands });
  const isRewrittenSince = rewriteWatch(run.tree, base, base.start, run.state.leftovers);
  return runChecks(required, { ...context, baseTests: undefined, isRewrittenSince });
}
