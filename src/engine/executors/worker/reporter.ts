import { readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { type Folder, writeMessageCommit } from '../../../git/remotes/message-commit.ts';
import { listRefs, pushRef } from '../../../git/remotes/shared-refs.ts';
import type { Entry } from '../../../model/events.ts';
import { isFile } from '../../../project/folders.ts';
import { PROTOCOL_VERSION, type Progress, type Task } from '../../../remote/protocol.ts';
import { type TaskContext, TaskRefused } from '../../../remote/task-context.ts';
import { systemClock } from '../../../system/clock.ts';
import { errorMessage } from '../../../system/errors.ts';
import { serial } from '../../../system/serial.ts';
import { oneLine } from '../../../system/text.ts';
import { messageText, type TaskReport } from '../messages.ts';
import { treesNamedBy } from '../outgoing.ts';
import type { WorkerHost } from './host.ts';

/** Entries come in bursts, and one report takes them all. */
const QUIET_MS = 2000;
const RETRY_MS = 4000;
/** How often a remote that answers may refuse a report that the task cannot do without. */
const MAX_REFUSALS = 2;
const LIVE_LINES = 20;
/** The files of a call that are complete while it runs. */
const BEFORE_THE_CALL = ['prompt.md', 'request.json'];
/** No file of the work changes with these, so a report that adds only these needs no new snapshot. */
const BEFORE_THE_WORK = /^(remote\.assigned|notice|install\.\w+|wave\.checks|(unit|call)\.started)$/;
const OBJECT_ID = /\b(?:[0-9a-f]{40}|[0-9a-f]{64})\b/g;

export interface Reporting {
  host: WorkerHost;
  task: Task;
  context: TaskContext;
  /** Aborts when the task is cancelled or lost. */
  signal: AbortSignal;
  store: Folder;
  /** The latest commit under the ref, and the report that it is, if it is not the request. */
  tip: string;
  earlier: Pick<TaskReport, 'entries' | 'tree'>;
  /** Rewrites this machine's paths as the run's. */
  forTheRun<T>(value: T): T;
  /** Called when the ref has been moved or removed, so that the task is no longer this worker's. */
  onLost(): void;
}

/** Pushes what a task has done so far. Each report follows the last, so of two workers with one task only one can go on. */
export class Reporter {
  /** Reads the workspace's files. It is set once they are the task's. */
  snapshot?: () => Promise<string>;
  question?: TaskReport['question'];
  private readonly parts: Reporting;
  private readonly entries: Entry[];
  private readonly inTurn = serial();
  private readonly runningCalls = new Set<string>();
  private activity: Progress['activity'] = [];
  private tip: string;
  private tree: string;
  private pushed: number;
  private timer?: NodeJS.Timeout;
  private isClosed = false;

  constructor(parts: Reporting) {
    this.parts = parts;
    this.tip = parts.tip;
    this.tree = parts.earlier.tree;
    this.entries = [...parts.earlier.entries];
    this.pushed = this.entries.length;
  }

  /** Takes each event of the task. */
  readonly listen = (entry: Entry): void => {
    const { host, context, forTheRun } = this.parts;
    if (entry.type === 'call.activity') {
      const at = Math.max(Date.parse(entry.ts), (this.activity.at(-1)?.at ?? 0) + 1);
      const line = { at, call: entry.call, kind: entry.kind, text: oneLine(entry.text, 300) };
      this.activity = [...this.activity, line].slice(-LIVE_LINES);
      context.show({ activity: this.activity });
      return;
    }
    if (entry.type === 'call.started') this.runningCalls.add(entry.call);
    if (entry.type === 'call.finished') this.runningCalls.delete(entry.call);
    this.entries.push({ ...forTheRun(entry), worker: host.name });
    this.timer ??= setTimeout(() => void this.tryToReport(), QUIET_MS);
  };

  /** No call is paid for until a report has shown that this worker may push. */
  async reportOnce(): Promise<void> {
    if (this.tip === this.parts.tip) await this.report();
  }

  /** Reports now if a call has finished since the last report, so that no other worker would make it again. */
  async secureCalls(): Promise<void> {
    if (this.entries.slice(this.pushed).some(({ type }) => type === 'call.finished')) await this.tryToReport();
  }

  /** A remote that is down does not stop the work: the next report holds all that this one does. */
  async tryToReport(): Promise<void> {
    await this.inTurn(async () => (this.isClosed ? undefined : this.push())).catch((error: unknown) => {
      this.parts.host.log(`A report could not be pushed: ${oneLine(errorMessage(error), 500)}`);
      this.timer ??= setTimeout(() => void this.tryToReport(), RETRY_MS);
    });
  }

  /** The last report. Without an outcome, another worker or a later run goes on from it. */
  async finish(outcome?: TaskReport['outcome']): Promise<void> {
    this.isClosed = true;
    this.question = undefined;
    await this.report(outcome);
  }

  /**
   * Waits for a remote that is down. One that refuses the push fails the task for good, because Temporal's retry would
   * pay for its calls again.
   */
  private async report(outcome?: TaskReport['outcome']): Promise<void> {
    const { host, task, signal } = this.parts;
    for (let refusals = 0; ; await systemClock.sleep(RETRY_MS, signal)) {
      try {
        return await this.inTurn(() => this.push(outcome));
      } catch (error) {
        if (signal.aborted) throw error;
        host.log(`A report could not be pushed: ${oneLine(errorMessage(error), 500)}`);
        if (await listRefs(host.remote, task.ref).catch(() => null)) refusals++;
        if (refusals === MAX_REFUSALS)
          throw new TaskRefused(`The worker ${host.name} cannot report its work. ${errorMessage(error)}`);
      }
    }
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await this.inTurn(async () => clearTimeout(this.timer));
  }

  private async push(outcome?: TaskReport['outcome']): Promise<void> {
    const { host, task, context, store, forTheRun } = this.parts;
    clearTimeout(this.timer);
    this.timer = undefined;
    // The files may be ahead of the entries, as they are after a kill, but never behind.
    const [entries, files] = [[...this.entries], this.storeFiles()];
    const rest = forTheRun({ question: this.question, outcome });
    const isUnchanged = !this.isClosed && entries.slice(this.pushed).every(({ type }) => BEFORE_THE_WORK.test(type));
    const tree = isUnchanged ? this.tree : ((await this.snapshot?.()) ?? this.tree);
    const trees = await treesNamedBy(host.repo, [tree, ...(JSON.stringify([entries, outcome]).match(OBJECT_ID) ?? [])]);
    const report: TaskReport = { version: PROTOCOL_VERSION, request: task.commit, entries, tree, trees, ...rest };
    const text = messageText(report);
    const commit = await writeMessageCommit(host.repo, store, { text, files, trees, parent: this.tip });
    try {
      await pushRef(host.remote, task.ref, commit, this.tip);
    } catch (error) {
      const now = (await listRefs(host.remote, task.ref)).get(task.ref);
      // The push may have arrived, and only its answer been lost.
      if (now !== commit && now !== this.tip) this.parts.onLost();
      if (now !== commit) throw error;
    }
    Object.assign(this, { tip: commit, tree, pushed: entries.length });
    context.show({ report: commit });
  }

  private storeFiles(): string[] {
    const { root } = this.parts.store;
    const isGrowing = (path: string): boolean =>
      [...this.runningCalls].some((call) => dirname(path) === join('runs', call)) &&
      !BEFORE_THE_CALL.includes(basename(path));
    return ['runs', 'copies']
      .flatMap((name) =>
        readdirSync(join(root, name), { recursive: true, encoding: 'utf8' }).map((path) => join(name, path)),
      )
      .filter((path) => isFile(join(root, path)) && !isGrowing(path));
  }
}
