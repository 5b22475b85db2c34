import { withoutProgress } from '../agents/blocks/progress.ts';
import type { FailedAgent, Question } from '../model/endings.ts';
import type { Entry } from '../model/events.ts';
import type { Budget, Role } from '../model/records.ts';

/** Something that is under way. `since` and `until` are epoch milliseconds. */
export type Doing =
  | {
      kind: 'call';
      role: Role;
      units: string[];
      agent: string;
      attempt: number;
      since: number;
      task?: number;
      action?: string;
    }
  | { kind: 'check'; command: string; since: number }
  | ({ kind: 'wait'; until: number } & FailedAgent);

/** What a run is doing at this moment. */
export interface Now {
  doing: Map<string, Doing>;
  budget: Budget;
  question?: Question;
  /** A question is open, or the run is over: the terminal is not the view's to draw on. */
  isIdle: boolean;
}

export function createNow(): Now {
  return { doing: new Map(), budget: {}, isIdle: true };
}

export function applyToNow(now: Now, entry: Entry): void {
  const since = Date.parse(entry.ts);
  const { doing } = now;
  switch (entry.type) {
    case 'run.started':
      now.budget = entry.budget ?? {};
      break;
    case 'plan.scheduled':
    case 'question.answered':
      now.question = undefined;
      now.isIdle = false;
      break;
    case 'question.asked':
      now.question = entry.question;
      now.isIdle = true;
      break;
    case 'run.ended':
      now.isIdle = true;
      break;
    case 'call.started': {
      const { role, units, agent, attempt } = entry;
      doing.set(entry.call, { kind: 'call', role, units, agent, attempt, since });
      now.isIdle = false;
      break;
    }
    case 'call.activity': {
      const [call, action] = [doing.get(entry.call), withoutProgress(entry.text)];
      if (call?.kind === 'call' && action) call.action = action;
      break;
    }
    case 'task.progress':
      for (const one of doing.values())
        if (one.kind === 'call' && one.units[0] === entry.unit && entry.state === 'start') one.task = entry.n;
      break;
    case 'call.finished':
      doing.delete(entry.call);
      break;
    case 'check.started':
      doing.set('check', { kind: 'check', command: entry.command, since });
      now.isIdle = false;
      break;
    case 'check.finished':
      doing.delete('check');
      break;
    case 'wait.started':
      doing.set(`wait ${entry.role} ${entry.units}`, { ...entry, kind: 'wait' });
      break;
    case 'wait.finished':
      doing.delete(`wait ${entry.role} ${entry.units}`);
      break;
  }
}
