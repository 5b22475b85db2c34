import { UserError } from '../../system/errors.ts';
import { unique } from '../../system/text.ts';
import { type Edit, splice } from '../document.ts';
import { splitLines } from '../lines.ts';
import type { Reconciled } from '../unit.ts';
import { type Box, tick } from './boxes.ts';
import { readStepFile, type StepFile, sectionsOf } from './read.ts';
import { restoreLedger, restorePhases, restoreSections, restoreStatus, textOf } from './restore.ts';
import { ACCEPTANCE } from './step-plan.ts';
import { digestsOf } from './units.ts';

/** What every implementer is told. These may be edited, but not removed. */
const BRIEF = ['files', 'context', 'objective'] as const;

interface Marked {
  unit: string;
  n: number;
  text: string;
  box: Box;
}

/** Undoes what an agent may not do to a step plan, and keeps what a person may have done meanwhile. */
export function reconcileSteps(path: string, recorded: Buffer, current: Buffer | null, own: string[]): Reconciled {
  if (current?.equals(recorded)) return { bytes: recorded, marks: [], restored: [], edited: [] };
  let merged: Reconciled | null = null;
  try {
    if (current) merged = merge(readStepFile(recorded, path), readStepFile(current, path), own);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
  }
  return merged ?? { bytes: recorded, marks: [], restored: [...own], edited: [] };
}

function merge(before: StepFile, after: StepFile, own: string[]): Reconciled | null {
  const [was, is] = [digestsOf(before), digestsOf(after)];
  const changed = unique([...was.keys(), ...is.keys()]).filter((id) => was.get(id) !== is.get(id));
  // Nobody would be asked about a phase that is gone. One that was only renamed is asked about under its new name.
  const isRenamed = changed.some((id) => !was.has(id));
  const restored = changed.filter((id) => was.has(id) && (own.includes(id) || !(is.has(id) || isRenamed)));
  const edited = changed.filter((id) => !restored.includes(id));
  const marks = corrections(before, after).map(({ unit, n }) => ({ unit, n }));
  const report = (file: StepFile): string => sectionsOf(file, 'report').map(textOf(file)).join();
  if (before.model.status !== after.model.status || report(before) !== report(after)) {
    marks.push({ unit: ACCEPTANCE, n: 0 });
  }

  // A unit that differs only in its boxes goes back whole too, which also restores how they were spelled.
  const whole = new Set([...was.keys()].filter((id) => !edited.includes(id)));
  const passes: ((now: StepFile) => Edit[])[] = [
    (now) => restorePhases(before, now, whole),
    (now) => (whole.has(ACCEPTANCE) ? restoreSections(before, now, 'criteria', 'proof') : []),
    (now) => corrections(before, now).flatMap(({ edits }) => edits),
    (now) => restoreSections(before, now, 'report'),
    ...BRIEF.map(
      (kind) => (now: StepFile) => (sectionsOf(now, kind).length > 0 ? [] : restoreSections(before, now, kind)),
    ),
    (now) => restoreLedger(before, now),
    (now) => restoreStatus(before, now),
  ];
  let result = after;
  for (const pass of passes) {
    const edits = pass(result);
    if (edits.length > 0) result = readStepFile(splice(result.document, edits), before.path);
  }
  const digests = digestsOf(result);
  if ([...whole].some((id) => digests.get(id) !== was.get(id))) return null;
  // A section that came or went leaves blank lines behind.
  const isSame = edited.length === 0 && filledLines(result) === filledLines(before);
  return { bytes: (isSame ? before : result).document.bytes, marks, restored, edited };
}

/** The boxes that must go back. A new step or criterion has nothing to go back to, but it cannot arrive ticked. */
function corrections(before: StepFile, now: StepFile): (Marked & { edits: Edit[] })[] {
  return [stepsOf, criteriaOf].flatMap((list) => {
    const items = list(now);
    const origins = pair(list(before), items);
    return items.flatMap((item) => {
      const { box } = item;
      const origin = origins.get(item)?.box;
      if (box.ticked === (origin?.ticked ?? false)) return [];
      const hadNoBox = origin ? !origin.word : item.unit !== ACCEPTANCE;
      return [{ ...item, edits: hadNoBox ? [{ start: box.start, end: box.end, text: '' }] : tick(box, !box.ticked) }];
    });
  });
}

function stepsOf({ phases }: StepFile): Marked[] {
  return phases.flatMap(({ phase, steps }) =>
    steps.map(({ step, task, box }) => ({ unit: phase.id, n: step.n, text: task, box })),
  );
}

function criteriaOf({ criteria }: StepFile): Marked[] {
  return criteria.map(({ text, box }, index) => ({ unit: ACCEPTANCE, n: index + 1, text, box }));
}

/** For each item of `now`, the one of `earlier` that it was: items get renumbered and reworded, but seldom both. */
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

function sharesMostWords(a: string, b: string): boolean {
  const [was, is] = [new Set(a.match(/[\p{L}\d]+/gu)), new Set(b.match(/[\p{L}\d]+/gu))];
  return [...is].filter((word) => was.has(word)).length * 2 > Math.max(was.size, is.size);
}

function filledLines({ document }: StepFile): string {
  return splitLines(document.text)
    .flatMap(({ text }) => (text.trim() ? [text] : []))
    .join('\n');
}
