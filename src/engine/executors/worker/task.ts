import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { writeMessageFiles } from '../../../git/remotes/message-commit.ts';
import { fetchSharedRef, forgetRefs } from '../../../git/remotes/shared-refs.ts';
import { repositoryName } from '../../../git/remotes/url.ts';
import { pin } from '../../../git/snapshots/objects.ts';
import { Store } from '../../../journal/store/store.ts';
import type { Ending } from '../../../model/endings.ts';
import type { Task } from '../../../remote/protocol.ts';
import { checkTask, type TaskContext, TaskRefused } from '../../../remote/task-context.ts';
import { errorMessage } from '../../../system/errors.ts';
import { Halt } from '../../halt.ts';
import { readMessage, type TaskOutcome, type TaskReport, type TaskRequest } from '../messages.ts';
import type { WorkerHost } from './host.ts';
import { checkRequest } from './request-check.ts';
import { TaskRun } from './task-run.ts';

/** Carries out a task from its last report, or else from its request. Safe to repeat, here or on another worker. */
export async function runTask(host: WorkerHost, input: unknown, context: TaskContext): Promise<void> {
  const task = checkTask(input, { name: host.name, repository: repositoryName(host.remote.url) });
  // Temporal retries a task whose heartbeats did not arrive, although it may still be running here.
  const earlier = host.running.get(task.ref);
  earlier?.stop.abort();
  const stop = new AbortController();
  const done = Promise.allSettled([earlier?.done]).then(() => fetchAndRun(host, task, context, stop));
  const own = { stop, done };
  host.running.set(task.ref, own);
  try {
    await done;
  } finally {
    if (host.running.get(task.ref) === own) host.running.delete(task.ref);
  }
}

async function fetchAndRun(host: WorkerHost, task: Task, context: TaskContext, stop: AbortController): Promise<void> {
  const { repo } = host;
  const tip = await fetchSharedRef({ ...host.remote, signal: context.signal }, task.ref);
  if (!tip) return;
  const store = new Store(join(host.folder, task.commit.slice(0, 12)));
  try {
    const { request, report } = await readMessages(host, task, tip);
    if (!request || report?.outcome) return;
    // So that the next fetch need not bring this history again.
    await pin(repo, { latest: request.head }).catch(() => {});
    for (const name of ['runs', 'copies']) store.folder(name);
    const folder = { root: store.dir, index: join(store.folder('scratch'), 'files') };
    await writeMessageFiles(repo, folder, tip);
    await runAndReport(new TaskRun({ host, task, context, stop, store, folder, tip, request, report }), host, context);
  } finally {
    rmSync(store.dir, { recursive: true, force: true });
    await forgetRefs(repo, [task.ref]);
  }
}

/** Neither, if the run has since put another request under the ref. */
async function readMessages(
  { repo, name }: WorkerHost,
  task: Task,
  tip: string,
): Promise<{ request?: TaskRequest; report?: TaskReport }> {
  try {
    const report = tip === task.commit ? undefined : await readMessage<TaskReport>(repo, tip);
    if (report && report.request !== task.commit) return {};
    return { request: checkRequest(await readMessage(repo, task.commit)), report };
  } catch (error) {
    throw new TaskRefused(`The worker ${name} refused the task: its request is not valid. ${errorMessage(error)}`);
  }
}

async function runAndReport(run: TaskRun, host: WorkerHost, context: TaskContext): Promise<void> {
  let isReported = false;
  host.log(`${run.label}: started`);
  try {
    const outcome = await run.carryOut().catch((error: unknown): TaskOutcome | undefined => {
      if (error instanceof TaskRefused) throw error;
      return run.signal.aborted ? undefined : { kind: 'halted', ending: onWorker(host.name, host.endingOf(error)) };
    });
    if (outcome || !(context.isLost() || run.isLost)) {
      await run.reporter.finish(outcome);
      isReported = true;
    }
    host.log(
      `${run.label}: ${outcome?.kind === 'halted' ? `stopped (${outcome.ending.kind})` : outcome ? 'finished' : 'interrupted'}`,
    );
    if (!outcome) throw new Halt({ kind: 'signal', signal: 'SIGTERM' });
  } finally {
    await run.close(isReported);
  }
}

/** An error must say which machine to mend. */
function onWorker(name: string, ending: Ending): Ending {
  if (ending.kind !== 'error') return ending;
  const problems = ending.problems.map((one) => ({ ...one, message: `On the worker ${name}: ${one.message}` }));
  return { ...ending, problems };
}
