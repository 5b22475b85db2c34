import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { changedSinceFork, dirtyPaths } from '../../git/files/queries.ts';
import { openRepo } from '../../git/repo.ts';
import { listWorktrees, type Worktree } from '../../git/worktrees/worktrees.ts';
import { readJournal } from '../../journal/journal.ts';
import { storeFor } from '../../journal/store/store.ts';
import { type Plan, unitModules } from '../../model/unit.ts';
import { isSchema } from '../../plans/modules.ts';
import { phaseSource } from '../../plans/phase/source.ts';
import { readablePlan } from '../../plans/source.ts';
import type { Project } from '../../project/project.ts';
import { checkoutJob, foldState } from '../../state/state.ts';
import { UserError } from '../../system/errors.ts';
import { unique } from '../../system/text.ts';
import { readWorktreeRecord } from '../../workspace/worktree-record.ts';
import { type ToolConflict, toolConflicts } from './findings-configs.ts';
import type { WorktreeLocation } from './location.ts';

/** What a person should know before a worktree is made. */
export interface Findings {
  dirty: string[];
  toolConflicts: ToolConflict[];
  /** Other worktrees that involve a schema, if this phase does too. */
  sharedDatabase: string[];
}

/** Throws if the phase is under way elsewhere. A resumed set-up has no findings. */
export async function inspect(location: WorktreeLocation, project: Project, plan: Plan): Promise<Findings> {
  const { repo, record } = location;
  const others = (await listWorktrees(repo)).filter((tree) => tree.path !== record.path);
  for (const tree of others) await refuseIfUnderWay(location, tree, plan);
  if (location.resumed) return { dirty: [], toolConflicts: [], sharedDatabase: [] };

  const sharedDatabase: string[] = [];
  for (const tree of involvesSchema(plan) ? others : []) {
    if (tree.path !== repo.root && (await worksOnSchema(location, tree))) sharedDatabase.push(tree.path);
  }
  return {
    dirty: await dirtyPaths(repo),
    toolConflicts: toolConflicts(unique([repo.root, project.workspaceRoot, project.appRoot]), dirname(record.path)),
    sharedDatabase,
  };
}

/** A shared database is only a warning. */
export function needsConsent({ dirty, toolConflicts }: Findings): boolean {
  return dirty.length + toolConflicts.length > 0;
}

async function refuseIfUnderWay({ record, resumed }: WorktreeLocation, tree: Worktree, plan: Plan): Promise<void> {
  const refusal = (why: string, hint: string): UserError =>
    new UserError('tree', { message: `Phase ${record.phase} is under way in ${tree.path}: ${why}.`, hint });
  if (tree.branch === record.branch) {
    const hint = tree.prunable ? 'Its folder is gone; run `git worktree prune`.' : 'Go on there, without --worktree.';
    throw refusal(`it has the branch ${record.branch}`, hint);
  }
  if (resumed || !existsSync(join(tree.path, '.git'))) return;
  const wave = checkoutJob(foldState(readJournal(storeFor((await openRepo(tree.path)).gitDir, tree.path).journal)));
  if (wave?.plan.phase === record.phase)
    throw refusal('it has an open wave', 'Go on there without --worktree, or abandon that wave.');
  const ours = begun(plan);
  if (begun(readablePlan(phaseSource(join(tree.path, record.plan)))).some((task) => !ours.includes(task)))
    throw refusal('its copy of the plan is further on', `Go on there, or merge ${tree.branch ?? 'its work'} first.`);
}

function begun(plan: Plan | null): string[] {
  return (plan?.units ?? []).flatMap(({ id, tasks }) =>
    tasks.filter(({ status }) => status === 'done' || status === 'active').map(({ n }) => `${id} ${n}`),
  );
}

async function worksOnSchema({ repo }: WorktreeLocation, tree: Worktree): Promise<boolean> {
  const phase = /^phase\/(\d+)$/.exec(tree.branch ?? '')?.[1];
  const record = phase ? readWorktreeRecord(repo.commonDir, Number(phase)) : null;
  if (record && involvesSchema(readablePlan(phaseSource(join(tree.path, record.plan))))) return true;
  return (await changedSinceFork(repo.root, tree.head)).some(isSchema);
}

function involvesSchema(plan: Plan | null): boolean {
  return (plan?.units ?? []).some(
    (unit) => unitModules(unit).some(isSchema) || unit.tasks.some(({ text }) => /\bmigrations?\b/i.test(text)),
  );
}
