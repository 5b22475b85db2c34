import { blankUnit, type Task, type Unit } from '../../model/unit.ts';
import { digest } from '../../system/hash.ts';

export type Step = Pick<Task, 'n' | 'text' | 'line'>;

/** A feature's documents are never marked, so every step is open. */
export function unitOf(id: string, title: string, text: string, steps: Step[], line: number): Unit {
  const tasks = steps.map((step): Task => ({ ...step, status: 'open', modules: [], references: [] }));
  return { ...blankUnit(), id, title, text, digest: digest(text), tasks, line };
}
