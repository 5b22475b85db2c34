import { join } from 'node:path';
import { abandonKeeping } from '../../engine/abandon.ts';
import { prepareAgents } from '../../engine/budget.ts';
import { recoverPlan } from '../../engine/guard-wave.ts';
import { refuseIfOpen } from '../../engine/open.ts';
import { Halt, type Run } from '../../engine/run.ts';
import { memoryOf } from '../../engine/state.ts';
import { refuseDirty, requireCommittable } from '../../engine/tidy.ts';
import { excludeLocally } from '../../git/exclude.ts';
import { readHead } from '../../git/head.ts';
import { mergeHead } from '../../git/merge.ts';
import type { Repo } from '../../git/repo.ts';
import type { Ending } from '../../journal/endings.ts';
import type { Conclusion } from '../../journal/feature.ts';
import { FOLDER_LOCK, lockFolder } from '../../journal/folder-lock.ts';
import type { Feature } from '../../plans/feature/feature.ts';
import { findProgress } from '../../plans/feature/progress.ts';
import { readFeature } from '../../plans/feature/read.ts';
import { featureSource } from '../../plans/feature/source.ts';
import { relativePath } from '../../system/files.ts';
import { buildGroups } from './groups.ts';
import { committedGroups, groupTitles } from './history.ts';
import { documentsOf, type FeatureJob, type FeatureOrder, type Wording } from './job.ts';
import { keepEnvironment } from './keep-env.ts';
import { evaluateAndFix } from './loop.ts';
import { mergeUnitId, resolveConflicts, settleBegunMerge } from './merge.ts';
import { progressWriter, STATUS_AFTER } from './progress.ts';
import { newRecord, noteRecords, settledRecords } from './records.ts';
import { featureOutlook, type Outlook } from './schedule.ts';
import { evaluateMerged, handOver, ship, standingVerdict } from './ship.ts';

/** Endings after which the same command is not simply waiting to go on. */
const FAILURES: Ending['kind'][] = ['agent-failed', 'attempts-used', 'git-moved'];

/** Takes a feature from its documents to a verdict and a pull request. */
export async function runFeature(run: Run, order: FeatureOrder, wording: Wording): Promise<Ending> {
  const source = featureSource(order.folder);
  if (run.state.wave?.plan.path !== source.path) refuseIfOpen(run);
  recoverPlan(run, source);
  const memory = memoryOf(run.state, source.path).feature;
  const conflict = await settleBegunMerge(run, memory);
  const feature = readFeature(order.folder);
  await settleOpenWave(run, feature, order.options.onlyPhases);
  const repo = run.tree.repo as Repo;
  const isMerging = (memory.merging || conflict !== null) && repo !== null && mergeHead(repo) !== null;
  if (!run.state.wave && !isMerging) await requireCommittable(repo);
  const outlook = featureOutlook(
    run.project,
    feature,
    order,
    await committedGroups(run.project, repo, run.state, feature),
  );
  // In the middle of a merge the progress file may hold conflict markers for now.
  if (isMerging) outlook.progress = findProgress(feature.folder, order.progressPath);
  const dirty = await noteRecords(run, feature.folder, outlook.progress);
  if (!run.state.wave && !isMerging) refuseDirty(dirty.filter((path) => !memory.failedFix.includes(path)));
  // A verdict is on the documents that the pull request will carry.
  if (!isMerging)
    refuseDirty(
      documentsOf(repo, feature).filter((path) => dirty.includes(path)),
      run.state.wave !== null,
    );
  prepareAgents(
    run,
    order.steps.map(({ role }) => role),
  );

  const branch = (await readHead(repo)).branch ?? '';
  const { setting, schedule, warnings } = outlook;
  const { id, path: journal } = newRecord({ run, setting }, 'orchestration');
  const lockFile = join(feature.folder, FOLDER_LOCK);
  const lock = lockFolder(feature.folder, id);
  try {
    // An agent's `git add -A` must not pick it up.
    excludeLocally(repo, relativePath(repo.root, lockFile));
    run.emit({ type: 'plan.scheduled', schedule });
    run.emit({ type: 'feature.started', id, journal, branch, notes: run.settings.notes });
    if (conflict) run.emit({ type: 'feature.merged', merge: conflict });
    if (lock.tookOverFrom)
      run.emit({ type: 'notice', notice: { kind: 'folder-lock-taken-over', file: lockFile, pid: lock.tookOverFrom } });
    for (const problem of warnings) run.emit({ type: 'notice', notice: { kind: 'warning', problem } });
    const records = (): string[] => settledRecords(run, journal);
    return await work(
      { run, repo, branch, setting, options: order.options, wording, memory, records, cycles: memory.cycles },
      outlook,
      isMerging,
    );
  } finally {
    lock.release();
  }
}

async function work(job: FeatureJob, { schedule, progress: file }: Outlook, isMerging: boolean): Promise<Ending> {
  const { run, options, wording } = job;
  const { feature } = job.setting;
  const progress = progressWriter(job, file);
  const conclude = (conclusion: Conclusion): void => {
    const failureReason = conclusion.cause && wording.failureReason({ kind: 'feature', ...conclusion });
    progress({ status: STATUS_AFTER[conclusion.outcome], failureReason });
    if (options.keepEnv && conclusion.outcome === 'success')
      run.emit({ type: 'notice', notice: { kind: 'keep-env-ignored' } });
    run.emit({ type: 'feature.concluded', conclusion });
  };
  const waitsFor = options.ignoreDeps ? [] : (schedule.feature?.waitsFor ?? []);
  const [open] = run.state.wave?.units.keys() ?? [];
  try {
    let conclusion: Conclusion | null = null;
    if (waitsFor.length > 0)
      conclusion = { outcome: 'aborted', cycles: 0, cause: { kind: 'dependencies', waitsFor }, uncommitted: [] };
    else if (isMerging) conclusion = (await resolveConflicts(job)) ?? (await evaluateMerged(job));
    else {
      const ids = open === feature.id ? [] : schedule.waves.flat();
      // The group of an open wave comes first, even if its commit was made just before the stop.
      const groups = [...new Set([open, ...ids])].flatMap(
        (id) => feature.groups.find(({ unit }) => unit.id === id)?.unit ?? [],
      );
      if (groups.length > 0 || !options.onlyPhases) progress({ status: 'implementing', started: true });
      conclusion = await buildGroups(job, groups);
      if (!conclusion && options.onlyPhases) return { kind: 'groups-built', units: groups.map(({ id }) => id) };
      if (!conclusion) progress({ status: 'implemented' });
      conclusion ??= (await standingVerdict(job)) ?? (await evaluateAndFix(job, false));
    }
    if (conclusion.outcome === 'success') conclusion = await ship(job, conclusion, conclude);
    else conclude(conclusion);
    if (options.keepEnv && conclusion.outcome !== 'success' && job.evaluation) await keepEnvironment(job);
    if (conclusion.outcome === 'manual-pending') conclusion = { ...conclusion, handOver: await handOver(job) };
    return { kind: 'feature', ...conclusion };
  } catch (error) {
    if (error instanceof Halt && FAILURES.includes(error.ending.kind))
      progress({ status: 'fail', failureReason: wording.failureReason(error.ending) });
    throw error;
  }
}

/** Closes an open wave that cannot go on: its merge was ended by hand, its group has left the plan, or a group must be built first. */
async function settleOpenWave(run: Run, feature: Feature, chosen: number[] | null): Promise<void> {
  const { wave, past } = run.state;
  const repo = run.tree.repo as Repo;
  if (!wave) return;
  let goesOn = feature.plan.units.some(({ id }) => wave.units.has(id));
  if (wave.units.has(mergeUnitId(feature))) goesOn = mergeHead(repo) !== null;
  else if (wave.units.has(feature.id)) {
    const [committed, tried] = [
      await committedGroups(run.project, repo, run.state, feature),
      groupTitles(past, feature),
    ];
    goesOn = !feature.groups.some(
      ({ number, unit }) => !committed.has(unit.id) && (chosen?.includes(number) ?? !tried.includes(unit.title)),
    );
  }
  if (!goesOn) await abandonKeeping(run, wave, featureSource(feature.folder));
}
