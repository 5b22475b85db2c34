import type { Claim } from '../model/records.ts';
import type { Mark, TaskStatus, Unit } from '../model/unit.ts';
import { unique } from '../system/text.ts';

export const NO_CLAIM: Claim = {
  completed: [],
  blocked: [],
  manual: [],
  reasons: {},
  checks: '',
  notes: '',
  decisions: [],
  followUps: [],
};

/** Results add up over a job's attempts. The latest claim about a task wins. Within one claim, blocked beats manual beats completed. */
export function addClaim(earlier: Claim, latest: Claim): Claim {
  const status = new Map<number, 'completed' | 'manual' | 'blocked'>();
  for (const claim of [earlier, latest]) {
    for (const list of ['completed', 'manual', 'blocked'] as const) for (const n of claim[list]) status.set(n, list);
  }
  const numbers = (list: string): number[] =>
    [...status.keys()].filter((n) => status.get(n) === list).sort((a, b) => a - b);
  const reasons = { ...earlier.reasons, ...latest.reasons };
  return {
    completed: numbers('completed'),
    blocked: numbers('blocked'),
    manual: numbers('manual'),
    reasons: Object.fromEntries(numbers('blocked').map((n) => [n, reasons[n] ?? ''])),
    checks: latest.checks || earlier.checks,
    // Earlier notes may say what is left of a manual task, so they stay, after the latest.
    notes: unique([latest.notes, earlier.notes].filter(Boolean)).join('\n'),
    decisions: unique([...earlier.decisions, ...latest.decisions]),
    followUps: unique([...earlier.followUps, ...latest.followUps]),
  };
}

/** The statuses that a verified claim earns. `onBlocked` is the user's override for blocked tasks. */
export function marksFor(unit: Unit, claim: Claim, onBlocked: TaskStatus = 'blocked'): Mark[] {
  return unit.tasks.flatMap(({ n, text }) => {
    if (claim.blocked.includes(n)) return { unit: unit.id, n, text, status: onBlocked };
    if (claim.manual.includes(n)) return { unit: unit.id, n, text, status: 'manual' };
    return claim.completed.includes(n) ? { unit: unit.id, n, text, status: 'done' } : [];
  });
}
