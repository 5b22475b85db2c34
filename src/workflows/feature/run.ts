import { join } from 'node:path';
import {
  abandonKeeping,
  coordinate,
  currentBranch,
  Halt,
  type Job,
  type JobFailure,
  keepOutOfGit,
  oneAtATime,
  prepareAgents,
  type Run,
  recoverPlan,
  refuseDirty,
  refuseIfOpen,
  requireCommittable,
  type Settlement,
} from '../../engine/index.ts';
import { FOLDER_LOCK, lockFolder } from '../../journal/locks/folder-lock.ts';
import type { Ending } from '../../model/endings.ts';
import type { Feature } from '../../plans/feature/feature.ts';
import { featureSource } from '../../plans/feature/format.ts';
import { findProgress } from '../../plans/feature/progress.ts';
import { readFeature } from '../../plans/feature/read.ts';
import { isMergeOpen, settleBegunMerge } from '../../publish/merge.ts';
import { committedGroups, groupTitles } from '../../state/feature-history.ts';
import { mergeUnitId } from '../../state/feature-state.ts';
import { checkoutJob, planStateOf } from '../../state/state.ts';
import { relativePath } from '../../system/files.ts';
import { documentsOf, type FeatureContext, type FeatureOrder, type Wording } from './context.ts';
import { runCycle } from './cycle-gate.ts';
import { assignFix, decide, noteCycles } from './loop.ts';
import { assignResolver } from './merge.ts';
import { newRecord, noteRecords, progressWriter, settledRecords } from './records.ts';
import { type FeaturePlan, featurePlan } from './schedule.ts';
import { stages, whyBlocked } from './stages.ts';

/** Endings after which the same command is not simply waiting to go on. */
const FAILURES: Ending['kind'][] = ['agent-failed', 'attempts-used', 'git-moved'];

/** Takes a feature from its documents to a verdict and a pull request. */
export async function runFeature(run: Run, order: FeatureOrder, wording: Wording): Promise<Ending> {
  const source = featureSource(order.folder);
  refuseIfOpen(run, source.path);
  recoverPlan(run, source);
  const memory = planStateOf(run.state, source.path).feature;
  const conflict = await settleBegunMerge(run, memory);
  const feature = readFeature(order.folder);
  await settleOpenJob(run, feature, order.options.onlyPhases);
  const { repo, root } = run.tree;
  const isOpen = run.state.jobs.size > 0;
  const isMerging = (memory.merging || conflict !== null) && isMergeOpen(run);
  if (!isOpen && !isMerging) await requireCommittable(repo);
  const planned = featurePlan(
    run.project,
    feature,
    order,
    await committedGroups(run.project, repo, run.state, feature),
  );
  // In the middle of a merge the progress file may hold conflict markers for now.
  if (isMerging) planned.progress = findProgress(feature.folder, order.progressPath);
  const dirty = await noteRecords(run, feature.folder, planned.progress);
  if (!isOpen && !isMerging) refuseDirty(dirty.filter((path) => !memory.failedFix.includes(path)));
  // A verdict is on the documents that the pull request will carry.
  if (!isMerging)
    refuseDirty(
      documentsOf(root, feature).filter((path) => dirty.includes(path)),
      isOpen,
    );
  await prepareAgents(
    run,
    order.steps.map(({ role }) => role),
  );

  const branch = await currentBranch(run);
  const { setting, schedule, warnings } = planned;
  const { id, path: journal } = newRecord({ run, setting }, 'orchestration');
  const lockFile = join(feature.folder, FOLDER_LOCK);
  const lock = lockFolder(feature.folder, id);
  try {
    // An agent's `git add -A` must not pick it up.
    keepOutOfGit(run, relativePath(root, lockFile));
    run.emit({ type: 'plan.scheduled', schedule });
    run.emit({ type: 'feature.started', id, journal, branch, notes: run.settings.notes });
    if (conflict) run.emit({ type: 'feature.merged', merge: conflict });
    if (lock.tookOverFrom)
      run.emit({ type: 'notice', notice: { kind: 'folder-lock-taken-over', file: lockFile, pid: lock.tookOverFrom } });
    for (const problem of warnings) run.emit({ type: 'notice', notice: { kind: 'warning', problem } });
    const records = (): string[] => settledRecords(run, journal);
    return await work(
      { run, branch, setting, options: order.options, wording, memory, records, cycles: memory.cycles },
      planned,
      isMerging,
    );
  } finally {
    lock.release();
  }
}

async function work(
  context: FeatureContext,
  { schedule, progress: file }: FeaturePlan,
  isMerging: boolean,
): Promise<Ending> {
  const { run, options, wording } = context;
  const progress = progressWriter(context, file);
  try {
    return await coordinate(run, {
      ...oneAtATime(stages(context, schedule, isMerging, progress)),
      settle,
      extensions: {
        gate:
          (job, { afterMerge }) =>
          (input) =>
            runCycle(context, job, input, afterMerge === true),
        assign: async (job, failures) =>
          job.spec.role === 'fix' ? assignFix(context, job, failures) : assignResolver(context),
        retries: ({ cycles }) => decide(cycles, options.maxRetries) === 'fix',
      },
    });
  } catch (error) {
    if (error instanceof Halt && FAILURES.includes(error.ending.kind)) {
      const open = checkoutJob(run.state);
      if (open?.cycles.length) noteCycles(context, open);
      progress({ status: 'fail', failureReason: wording.failureReason(error.ending) });
    }
    throw error;
  }
}

/** A failed group, and a fixer or evaluator that gave no answer, stay open for the next run. Any other failure is final. */
function settle(job: Job, failure?: JobFailure): Settlement {
  const { role } = job.spec;
  if (!failure) return !role && whyBlocked(job) !== null ? 'abandon' : 'record';
  return !role || (role === 'fix' && failure.kind === 'agent-failed') ? 'keep-open' : 'abandon';
}

/** Closes an open job that cannot go on: its merge was ended by hand, its group has left the plan, or a group must be built first. */
async function settleOpenJob(run: Run, feature: Feature, chosen: number[] | null): Promise<void> {
  const wave = checkoutJob(run.state);
  if (!wave) return;
  let goesOn = feature.plan.units.some(({ id }) => wave.units.has(id));
  if (wave.units.has(mergeUnitId(feature))) goesOn = isMergeOpen(run);
  else if (wave.units.has(feature.id)) {
    const [committed, tried] = [
      await committedGroups(run.project, run.tree.repo, run.state, feature),
      groupTitles(run.state.past, feature),
    ];
    goesOn = !feature.groups.some(
      ({ number, unit }) => !committed.has(unit.id) && (chosen?.includes(number) ?? !tried.includes(unit.title)),
    );
  }
  if (!goesOn) await abandonKeeping(run, wave, featureSource(feature.folder));
}
