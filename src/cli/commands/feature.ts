import { resolve } from 'node:path';
import { refuseDirty, requireCommittable } from '../../engine/index.ts';
import { dirtyPaths } from '../../git/files/status.ts';
import { checkFolderLock } from '../../journal/locks/folder-lock.ts';
import { findFeature } from '../../plans/feature/find.ts';
import { readFeature } from '../../plans/feature/read.ts';
import type { Project } from '../../project/project.ts';
import { committedGroups } from '../../state/feature-history.ts';
import { relativePath } from '../../system/files.ts';
import { pullRequestBody } from '../../views/feature/pull-request.ts';
import { failureReason } from '../../views/feature/reason.ts';
import { featureRecords } from '../../views/feature/records.ts';
import type { FeatureOrder } from '../../workflows/feature/context.ts';
import { isRecord } from '../../workflows/feature/records.ts';
import { runFeature } from '../../workflows/feature/run.ts';
import { featurePlan } from '../../workflows/feature/schedule.ts';
import { requireAgents } from '../casting.ts';
import { printSchedules, stepsOf } from '../dry-run.ts';
import type { SharedFlags } from '../flags.ts';
import { findPlace, projectOptions, storedState } from '../place.ts';
import { session } from '../session.ts';

export interface FeatureFlags extends SharedFlags {
  maxRetries?: number | 'unlimited';
  pause?: boolean;
  keepEnv?: boolean;
  progressPath?: string;
  onlyPhases?: number[];
  pr?: boolean;
  ignoreDeps?: boolean;
}

export async function feature(name: string, flags: FeatureFlags): Promise<number> {
  if (flags.dryRun) return dryRun(name, flags);
  return session(flags, {
    workflow: 'feature',
    async preflight(project, repo) {
      const order = orderFrom(name, flags, project);
      const { progress } = featurePlan(project, readFeature(order.folder), order, new Set());
      checkFolderLock(order.folder);
      await requireCommittable(repo);
      const own = repo && progress && relativePath(repo.root, progress);
      refuseDirty(repo ? (await dirtyPaths(repo)).filter((path) => !isRecord(path) && path !== own) : []);
      requireAgents(flags, project.config, order.steps);
    },
    view: (run, warn) => featureRecords(run.tree.root, warn),
    work: (run) => runFeature(run, orderFrom(name, flags, run.project), { pullRequestBody, failureReason }),
  });
}

async function dryRun(name: string, flags: FeatureFlags): Promise<number> {
  const place = await findPlace(projectOptions(flags, false));
  if (place.configError) throw place.configError;
  const { project, repo } = place;
  const order = orderFrom(name, flags, project);
  const read = readFeature(order.folder);
  const committed = await committedGroups(project, repo, storedState(place), read);
  const { schedule, warnings } = featurePlan(project, read, order, committed);
  return printSchedules([{ ...schedule, warnings: [...schedule.warnings, ...warnings] }], project, flags, 'feature');
}

function orderFrom(name: string, flags: FeatureFlags, project: Project): FeatureOrder {
  const { maxRetries = 3, onlyPhases = null } = flags;
  const pr = flags.pr !== false;
  return {
    folder: findFeature(project.repoRoot ?? project.workspaceRoot, name, process.cwd()),
    options: {
      maxRetries: maxRetries === 'unlimited' ? null : maxRetries,
      pause: flags.pause === true,
      keepEnv: flags.keepEnv === true,
      onlyPhases,
      pr,
      ignoreDeps: flags.ignoreDeps === true,
    },
    progressPath: flags.progressPath && resolve(flags.progressPath),
    check: flags.check,
    steps: stepsOf(
      flags,
      project,
      onlyPhases ? [] : ['evaluate', 'fix', ...(pr ? (['resolve-conflict'] as const) : [])],
    ),
  };
}
