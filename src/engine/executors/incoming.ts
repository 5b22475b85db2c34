import { join } from 'node:path';
import { writeMessageFiles } from '../../git/remotes/message-commit.ts';
import { fetchedRefs, fetchSharedRef, type SharedRemote } from '../../git/remotes/shared-refs.ts';
import type { Repo } from '../../git/repo.ts';
import type { Event } from '../../model/events.ts';
import type { RemoteRequest } from '../../model/remote.ts';
import { PROTOCOL_VERSION } from '../../remote/protocol.ts';
import { UserError } from '../../system/errors.ts';
import { jobOf, type Run } from '../run.ts';
import { writeChanges } from '../write-changes.ts';
import { readMessage, type TaskReport } from './messages.ts';
import { withScreenshotsInCheckout } from './screenshots.ts';

/** Landing, parking and the run as a whole are the coordinator's alone. */
const NOT_FROM_A_WORKER = /^(run|landing|park|sync|undo|request|pr)\.|^(wave|remote)\.(opened|closed|undone)$/;

/** Brings a worker's reports on one request into the store, the job's workspace and the journal. */
export class Receiver {
  /** The latest report that has been taken in. */
  report?: TaskReport;
  private commit: string;
  private readonly run: Run;
  private readonly remote: SharedRemote;
  private readonly request: RemoteRequest;

  /** For a job, `run` is in its workspace. */
  constructor(run: Run, remote: SharedRemote, request: RemoteRequest) {
    this.run = run;
    this.remote = remote;
    this.request = request;
    this.commit = request.commit;
  }

  /** Takes in the latest report. `announced` saves the fetch if that one is known. Safe to repeat after a kill. */
  async receive(announced?: string): Promise<void> {
    if (announced === this.commit) return;
    const { ref } = this.request;
    // A killed run may have written the files of the report that it fetched last, and journalled nothing of it.
    if (!this.report) await this.takeIn((await fetchedRefs(this.run.tree.repo as Repo, ref)).get(ref));
    await this.takeIn(await fetchSharedRef(this.remote, ref));
  }

  private async takeIn(commit?: string | null): Promise<void> {
    if (!commit || commit === this.commit) return;
    const { run, request } = this;
    const repo = run.tree.repo as Repo;
    const report = await readMessage<TaskReport>(repo, commit);
    if (report.request !== request.commit) return;
    refuseIfUnreadable(report);

    const index = join(run.store.folder('scratch', run.id), `report-${request.commit}`);
    await writeMessageFiles(repo, { root: run.store.dir, index }, commit);
    const fresh = report.trees.filter((tree) => !this.report?.trees.includes(tree));
    await run.tree.pin(Object.fromEntries(fresh.map((tree) => [`${run.jobId ?? run.id}/${tree}/remote`, tree])));
    const sent = jobOf(run)?.remote;
    const hasChanged = sent && sent.tree !== report.tree;
    if (hasChanged) await writeChanges(run, sent.tree, report.tree);
    const now = run.clock.now();
    for (const { v: _, run: __, ts, ...event } of report.entries.slice(sent?.entries ?? this.report?.entries.length)) {
      // The worker's clock may differ, and its entry may be from before this run.
      const at = Math.min(now, Math.max(Date.parse(ts), run.state.startedAt));
      run.emit({ ...withScreenshotsInCheckout(event as Event, run), ts: new Date(at).toISOString() });
    }
    if (hasChanged) run.emit({ type: 'remote.received', tree: report.tree });
    this.report = report;
    this.commit = commit;
  }
}

function refuseIfUnreadable({ version, entries }: TaskReport): void {
  const foreign = entries.find(({ type, worker }) => !worker || NOT_FROM_A_WORKER.test(type));
  if (version === PROTOCOL_VERSION && !foreign) return;
  throw new UserError('tree', {
    message: "A worker's report is not one that this phase-run can read.",
    hint: 'Install one release of phase-run everywhere, and run the same command again.',
  });
}
