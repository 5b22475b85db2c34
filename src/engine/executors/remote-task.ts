import type { RemoteRequest } from '../../model/remote.ts';
import { followTask } from '../../remote/follow.ts';
import { type Progress, queueOf } from '../../remote/protocol.ts';
import { taskFor, type Workers } from '../../remote/workers.ts';
import { errorMessage, UserError } from '../../system/errors.ts';
import { InstallFailed } from '../../workspace/pool/dependencies.ts';
import { budgetStop } from '../calls/budget.ts';
import { Halt, jobOf, type Run } from '../run.ts';
import { Receiver } from './incoming.ts';
import type { TaskOutcome } from './messages.ts';

/** `outcome` is absent if the task was cancelled, or ended without one. `failure` is what Temporal says of that. */
export interface RemoteEnd {
  outcome?: TaskOutcome;
  failure?: string;
}

/**
 * Has a worker carry out a request that has been pushed, and journals what it reports.
 * Throws the cancellation's reason if the worker may still be at work.
 */
export async function awaitTask(run: Run, request: RemoteRequest, cancel: AbortSignal): Promise<RemoteEnd> {
  const workers = run.workers as Workers;
  const { state, steering, emit } = run;
  const job = jobOf(run);
  const receiver = new Receiver(run, workers.remote, request);
  const answers: Record<string, string> = {};
  const asked = new Set<string>();
  let shownAt = 0;
  let isRemoteDown = false;

  const onProgress = async ({ report, activity }: Progress): Promise<void> => {
    try {
      if (report) await receiver.receive(report);
      isRemoteDown = false;
    } catch (error) {
      if (!(error instanceof UserError) || error.kind !== 'git') throw error;
      // The next report holds all that this one does.
      if (!isRemoteDown) unreachable(workers.target.repo, errorMessage(error));
      isRemoteDown = true;
    }
    for (const { at, ...line } of activity) {
      if (at <= shownAt || !state.summary.running.has(line.call)) continue;
      shownAt = at;
      emit({ type: 'call.activity', ...line });
    }
    const { id, question } = receiver.report?.question ?? {};
    if (!id || !question || asked.has(id)) return;
    asked.add(id);
    // A stop or a skip withdraws the question, and reaches the worker by itself.
    run.ask(question).then(
      (answer) => Object.assign(answers, { [id]: answer }),
      () => {},
    );
  };
  const unreachable = (what: string, detail: string): void =>
    emit({ type: 'notice', notice: { kind: 'remote-unreachable', what, detail } });

  const units = [...(job?.units.keys() ?? [])];
  const end = await followTask(workers.client, taskFor(workers, request), {
    summary: `${job?.remote ? 'Build' : 'Check'} ${units.join(', ') || 'the baseline'}`,
    cancel,
    preferredQueue: () => job?.worker && queueOf(workers.target.taskQueue, job.worker),
    instructions: () => ({
      notes: job?.remote ? state.steering.notes.filter(({ unit }) => units.includes(unit)) : [],
      answers,
      stop: steering.stopping.aborted,
      isOverBudget: budgetStop(run) ? true : undefined,
    }),
    onProgress,
    onQueued: () => emit({ type: 'notice', notice: { kind: 'remote-queued', taskQueue: workers.target.taskQueue } }),
    onUnreachable: (detail) => unreachable(`The Temporal server at ${workers.target.address}`, detail),
  });
  if (end.kind === 'unconfirmed' && run.signal.aborted) throw run.signal.reason;
  await receiver.receive();
  return { outcome: receiver.report?.outcome, failure: 'failure' in end ? end.failure : undefined };
}

/** What to throw for a task that halted on its worker, or that ended with no outcome. */
export function errorOf(run: Run, { outcome, failure }: RemoteEnd): unknown {
  if (outcome?.kind !== 'halted')
    return new UserError('config', {
      message: failure ?? 'A task was withdrawn from its worker before it had ended.',
      hint: "The worker's output may say more. Then run the same command again.",
    });
  const { ending } = outcome;
  if (ending.kind === 'install-failed') return new InstallFailed(ending);
  if (ending.kind === 'stop-requested') return run.steering.stopping.reason ?? new Halt(ending);
  return new Halt(ending);
}
