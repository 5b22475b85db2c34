import type { Edit } from '../document.ts';
import { type Box, type Tag, tick } from './boxes.ts';
import type { StepFile } from './read.ts';
import { ACCEPTANCE } from './step-plan.ts';

interface Marked {
  unit: string;
  n: number;
  text: string;
  box: Box;
  tag?: Tag;
}

/** The boxes and tags that must be restored. A new step or criterion may not be added already ticked. */
export function corrections(before: StepFile, now: StepFile): (Marked & { edits: Edit[] })[] {
  return [stepsOf, criteriaOf].flatMap((list) => {
    const items = list(now);
    const origins = pair(list(before), items);
    return items.flatMap((item) => {
      const origin = origins.get(item);
      const { tag } = item;
      const retagged = tag && tag.status !== origin?.tag?.status ? [{ ...tag, text: origin?.tag?.text ?? '' }] : [];
      const edits = [...boxEdits(item, origin?.box), ...retagged];
      return edits.length > 0 ? [{ ...item, edits }] : [];
    });
  });
}

function boxEdits({ box, unit }: Marked, origin: Box | undefined): Edit[] {
  if (box.ticked === (origin?.ticked ?? false)) return [];
  const hadNoBox = origin ? !origin.word : unit !== ACCEPTANCE;
  return hadNoBox ? [{ start: box.start, end: box.end, text: '' }] : tick(box, !box.ticked);
}

function stepsOf({ phases }: StepFile): Marked[] {
  return phases.flatMap(({ phase, steps }) =>
    steps.map(({ step, task, box, tag }) => ({ unit: phase.id, n: step.n, text: task, box, tag })),
  );
}

function criteriaOf({ criteria }: StepFile): Marked[] {
  return criteria.flatMap(({ text, box }, index) => (box ? { unit: ACCEPTANCE, n: index + 1, text, box } : []));
}

/** Matches each item of `now` to its item in `earlier`. Items get renumbered or reworded, but seldom both. */
function pair(earlier: Marked[], now: Marked[]): Map<Marked, Marked> {
  const pairs = new Map<Marked, Marked>();
  const free = new Set(earlier);
  const likenesses: ((a: Marked, b: Marked) => boolean)[] = [
    (a, b) => a.text === b.text && a.unit === b.unit && a.n === b.n,
    (a, b) => a.text === b.text && a.unit === b.unit,
    (a, b) => a.text === b.text,
    (a, b) => a.n === b.n && a.box.ticked === b.box.ticked && sharesMostWords(a.text, b.text),
  ];
  for (const isLike of likenesses) {
    for (const item of now.filter((other) => !pairs.has(other))) {
      for (const origin of free) {
        if (!isLike(origin, item)) continue;
        pairs.set(item, origin);
        free.delete(origin);
        break;
      }
    }
  }
  return pairs;
}

export function sharesMostWords(a: string, b: string): boolean {
  const [was, is] = [new Set(a.match(/[\p{L}\d]+/gu)), new Set(b.match(/[\p{L}\d]+/gu))];
  return [...is].filter((word) => was.has(word)).length * 2 > Math.max(was.size, is.size);
}
