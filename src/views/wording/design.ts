import type { DesignConflict, DesignSync } from '../../model/design.ts';
import { oneLine } from '../../system/text.ts';
import { list } from '../format.ts';
import { type Message, passage } from './passage.ts';

/** Null for a question, which is asked instead. */
export function designPassage({ status, changed, added, removed, tokens, notes }: DesignSync): Message | null {
  if (status === 'needs-user') return null;
  if (status === 'unchanged') return passage('good', '✓ Design check: unchanged');
  if (status === 'skipped') return passage('plain', `• Design check: skipped${notes ? ` (${oneLine(notes)})` : ''}`);
  const lists = {
    'Screens changed': changed,
    'Screens added': added,
    'Screens removed': removed,
    'Tokens changed': tokens,
  };
  return passage('good', '✓ Design check: synced', [
    ...Object.entries(lists).flatMap(([name, items]) => (items.length ? `${name}: ${list(items, 40)}` : [])),
    ...(notes ? [oneLine(notes, 500)] : []),
  ]);
}

export function conflictLines(conflicts: DesignConflict[]): string[] {
  return conflicts.map(({ screen, how, tasks }) =>
    how === 'added'
      ? `${oneLine(screen)} was added, and no sprint covers it`
      : `${oneLine(screen)} was ${how}, and is referred to by ${list(tasks.map(({ unit, n }) => `${unit} task ${n}`))}`,
  );
}
