import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { DesignConflict, DesignMove } from '../../model/design.ts';
import { isToDo, type Plan, type Unit } from '../../model/unit.ts';
import { readIfExists } from '../../system/files.ts';
import { unique } from '../../system/text.ts';

/** Where the plans lag behind the design. A sprint that was edited since a screen changed has caught up with it. */
export function designConflicts(moves: DesignMove[], plans: Plan[]): DesignConflict[] {
  const units = plans.flatMap((plan) => plan.units);
  const allPhases = phaseTexts(plans);
  const found = moves.flatMap(({ changed, added, removed, digests }): DesignConflict[] => {
    const unedited = units.filter((unit) => (digests[unit.id] ?? unit.digest) === unit.digest);
    return [
      ...changed.map((screen) => ({ screen, how: 'changed' as const, tasks: tasksOn(screen, unedited) })),
      ...removed.map((screen) => ({ screen, how: 'removed' as const, tasks: tasksOn(screen, units) })),
      ...added
        .filter((screen) => !mentions(allPhases, screen))
        .map((screen) => ({ screen, how: 'added' as const, tasks: [] })),
    ].filter(({ how, tasks }) => how === 'added' || tasks.length > 0);
  });
  return [...new Map(found.map((conflict) => [`${conflict.how} ${conflict.screen}`, conflict])).values()];
}

function tasksOn(screen: string, units: Unit[]): DesignConflict['tasks'] {
  return units.flatMap((unit) =>
    unit.tasks
      .filter((task) => isToDo(task) && mentions([task.text, ...task.references].join('\n'), screen))
      .map(({ n }) => ({ unit: unit.id, n })),
  );
}

/** A later phase may be the one that covers a new screen. */
function phaseTexts(plans: Plan[]): string {
  return unique(plans.map(({ path }) => dirname(path)))
    .flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)))
    .filter((path) => /\.md$/i.test(path))
    .map((path) => readIfExists(path)?.toString('utf8') ?? '')
    .join('\n');
}

/** `screens/OrderList.html` is mentioned by its path, by `order-list` and by "the order list". */
function mentions(text: string, screen: string): boolean {
  const name = screen.replace(/(?:\/index)?(?:\.[a-z]\w*)+$/i, '').replace(/.*\/(?=.)/, '');
  return words(text).includes(words(name));
}

function words(text: string): string {
  const spaced = text.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2').toLowerCase();
  return ` ${(spaced.match(/[\p{L}\d]+/gu) ?? []).join(' ')} `;
}
