import type { Claim, Finding, Verdict } from '../model/records.ts';
import { isToDo } from '../model/unit.ts';
import { oneLine } from '../system/text.ts';
import { finding } from './findings.ts';
import type { Work } from './gate.ts';

// Checks what an implementer claims against the diff and the reviewer's verdicts.

export function isWhollyBlocked({ unit, claim }: Work): boolean {
  if (unit.redo) return false;
  return unit.tasks.filter(isToDo).every((task) => claim.blocked.includes(task.n)) && !claimsAnything(claim);
}

export function claimsAnything(claim: Claim): boolean {
  return claim.completed.length + claim.manual.length > 0;
}

/** A failure for each task that the implementer never reported on. */
export function unaccounted({ unit, claim }: Pick<Work, 'unit' | 'claim'>): Finding[] {
  // The plan has no row in which a redo could be left blocked or manual.
  const amendment = unit.redo && unit.tasks.at(-1);
  if (amendment && [...claim.blocked, ...claim.manual].includes(amendment.n)) {
    const reason = oneLine(claim.reasons[amendment.n] || claim.notes, 300);
    return [
      failure(unit.id, 'unaccounted', amendment.text, `the change that the user asked for was not made: ${reason}`),
    ];
  }
  const accounted = [...claim.completed, ...claim.blocked, ...claim.manual];
  return unit.tasks
    .filter((task) => isToDo(task) && !accounted.includes(task.n))
    .map(({ n, text }) => {
      const message = `task ${n} "${oneLine(text, 80)}" was not reported as COMPLETED, BLOCKED or MANUAL`;
      return failure(unit.id, 'unaccounted', text, message);
    });
}

/** Without a reviewer, claiming a task while changing nothing is a failure. */
export function unreviewed({ unit, claim }: Work, changed: boolean): Finding[] {
  const claimed = unit.tasks.filter((task) => isToDo(task) && [...claim.completed, ...claim.manual].includes(task.n));
  if (changed || claimed.length === 0) return [];
  const message = 'nothing was changed, and with no review nothing shows that the tasks are dealt with';
  return [failure(unit.id, 'no-change', '', message)];
}

/** The failures that follow from the reviewer's verdicts on one unit. */
export function judged({ unit, claim }: Work, verdicts: Verdict[], changed: boolean): Finding[] {
  const notMet = verdicts.filter((verdict) => verdict.verdict === 'NOT_MET');
  if (notMet.length > 0) {
    return notMet.map(({ subject, n, text, evidence }) => {
      const name = `${subject === 'task' ? `task ${n} ` : ''}"${oneLine(text, 160)}"`;
      return failure(unit.id, 'not-met', `${subject} ${text}`, `${name} NOT_MET — ${evidence}`);
    });
  }
  const tasks = (numbers: number[]): Verdict[] =>
    verdicts.filter((verdict) => verdict.subject === 'task' && numbers.includes(verdict.n));
  const unshown = tasks(claim.completed).filter((verdict) => verdict.verdict !== 'MET');
  if (!changed && unshown.length > 0) {
    const list = unshown.map((verdict) => verdict.n).join(', ');
    return [failure(unit.id, 'no-change', '', `nothing was changed, and task ${list} is not shown to be done already`)];
  }
  if (verdicts.some((verdict) => verdict.verdict === 'MET')) return [];
  if (claim.completed.length > 0) {
    const doubt = verdicts[0]?.evidence ?? '';
    const message = `work was reported as completed, but no criterion or task is shown to be MET (${doubt})`;
    return [failure(unit.id, 'nothing-met', '', message)];
  }
  return tasks(claim.manual)
    .filter((verdict) => verdict.tag !== 'manual')
    .map(({ n, text }) =>
      failure(unit.id, 'not-manual', text, `task ${n} was called MANUAL, but is not shown to need a person`),
    );
}

/** A criterion that depends on a blocked or manual task becomes UNVERIFIED instead of NOT_MET, so it causes no retry. */
export function excuseIfWaitingOnUser({ claim, unit }: Work, verdict: Verdict): Verdict {
  const waits =
    (verdict.tag === 'blocked' && claim.blocked.length > 0) ||
    (verdict.tag === 'manual' && (claim.manual.length > 0 || unit.tasks.some((task) => task.status === 'manual')));
  return verdict.verdict === 'NOT_MET' && verdict.subject === 'criterion' && waits
    ? { ...verdict, verdict: 'UNVERIFIED' }
    : verdict;
}

function failure(unit: string, kind: string, key: string, message: string): Finding {
  return finding(`${unit} ${key}`, { check: 'criterion', kind, blocking: true, units: [unit], message });
}
