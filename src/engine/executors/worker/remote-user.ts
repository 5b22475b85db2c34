import { randomUUID } from 'node:crypto';
import type { Ask } from '../../../model/endings.ts';
import type { Budget } from '../../../model/records.ts';
import type { TaskContext } from '../../../remote/task-context.ts';
import { runningOf } from '../../../state/operations.ts';
import type { State } from '../../../state/state.ts';
import { systemClock } from '../../../system/clock.ts';
import { Halt } from '../../halt.ts';
import type { JobSteering } from '../../steering.ts';
import type { Reporter } from './reporter.ts';

const POLL_MS = 1000;

/** The user, as a task on a worker hears from them: their notes, stop, answers and budget. */
export class RemoteUser implements JobSteering {
  private readonly stop = new AbortController();
  private readonly context: TaskContext;
  private readonly state: State;
  private readonly allowance: Budget;
  private readonly timer: NodeJS.Timeout;
  private answers: Record<string, string> = {};

  constructor(context: TaskContext, state: State, allowance: Budget) {
    this.allowance = allowance;
    this.context = context;
    this.state = state;
    // A stop ends a wait, and no step comes between.
    this.timer = setInterval(() => runningOf(state.summary, 'wait').length > 0 && void this.listen(), POLL_MS);
  }

  get stopping(): AbortSignal {
    return this.stop.signal;
  }

  // The run cancels the task of a unit that is skipped, and parks the work itself.
  readonly skipping = (): AbortSignal => new AbortController().signal;
  readonly skippedIn = (): string[] => [];
  readonly receive = (): void => {};

  /** Takes in what the user has asked for since the last time. */
  async listen(): Promise<void> {
    const given = await this.context.instructions();
    if (!given) return;
    this.state.steering.notes = given.notes;
    this.answers = given.answers;
    // With no allowance left, the job goes back to the run before its next call.
    if (given.isOverBudget) this.allowance.tokens = 0;
    if (given.stop) this.stop.abort(new Halt({ kind: 'stop-requested' }));
  }

  /** The question goes out in a report, and is asked on the run's terminal. */
  asker(reporter: Reporter, signal: AbortSignal): Ask {
    return async (question) => {
      const id = randomUUID();
      reporter.question = { id, question };
      await reporter.tryToReport();
      while (this.answers[id] === undefined) {
        await systemClock.sleep(POLL_MS, signal);
        await this.listen();
        signal.throwIfAborted();
        this.stopping.throwIfAborted();
      }
      reporter.question = undefined;
      return this.answers[id] as 'stop';
    };
  }

  close(): void {
    clearInterval(this.timer);
  }
}
