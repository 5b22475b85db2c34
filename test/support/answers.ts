// What the scripted agent writes and says when a test does not tell it otherwise.
import { existsSync } from 'node:fs';
import { extname, join } from 'node:path';
import type { UnitJson } from '../../src/model/unit.ts';
import type { Call } from './scripted-agent.ts';

export interface Claimed {
  completed?: number[];
  /** Reasons, by task number. */
  blocked?: Record<number, string>;
  manual?: number[];
  notes?: string;
}

export function sprintResult({ completed = [], blocked = {}, manual = [], notes = 'NONE' }: Claimed) {
  const list = (numbers) => numbers.join(', ') || 'NONE';
  const reasons = Object.entries(blocked).map(([n, reason]) => `Task ${n}: ${reason}`);
  return [
    'SPRINT RESULT:',
    `COMPLETED: ${list(completed)}`,
    `BLOCKED: ${list(Object.keys(blocked))}`,
    ...(reasons.length > 0 ? ['BLOCKED_REASONS:', ...reasons] : []),
    `MANUAL: ${list(manual)}`,
    `NOTES: ${notes}`,
    '',
  ].join('\n');
}

/**
 * MET with a true citation for everything in the request. `verdicts` replaces some: `{ '4.1 | 2': 'NOT_MET | a.ts:1' }`,
 * `'4.1 | task 1'` for a task, `'*'` for all the rest, and null to leave one out.
 */
export function verifyResult(call: Call, verdicts: Record<string, string | null> = {}) {
  const lines = call.request.units.flatMap((unit) => {
    const cited = Object.keys(workOf(unit)).find((file) => existsSync(join(call.cwd, file))) ?? 'README.md';
    const subjects = [...unit.criteria.map((_, index) => index + 1), ...unit.tasks.map((task) => `task ${task.n}`)];
    return subjects.flatMap((subject) => {
      const key = `${unit.id} | ${subject}`;
      const given = key in verdicts ? verdicts[key] : verdicts['*'];
      return given === null ? [] : [`- ${key} | ${given ?? `MET | ${cited}:1 does it`}`];
    });
  });
  return ['VERIFY RESULT:', 'CRITERIA:', ...lines, 'NOTES: NONE', ''].join('\n');
}

/** One file per task, in its first Module. Every attempt writes the same bytes, so runs can be compared. */
export function workOf(unit: UnitJson) {
  return Object.fromEntries(
    unit.tasks.map((task) => {
      const module = (task.modules[0] ?? `work/${unit.id}/`).replace(/\*\*\/?/g, '').replaceAll('*', 'made');
      const isFile = !module.endsWith('/') && extname(module) !== '';
      return [isFile ? module : join(module, `task-${task.n}.txt`), `work of ${unit.id}, task ${task.n}\n`];
    }),
  );
}
