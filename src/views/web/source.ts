import { basename, dirname } from 'node:path';
import { commandFromHere, isBuilding } from '../../commands/status/runs.ts';
import { relocate } from '../../journal/journal.ts';
import { readLock } from '../../journal/locks/lock.ts';
import { type Appended, tail } from '../../journal/logs/tail.ts';
import { upgrader } from '../../journal/upgrade.ts';
import { type Entry, JOURNAL_VERSION } from '../../model/events.ts';
import { createRunLogView } from '../run-view/run-log.ts';
import { createRunView } from '../run-view/run-view.ts';
import { viewUpToDate } from '../run-view/status.ts';
import type { RunView } from '../run-view/types.ts';
import type { Present } from '../status/present.ts';

/** A file to follow: a working tree's journal, or a bare run log. */
export interface Origin {
  name: string;
  file: string;
  /** The working tree that it tells of, where that is known and still there. */
  root: string | null;
  /** The viewer was started in another tree than this. */
  elsewhere?: boolean;
}

/** The events that say what a run was for, which units it worked on, and what it left for a person. */
const IN_OUTLINE = /^(?:run|plan|queue|wave|question)\.|^gate\.finished$/;

/** One run of a journal. It is folded only when it is looked at. */
export class ViewedRun {
  readonly id: string;
  readonly entries: Entry[] = [];
  live = false;
  damaged = 0;
  readonly #origin: Origin;
  readonly #earlier: () => Entry[];
  #fold: ReturnType<typeof createRunView> | undefined;
  #folded = 0;
  #outline: { length: number; runView: RunView } | undefined;

  constructor(id: string, origin: Origin, earlier: () => Entry[]) {
    this.id = id;
    this.#earlier = earlier;
    this.#origin = origin;
  }

  runView(): RunView {
    this.#fold ??= createRunView(this.#earlier);
    if (this.#folded < this.entries.length) {
      const [first] = this.entries;
      const fresh = this.entries.slice(this.#folded);
      const { root, elsewhere } = this.#origin;
      const moved = root && first?.type === 'run.started' && (first.treeRoot ?? root) !== root;
      this.damaged += this.#fold.add(moved ? relocate([first, ...fresh], root).slice(1) : fresh);
      this.#folded = this.entries.length;
      const { summary } = this.#fold.runView;
      if (root && first?.type === 'run.started' && Array.isArray(first.argv)) {
        const started = { ...first, root: summary.root };
        const plans = summary.plans.flatMap(({ schedule }) => schedule ?? []);
        summary.command = commandFromHere(started, { here: !elsewhere, root }, plans.at(-1));
      }
    }
    return this.#fold.runView;
  }

  /** Enough of its view to name it, and to say how it ended. */
  outline(): RunView {
    if (this.#fold) return this.runView();
    const { length } = this.entries;
    if (this.#outline?.length !== length) {
      const { runView, add } = createRunView();
      add(this.entries.filter(({ type }) => IN_OUTLINE.test(type)));
      this.#outline = { length, runView };
    }
    return this.#outline.runView;
  }
}

/** What a file holds so far. `refresh` reads what was appended since. */
export class Source {
  readonly origin: Origin;
  /** Oldest first. None in a bare run log. */
  runs: ViewedRun[] = [];
  log: ReturnType<typeof createRunLogView> | undefined;
  damaged = 0;
  /** A later version of phase-run wrote some of it. */
  newer = false;
  /** Changes whenever something was read. */
  version = 0;
  readonly #read: () => Appended<Partial<Entry>>;
  readonly #upgrade = upgrader();

  constructor(origin: Origin) {
    this.origin = origin;
    this.#read = tail(origin.file);
  }

  /** The run that the page follows: the last that is live or built anything, else the last of all. */
  get latest(): ViewedRun | undefined {
    return this.runs.findLast(({ live, entries }) => live || isBuilding(entries)) ?? this.runs.at(-1);
  }

  /** One of its runs as it stands now. A list of runs gives each one's outline as `runView`. */
  viewOf(run: ViewedRun, present?: Present, runView = run.runView()): RunView {
    return run.live ? runView : viewUpToDate(runView, this.runs.slice(this.runs.indexOf(run) + 1), present);
  }

  refresh(): void {
    this.#take();
    const last = this.runs.at(-1);
    if (!last) return;
    const [first] = last.entries;
    const isOpen = (): boolean => last.entries.at(-1)?.type !== 'run.ended';
    const live = isOpen() && first?.type === 'run.started' && readLock(dirname(this.origin.file))?.pid === first.pid;
    // It may have ended in good order between the read and the look at its lock.
    if (!live && isOpen()) this.#take();
    if (live !== last.live) this.version++;
    last.live = live;
    if (last !== this.runs.at(-1)) this.refresh();
  }

  #take(): void {
    const { values, damaged, restarted } = this.#read();
    if (restarted) Object.assign(this, { runs: [], log: undefined, damaged: 0, newer: false });
    if (restarted || values.length + damaged > 0) this.version++;
    this.damaged += damaged;
    if (!this.log && this.runs.length === 0 && values.length > 0 && !values.some(isEntry))
      this.log = createRunLogView(basename(this.origin.file));
    if (this.log) this.damaged += this.log.add(values);
    else for (const value of values) this.#file(value);
  }

  #file(value: Partial<Entry>): void {
    if (!isEntry(value)) {
      this.damaged++;
      return;
    }
    this.newer ||= value.v > JOURNAL_VERSION;
    let run = this.runs.at(-1);
    if (run?.id !== value.run) {
      if (run) run.live = false;
      const { length } = this.runs;
      run = new ViewedRun(value.run, this.origin, () => this.runs.slice(0, length).flatMap(({ entries }) => entries));
      this.runs.push(run);
    }
    run.entries.push(this.#upgrade(value));
  }
}

function isEntry(value: Partial<Entry>): value is Entry {
  return typeof value.type === 'string' && typeof value.run === 'string' && !('sprint' in value);
}
