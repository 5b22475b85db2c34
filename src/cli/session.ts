import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadSkills } from '../agents/prompts/skills.ts';
import { noteStaleDependencies } from '../engine/dependencies.ts';
import { releaseEnvFiles } from '../engine/env-watch.ts';
import { guardSettings } from '../engine/guard.ts';
import { wasKilled } from '../engine/guard-wave.ts';
import { reportKilledChecks } from '../engine/overwritten.ts';
import { prune } from '../engine/prune.ts';
import { newRunId, recorder } from '../engine/recorder.ts';
import type { Run } from '../engine/run.ts';
import { foldState, type State } from '../engine/state.ts';
import { forgetCommittedLeftovers } from '../engine/tidy.ts';
import { refuseIfUndoing } from '../engine/undo.ts';
import { followUserCommits } from '../engine/user-commits.ts';
import { GitTree } from '../git/git-tree.ts';
import { PlainTree } from '../git/plain-tree.ts';
import type { Repo } from '../git/repo.ts';
import type { WorkTree } from '../git/work-tree.ts';
import type { Ending } from '../journal/endings.ts';
import type { Emit, Entry, Event, Listener, Workflow } from '../journal/events.ts';
import { openJournal } from '../journal/journal.ts';
import { acquireLock } from '../journal/lock.ts';
import { relocate } from '../journal/relocate.ts';
import type { Project } from '../project/project.ts';
import { systemClock as clock } from '../system/clock.ts';
import type { Problem } from '../system/errors.ts';
import { endSurvivors, recordProcessesIn } from '../system/process/survivors.ts';
import type { RunSummary } from '../views/summary.ts';
import { openProject } from '../workflows/open-project.ts';
import { asker } from './asking.ts';
import { audienceFor } from './audience.ts';
import { agentsFrom, castingOf } from './casting.ts';
import { endingOf, exitCodeOf } from './endings.ts';
import type { SharedFlags } from './flags.ts';
import { findPlace, hasRecords, type Place, projectOptions } from './place.ts';
import { settingsFrom } from './settings.ts';
import { trapSignals } from './signals.ts';

/** What a command brings to a session. */
export interface Job {
  workflow: Workflow;
  /** Throws on bad input. It spares a project that has no records yet from getting any for a run that never began. */
  preflight(project: Project, repo: Repo | null): void | Promise<void>;
  /** False keeps the run out of the journal, and pins nothing. */
  recorded?(state: State): boolean;
  /** Only `undo` may run while an earlier one is unfinished. */
  finishesUndo?: boolean;
  work(run: Run): Promise<Ending>;
  /** A view of its own, beside the usual ones. */
  view?(run: Run, warn: (problem: Problem) => void): Listener;
  /** What to print on stdout at the end. Progress then goes to stderr. */
  result?(summary: RunSummary): string;
}

/** Runs a job under the tree's lock, with the journal, the views and the signals wired up. Returns the exit code. */
export async function session(flags: SharedFlags, job: Job): Promise<number> {
  const place = await findPlace(projectOptions(flags, hasPhases(job)));
  const { store } = place;
  if (!hasRecords(place)) await job.preflight(place.project, place.repo);
  store.folder();
  if (!place.repo) writeFileSync(join(store.dir, '.gitignore'), '*\n');
  const inMainCheckout = place.repo && place.repo.gitDir === place.repo.commonDir;
  const lock = acquireLock(
    store.dir,
    { command: flags.commandLine ?? 'phase-run' },
    job.workflow === 'phase' && inMainCheckout ? 'To build another phase beside it, add --worktree.' : undefined,
  );
  const signals = trapSignals();
  try {
    await endSurvivors(store.folder('processes'));
    recordProcessesIn(store.folder('processes'));
    rmSync(join(store.dir, 'scratch'), { recursive: true, force: true });
    const { run, close } = await openRun(place, flags, job, signals.signal);
    if (lock.tookOverFrom) run.emit({ type: 'notice', notice: { kind: 'lock-taken-over', pid: lock.tookOverFrom } });
    if (!place.repo) run.emit({ type: 'notice', notice: { kind: 'outside-git' } });
    await releaseEnvFiles(run);
    return await reportKilledChecks(run)
      .then(() => job.work(run))
      .then(close, (error: unknown) => close(endingOf(error), error));
  } finally {
    signals.release();
    lock.release();
  }
}

async function openRun(
  place: Place,
  flags: SharedFlags,
  job: Job,
  signal: AbortSignal,
): Promise<{ run: Run; close(ending: Ending, cause?: unknown): Promise<number> }> {
  const { store, backup, repo, treeRoot } = place;
  const { workspaceRoot } = place.project;
  const id = newRunId(clock);
  const journal = openJournal(store.journal);
  const wasLost = backup?.recover(journal);
  const state = foldState(relocate(journal.entries.splice(0), treeRoot));
  const listeners: Listener[] = [];
  let recorded = true;
  const append = (entry: Entry): void => {
    if (!recorded) return;
    journal.append(entry);
    backup?.append(entry);
  };
  const emit = recorder({ run: id, clock, journal: { append }, state, listeners });

  const tree: WorkTree = repo ? new GitTree(repo, join(store.dir, 'scratch', id)) : new PlainTree(treeRoot, store);
  tree.exposed = state.exposed;
  tree.included = state.included;

  // The config is read once, and never as an agent left it when the last run was killed.
  const wave = state.wave && wasKilled(state.wave) ? state.wave : null;
  // Nobody is listening yet, so notices wait until the run has started.
  const notices: Event[] = [];
  const emitEarly: Emit = (event) => (event.type === 'notice' ? void notices.push(event) : emit(event));
  if (wave) await followUserCommits({ id, tree, store, emit: emitEarly }, wave);
  const restored = wave && guardSettings({ store, emit, treeRoot, wave }).length > 0;
  if (place.configError && !restored) throw place.configError;
  if (!job.finishesUndo) refuseIfUndoing(state);
  const project = restored ? await openProject(projectOptions(flags, hasPhases(job))) : place.project;

  recorded = job.recorded?.(state) ?? true;
  if (!recorded) tree.pin = async () => {};
  const settings = settingsFrom(flags, project.config);
  const [skills, agentsFor, ask] = [
    loadSkills(workspaceRoot),
    agentsFrom(flags, project.config),
    asker(flags, emit, signal),
  ];
  const run: Run = {
    id,
    project,
    tree,
    store,
    settings,
    skills,
    clock,
    state,
    signal,
    emit,
    ask,
    agentsFor,
    records: new Set(),
  };

  await forgetCommittedLeftovers(run);
  const audience = audienceFor(run, flags, job);
  listeners.push(...audience.listeners);
  const command = flags.commandLine ?? 'phase-run';
  const { maxAttempts, budget } = settings;
  emit({
    type: 'run.started',
    workflow: job.workflow,
    command,
    flags: flags.flagLine,
    root: workspaceRoot,
    treeRoot,
    pid: process.pid,
    maxAttempts,
    budget,
    casting: castingOf(flags, run.project.config),
  });

  for (const notice of notices) emit(notice);
  if (wasLost) emit({ type: 'notice', notice: { kind: 'store-lost', file: store.journal } });

  const close = async (given: Ending, cause?: unknown): Promise<number> => {
    // Without its store a run fails in whatever it does next, and that error would hide the cause.
    const lost = given.kind === 'error' && journal.loss();
    const ending = lost ? endingOf(lost) : given;
    const exitCode = exitCodeOf(ending, state.calls > 0);
    if (ending.kind !== 'install-failed' && ending.kind !== 'error') noteStaleDependencies(run);
    emit({ type: 'run.ended', ending, exitCode });
    // What is not pruned now will be next time, and after an error git is left alone.
    if (recorded && ending.kind !== 'error') await prune(run).catch(() => {});
    await audience.close(ending.kind === 'error' ? cause : undefined);
    tree.close();
    journal.close();
    return exitCode;
  };
  return { run, close };
}

function hasPhases({ workflow }: Job): boolean {
  return workflow === 'phase' || workflow === 'verify' || workflow === 'draft';
}
