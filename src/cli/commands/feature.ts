import { resolve } from 'node:path';
import { checkFolderLock } from '../../journal/locks/folder-lock.ts';
import type { FeatureOptions } from '../../model/feature.ts';
import type { Schedule } from '../../model/plan-reports.ts';
import type { Role } from '../../model/records.ts';
import { findFeature } from '../../plans/feature/find.ts';
import { readFeature } from '../../plans/feature/read.ts';
import type { Project } from '../../project/project.ts';
import { committedGroups } from '../../state/feature-history.ts';
import { relativePath } from '../../system/files.ts';
import { failureReason } from '../../views/feature/ending.ts';
import { featureRecords } from '../../views/feature/orchestration.ts';
import { pullRequestBody } from '../../views/feature/pull-request.ts';
import type { FeatureOrder } from '../../workflows/feature/context.ts';
import { isRecord } from '../../workflows/feature/records.ts';
import { runFeature } from '../../workflows/feature/run.ts';
import { featurePlan } from '../../workflows/feature/schedule.ts';
import { stepsOf } from '../dry-run.ts';
import { type SharedFlags, switches } from '../flags.ts';
import { type Location, storedState } from '../location.ts';
import { requireAgents } from '../role-agents.ts';
import { requireCleanTree, session } from '../session.ts';

export interface FeatureFlags extends SharedFlags, Partial<Omit<FeatureOptions, 'maxRetries'>> {
  maxRetries?: number | 'unlimited';
  progressPath?: string;
}

export async function feature(words: string[], flags: FeatureFlags): Promise<number> {
  const name = words.join(' ');
  return session(flags, {
    workflow: 'feature',
    async preflight(project, repo) {
      const order = orderFrom(name, flags, project);
      const { progress } = featurePlan(project, readFeature(order.folder), order, new Set());
      checkFolderLock(order.folder);
      const isProgress = (path: string, root: string): boolean => !!progress && path === relativePath(root, progress);
      await requireCleanTree(repo, (path, root) => isRecord(path) || isProgress(path, root));
      await requireAgents(flags, project, order.steps);
    },
    schedules: (location) => dryRun(orderFrom(name, flags, location.project), location),
    view: (run, warn) => featureRecords(run.state.summary, run.tree.root, warn),
    work: (run) => runFeature(run, orderFrom(name, flags, run.project), { pullRequestBody, failureReason }),
  });
}

async function dryRun(order: FeatureOrder, location: Location): Promise<Schedule[]> {
  const { project, repo } = location;
  const read = readFeature(order.folder);
  const committed = await committedGroups(project, repo, storedState(location), read);
  const { schedule, warnings } = featurePlan(project, read, order, committed);
  return [{ ...schedule, warnings: [...schedule.warnings, ...warnings] }];
}

function orderFrom(name: string, flags: FeatureFlags, project: Project): FeatureOrder {
  const { maxRetries = 3, onlyPhases = null } = flags;
  const pr = flags.pr !== false;
  const laterRoles: Role[] = pr ? ['evaluate', 'fix', 'resolve-conflict'] : ['evaluate', 'fix'];
  return {
    folder: findFeature(project.repoRoot ?? project.workspaceRoot, name, process.cwd()),
    options: {
      maxRetries: maxRetries === 'unlimited' ? null : maxRetries,
      ...switches(flags, 'pause', 'keepEnv', 'ignoreDeps'),
      onlyPhases,
      pr,
    },
    progressPath: flags.progressPath && resolve(flags.progressPath),
    check: flags.check,
    steps: stepsOf(flags, project, onlyPhases ? [] : laterRoles),
  };
}
