import type { Run } from '../engine/index.ts';
import type { Ask, Question } from '../model/endings.ts';

import { UserError } from '../system/errors.ts';
import { serial } from '../system/serial.ts';
import { terminalAsk } from '../views/questions.ts';
import type { SharedFlags } from './flags.ts';

export function canAsk(flags: SharedFlags): boolean {
  return !flags.unattended && process.stdin.isTTY === true && process.stderr.isTTY === true;
}

type Context = Pick<Run, 'emit' | 'signal' | 'state' | 'steering'>;

export function requireTerminalForApproval(flags: SharedFlags & { requireApproval?: boolean }): void {
  if (!flags.requireApproval || flags.dryRun || canAsk(flags)) return;
  throw new UserError('usage', {
    message: '--require-approval needs a terminal to ask on.',
    hint: 'Run it in one, or leave the flag out.',
  });
}

/** A question is asked only on a terminal. Without one, the answer is `stop`. */
export function asker(flags: SharedFlags, context: Context): Ask {
  if (!canAsk(flags)) return async () => 'stop';
  const { emit, signal } = context;
  // The terminal holds one question at a time.
  const inTurn = serial();
  return (question) =>
    inTurn(async () => {
      const withdrawn = withdrawal(question, context);
      signal.throwIfAborted();
      withdrawn.throwIfAborted();
      emit({ type: 'question.asked', question });
      const answer = await terminalAsk(AbortSignal.any([signal, withdrawn]))(question);
      signal.throwIfAborted();
      emit({ type: 'question.answered', kind: question.kind, answer: withdrawn.aborted ? 'withdrawn' : answer });
      withdrawn.throwIfAborted();
      return answer;
    });
}

/** `phase-run stop` withdraws any question, and `phase-run skip` one about a job that holds its unit. */
function withdrawal(question: Question, { state, steering }: Context): AbortSignal {
  const about = 'units' in question ? question.units : 'unit' in question ? [question.unit] : [];
  const jobs = question.kind === 'plan-edited' ? [] : [...state.jobs.values()];
  const skips = jobs.map(({ plan, units }) =>
    steering.skipping(
      plan.path,
      about.filter((id) => units.has(id)),
    ),
  );
  return AbortSignal.any([steering.stopping, ...skips]);
}
