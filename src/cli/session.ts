import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadSkills } from '../agents/prompts/skills.ts';
import {
  cleanUpRemote,
  forgetCommittedLeftovers,
  noteStaleDependencies,
  prune,
  type Run,
  recoverGuards,
  recoverLandings,
  recoverSettings,
  refuseDirty,
  refuseIfUndoing,
  reportKilledChecks,
  requireCommittable,
  Steering,
} from '../engine/index.ts';
import { dirtyPaths } from '../git/files/queries.ts';
import type { Repo } from '../git/repo.ts';
import { GitTree } from '../git/snapshots/git-tree.ts';
import type { WorkTree } from '../git/snapshots/work-tree.ts';
import { Inbox } from '../journal/inbox.ts';
import { openJournal, relocate } from '../journal/journal.ts';
import { acquireLock } from '../journal/locks/lock.ts';
import type { Ending } from '../model/endings.ts';
import type { Emit, Entry, JobEvent, Listener } from '../model/events.ts';
import type { Schedule } from '../model/plan-reports.ts';
import type { Project } from '../project/project.ts';
import { newRunId, recorder } from '../state/recorder.ts';
import { foldState, type State } from '../state/state.ts';
import { systemClock as clock } from '../system/clock.ts';
import { endSurvivors, recordProcessesIn } from '../system/process/survivors.ts';
import { shellJoin } from '../system/text.ts';
import { openProject } from '../workspace/open-project.ts';
import { PlainTree } from '../workspace/plain-tree.ts';
import { asker } from './asking.ts';
import { audienceFor, type CommandViews } from './audience.ts';
import { printSchedules } from './dry-run.ts';
import { endingOf, exitCodeOf } from './endings.ts';
import { type SharedFlags, settingsFrom } from './flags.ts';
import { hasRecords, type Location, locate, projectOptions } from './location.ts';
import { onAnyWorkers, plannedSending } from './remote.ts';
import { agentOverrides, agentsFrom } from './role-agents.ts';
import { trapSignals } from './signals.ts';
import { watchingUserConfig } from './user-config-watch.ts';

/** The parts of a session that differ by command. */
export interface Session extends CommandViews {
  /** Throws on bad input. It runs only in a project with no records yet, so that a refused first run writes nothing. */
  preflight(project: Project, repo: Repo | null): void | Promise<void>;
  /** False keeps the run out of the journal, and pins nothing. */
  recorded?(state: State): boolean;
  /** Only `undo` may run while an earlier undo is unfinished. */
  finishesUndo?: boolean;
  /** It deals with unfinished landings itself. For any other command they are finished first. */
  handlesLandings?: boolean;
  /** Whether its project is found by `docs/phases/`, where the workflow does not tell. */
  phases?: boolean;
  /** It neither calls an agent nor judges work. */
  callsNoAgent?: boolean;
  /** Its isolated jobs go to workers, if the flags or the config name a Temporal server. */
  usesWorkers?: boolean;
  /** The caller holds the tree's lock already. */
  isLocked?: boolean;
  /** What `--dry-run` prints. */
  schedules?(location: Location): Promise<Schedule[]>;
  work(run: Run): Promise<Ending>;
}

/** Runs a command under the tree's lock, with the journal, the views and the signals wired up. Returns the exit code. */
export async function session(flags: SharedFlags, wanted: Session): Promise<number> {
  const location = await locate(projectOptions(flags, hasPhases(wanted)));
  if (flags.dryRun && wanted.schedules) {
    if (location.configError) throw location.configError;
    const remote = wanted.usesWorkers ? await plannedSending(flags, location) : undefined;
    return printSchedules(await wanted.schedules(location), location.project, flags, wanted.workflow, remote);
  }
  const { store } = location;
  if (!hasRecords(location)) await wanted.preflight(location.project, location.repo);
  store.folder();
  if (!location.repo) writeFileSync(join(store.dir, '.gitignore'), '*\n');
  const inMainCheckout = location.repo && location.repo.gitDir === location.repo.commonDir;
  const lock = wanted.isLocked
    ? null
    : acquireLock(
        store.dir,
        { command: commandOf(flags), isRun: true },
        wanted.workflow === 'phase' && inMainCheckout ? 'To build another phase beside it, add --worktree.' : undefined,
      );
  const signals = trapSignals();
  try {
    await endSurvivors(store.folder('processes'));
    recordProcessesIn(store.folder('processes'));
    rmSync(join(store.dir, 'scratch'), { recursive: true, force: true });
    const { run, close } = await openRun(location, flags, wanted, signals.signal);
    if (lock?.tookOverFrom) run.emit({ type: 'notice', notice: { kind: 'lock-taken-over', pid: lock.tookOverFrom } });
    if (!location.repo) run.emit({ type: 'notice', notice: { kind: 'outside-git' } });
    await recoverGuards(run);
    const work = async (): Promise<Ending> => {
      await reportKilledChecks(run);
      if (!wanted.handlesLandings) await recoverLandings(run);
      return wanted.callsNoAgent ? wanted.work(run) : watchingUserConfig(run, () => wanted.work(run));
    };
    const worked = wanted.usesWorkers ? onAnyWorkers(run, flags, work) : work();
    // A run with workers cleans up by itself. Any other does so after one that was killed.
    return await worked
      .finally(() => run.workers || cleanUpRemote(run))
      .then(close, (error: unknown) => close(endingOf(error), error));
  } finally {
    signals.release();
    lock?.release();
  }
}

async function openRun(
  location: Location,
  flags: SharedFlags,
  wanted: Session,
  signal: AbortSignal,
): Promise<{ run: Run; close(ending: Ending, cause?: unknown): Promise<number> }> {
  const { store, backup, repo, treeRoot } = location;
  const { workspaceRoot } = location.project;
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
  if (location.configError && !restored) throw location.configError;
  if (!wanted.finishesUndo) refuseIfUndoing(state);
  const project = restored ? await openProject(projectOptions(flags, hasPhases(wanted))) : location.project;

  recorded = wanted.recorded?.(state) ?? true;
  if (!recorded) tree.pin = async () => {};
  const settings = settingsFrom(flags, project.config);
  const inbox = new Inbox(repo?.commonDir ?? null, workspaceRoot);
  const interrupt = (): void => void process.emit('SIGINT', 'SIGINT');
  const takesNotes = wanted.workflow !== 'verify';
  const steering = new Steering({ id, takesNotes, treeRoot: tree.root, store, inbox, state, emit, interrupt });
  const run: Run = {
    id,
    project: flags.pr && wanted.workflow !== 'feature' ? { ...project, inertMessages: true } : project,
    tree,
    store,
    settings,
    skills: loadSkills(workspaceRoot),
    clock,
    state,
    signal,
    costShares: new Map(),
    otherStops: [],
    emit,
    ask: asker(flags, { emit, signal, state, steering }),
    steering,
    agentsFor: agentsFrom(flags, project.config),
    env: flags.env ?? {},
    records: new Set(),
    guards: { reportedEnvFiles: new Set() },
    cache: { mcpServers: new Map() },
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
    casting: agentOverrides(flags, run.project.config),
  });

  for (const notice of notices) emit(notice);
  if (wasLost) emit({ type: 'notice', notice: { kind: 'store-lost', file: store.journal } });

  steering.start();

  const close = async (given: Ending, cause?: unknown): Promise<number> => {
    steering.close();
    // A lost store causes other errors, so the loss is reported instead.
    const lost = given.kind === 'error' && journal.loss();
    const ending = lost ? endingOf(lost) : given;
    const exitCode = exitCodeOf(ending, state.callsStarted > 0);
    if (ending.kind !== 'install-failed' && ending.kind !== 'error') noteStaleDependencies(run);
    const others = run.otherStops.length > 0 ? run.otherStops.map(endingOf) : undefined;
    emit({ type: 'run.ended', ending, exitCode, others });
    // The next run retries a failed prune. After an error, git is left untouched.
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

function hasPhases({ workflow, phases }: Session): boolean {
  if (phases !== undefined) return phases;
  return workflow === 'phase' || workflow === 'verify' || workflow === 'draft' || workflow === 'finish';
}

/** For a run that makes commits. Throws unless it can, and unless every uncommitted path is `allowed`. */
export async function requireCleanTree(
  repo: Repo | null,
  allowed?: (path: string, root: string) => boolean,
): Promise<void> {
  await requireCommittable(repo);
  if (repo) refuseDirty((await dirtyPaths(repo)).filter((path) => !allowed?.(path, repo.root)));
}
