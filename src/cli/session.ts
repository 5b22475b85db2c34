import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadSkills } from '../agents/prompts/skills.ts';
import type { Run } from '../engine/index.ts';
import {
  forgetCommittedLeftovers,
  noteStaleDependencies,
  prune,
  recoverGuards,
  recoverSettings,
  refuseIfUndoing,
  reportKilledChecks,
} from '../engine/index.ts';
import type { Repo } from '../git/repo.ts';
import { GitTree } from '../git/snapshots/git-tree.ts';
import type { WorkTree } from '../git/snapshots/work-tree.ts';
import { openJournal } from '../journal/journal.ts';
import { acquireLock } from '../journal/locks/lock.ts';
import { relocate } from '../journal/relocate.ts';
import type { Ending } from '../model/endings.ts';
import type { Emit, Entry, JobEvent, Listener, WorkflowName } from '../model/events.ts';
import type { Problem } from '../model/problem.ts';
import type { Project } from '../project/project.ts';
import { newRunId, recorder } from '../state/recorder.ts';
import { foldState, type State } from '../state/state.ts';
import { systemClock as clock } from '../system/clock.ts';
import { endSurvivors, recordProcessesIn } from '../system/process/survivors.ts';
import { shellJoin } from '../system/text.ts';
import type { RunSummary } from '../views/summary.ts';
import { openProject } from '../workspace/open-project.ts';
import { PlainTree } from '../workspace/plain-tree.ts';
import { asker } from './asking.ts';
import { audienceFor } from './audience.ts';
import { agentsFrom, castingOf } from './casting.ts';
import { endingOf, exitCodeOf } from './endings.ts';
import type { SharedFlags } from './flags.ts';
import { findPlace, hasRecords, type Place, projectOptions } from './place.ts';
import { settingsFrom } from './settings.ts';
import { trapSignals } from './signals.ts';

/** What a command brings to a session. */
export interface Session {
  workflow: WorkflowName;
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

/** Runs a command under the tree's lock, with the journal, the views and the signals wired up. Returns the exit code. */
export async function session(flags: SharedFlags, wanted: Session): Promise<number> {
  const place = await findPlace(projectOptions(flags, hasPhases(wanted)));
  const { store } = place;
  if (!hasRecords(place)) await wanted.preflight(place.project, place.repo);
  store.folder();
  if (!place.repo) writeFileSync(join(store.dir, '.gitignore'), '*\n');
  const inMainCheckout = place.repo && place.repo.gitDir === place.repo.commonDir;
  const lock = acquireLock(
    store.dir,
    { command: commandOf(flags) },
    wanted.workflow === 'phase' && inMainCheckout ? 'To build another phase beside it, add --worktree.' : undefined,
  );
  const signals = trapSignals();
  try {
    await endSurvivors(store.folder('processes'));
    recordProcessesIn(store.folder('processes'));
    rmSync(join(store.dir, 'scratch'), { recursive: true, force: true });
    const { run, close } = await openRun(place, flags, wanted, signals.signal);
    if (lock.tookOverFrom) run.emit({ type: 'notice', notice: { kind: 'lock-taken-over', pid: lock.tookOverFrom } });
    if (!place.repo) run.emit({ type: 'notice', notice: { kind: 'outside-git' } });
    await recoverGuards(run);
    return await reportKilledChecks(run)
      .then(() => wanted.work(run))
      .then(close, (error: unknown) => close(endingOf(error), error));
  } finally {
    signals.release();
    lock.release();
  }
}

async function openRun(
  place: Place,
  flags: SharedFlags,
  wanted: Session,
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

  // Nobody is listening yet, so notices wait until the run has started.
  const notices: JobEvent[] = [];
  const emitEarly: Emit = (event) => (event.type === 'notice' ? void notices.push(event) : emit(event));
  const restored = await recoverSettings({ id, tree, store, state, emit: emitEarly });
  if (place.configError && !restored) throw place.configError;
  if (!wanted.finishesUndo) refuseIfUndoing(state);
  const project = restored ? await openProject(projectOptions(flags, hasPhases(wanted))) : place.project;

  recorded = wanted.recorded?.(state) ?? true;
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
    env: flags.env ?? {},
    records: new Set(),
    guards: { reportedEnvFiles: new Set() },
    cache: {},
  };

  await forgetCommittedLeftovers(run);
  const audience = audienceFor(run, flags, wanted);
  listeners.push(...audience.listeners);
  const { maxAttempts, budget } = settings;
  emit({
    type: 'run.started',
    workflow: wanted.workflow,
    argv: flags.argv ?? ['phase-run'],
    cwd: process.cwd(),
    command: commandOf(flags),
    flagArgs: flags.flagArgs,
    flags: flags.flagArgs && shellJoin(flags.flagArgs),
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

export function commandOf({ argv = ['phase-run'] }: SharedFlags): string {
  return shellJoin(argv);
}

function hasPhases({ workflow }: Session): boolean {
  return workflow === 'phase' || workflow === 'verify' || workflow === 'draft';
}
