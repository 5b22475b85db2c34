import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Repo } from '../../git/repo.ts';
import { readJournal, relocate } from '../../journal/journal.ts';
import { readLock } from '../../journal/locks/lock.ts';
import { tail } from '../../journal/logs/tail.ts';
import type { Store } from '../../journal/store/store.ts';
import { upgrader } from '../../journal/upgrade.ts';
import type { EndingOf } from '../../model/endings.ts';
import type { Entry, EventOf } from '../../model/events.ts';
import type { Schedule } from '../../model/plan-reports.ts';
import { argvFrom, type CommandLine, hasFlag } from '../../state/resume-command.ts';
import { UserError } from '../../system/errors.ts';
import { mainCheckout, type RecordedTree, recordedTrees } from '../../workspace/recorded-trees.ts';

export interface RecordsLocation {
  repo: Repo | null;
  store: Store;
  treeRoot: string;
}

/** A working tree's records, as they were read. */
export interface Records extends RecordedTree {
  /** The command was started in this tree. */
  here: boolean;
  entries: Entry[];
  runs: RecordedRun[];
  /** Why its journal cannot be read. */
  error?: UserError;
}

export interface RecordedRun {
  tree: Records;
  started: EventOf<'run.started'> & Entry;
  entries: Entry[];
  state: 'live' | 'ended' | 'killed';
}

const POLL_MS = 150;

/** The records of every working tree, this one's first. It takes no lock. */
export function readRecords({ repo, store, treeRoot }: RecordsLocation): [Records, ...Records[]] {
  const mainRoot = repo ? mainCheckout(repo) : treeRoot;
  const all = repo ? recordedTrees(repo.commonDir, mainRoot) : [];
  const isOwn = (tree: (typeof all)[number]): boolean => tree.store.dir === store.dir;
  return [
    read({ name: all.find(isOwn)?.name ?? basename(treeRoot), root: treeRoot, here: true, store }, treeRoot),
    ...all
      .filter((tree) => !isOwn(tree))
      .map(({ name, root, store }) => read({ name, root, here: false, store }, root ?? mainRoot)),
  ];
}

/** The runs that did anything, or are about to, ordered by their last event. */
export function workingRuns(trees: Records[]): RecordedRun[] {
  const damaged = trees.find(({ here }) => here)?.error;
  if (damaged) throw damaged;
  return trees
    .flatMap(({ runs }) => runs)
    .filter(({ state, entries }) => state === 'live' || entries.some(isWork))
    .sort((a, b) => Date.parse(lastEventTime(a)) - Date.parse(lastEventTime(b)));
}

export function lastEventTime({ entries, started }: RecordedRun): string {
  return (entries.at(-1) ?? started).ts;
}

export function endOf({ entries }: RecordedRun): EventOf<'run.ended'> | undefined {
  return entries.findLast((entry) => entry.type === 'run.ended');
}

/** Whether a run did work of its own, rather than give up or take back another's. */
export function isBuilding(entries: Entry[]): boolean {
  return entries.some(isWork) && !takenBack(entries);
}

/** The ending of an `abandon` or an `undo`. */
export function takenBack(entries: Entry[]): EndingOf<'abandoned' | 'undone'> | undefined {
  const last = entries.at(-1);
  const ending = last?.type === 'run.ended' ? last.ending : undefined;
  return ending?.kind === 'abandoned' || ending?.kind === 'undone' ? ending : undefined;
}

function isWork({ type }: Entry): boolean {
  return type.startsWith('wave.') || type.startsWith('baseline.') || type === 'call.started';
}

function read(tree: Omit<Records, 'entries' | 'runs'>, root: string): Records {
  const records: Records = { ...tree, entries: [], runs: [] };
  // A run that starts or ends while the journal is read must not be mistaken for a killed one.
  const holders = [readLock(tree.store.dir)];
  try {
    records.entries = relocate(readJournal(tree.store.journal), root);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    records.error = error;
  }
  holders.push(readLock(tree.store.dir));
  for (const entry of records.entries) {
    if (entry.type === 'run.started')
      records.runs.push({ tree: records, started: entry, entries: [], state: 'killed' });
    const run = records.runs.at(-1);
    if (run?.started.run !== entry.run) continue;
    run.entries.push(entry);
    if (entry.type === 'run.ended') run.state = 'ended';
  }
  const last = records.runs.at(-1);
  if (last?.state === 'killed' && holders.some((holder) => holder?.pid === last.started.pid)) last.state = 'live';
  return records;
}

/** A run's command, as it must be typed in the current folder. */
export function resumeCommand({ started, tree, entries }: RecordedRun): CommandLine {
  return commandFromHere(started, tree, entries.findLast((entry) => entry.type === 'plan.scheduled')?.schedule);
}

/** The same from a run's parts. `plan` is the last that it scheduled. */
export function commandFromHere(
  started: EventOf<'run.started'>,
  tree: Pick<Records, 'here' | 'root'>,
  plan: Schedule | undefined,
): CommandLine {
  const isElsewhere = !tree.here && tree.root !== null && !hasFlag(started.argv, '--worktree');
  const cd = isElsewhere ? started.root : undefined;
  const paths = plan && started.workflow !== 'phase' ? [plan.plan.path, plan.feature?.folder ?? ''] : [];
  return { cd, argv: argvFrom(cd ?? process.cwd(), started, paths) };
}

/** Gives what a live run adds, as it comes (often nothing), until it ends or its process is gone. `run` is kept current. */
export async function* followRun(run: RecordedRun): AsyncIterable<Entry[]> {
  const { store } = run.tree;
  const read = tail<Entry>(store.journal);
  const upgrade = upgrader();
  let seen = 0;
  while (run.state === 'live') {
    // The lock is read first: once it is free, the journal has all that the run will ever write.
    const isAlive = readLock(store.dir)?.pid === run.started.pid;
    const { values, restarted } = read();
    if (restarted) seen = 0;
    const own = values.map(upgrade).filter((entry) => entry.run === run.started.run);
    const fresh = own.slice(Math.max(run.entries.length - seen, 0));
    seen += own.length;
    for (const entry of fresh) run.entries.push(entry);
    if (fresh.some(({ type }) => type === 'run.ended')) run.state = 'ended';
    else if (!isAlive) run.state = 'killed';
    yield fresh;
    if (run.state === 'live') await sleep(POLL_MS);
  }
}
