import { collecting } from '../../system/errors.ts';
import { unique } from '../../system/text.ts';
import { type Edit, splice } from '../document.ts';
import { splitLines } from '../lines.ts';
import type { Reconciled } from '../source.ts';
import { type Box, type Tag, tick } from './boxes.ts';
import type { PlacedPhase } from './phases.ts';
import { readStepFile, type StepFile, sectionsOf } from './read.ts';
import { restoreLedger, restorePhases, restoreSections, restoreStatus, textOf, withStepsOf } from './restore.ts';
import { ACCEPTANCE } from './step-plan.ts';
import { digestsOf } from './units.ts';

/** What every implementer is told. These may be edited, but not removed. */
const BRIEF = ['files', 'context', 'objective'] as const;
const JUDGED = ['criteria', 'proof'] as const;

interface Marked {
  unit: string;
  n: number;
  text: string;
  box: Box;
  tag?: Tag;
}

/** Undoes what an agent may not do to a step plan, and keeps what a person may have done meanwhile. */
export function reconcileSteps(path: string, recorded: Buffer, current: Buffer | null, own: string[]): Reconciled {
  if (current?.equals(recorded)) return { bytes: recorded, marks: [], restored: [], edited: [] };
  const attempt = (bytes: (before: StepFile, current: Buffer) => Buffer): Reconciled | null => {
    const merged = collecting([], () => {
      const before = readStepFile(recorded, path);
      return current && merge(before, readStepFile(bytes(before, current), path), own);
    });
    return merged ?? null;
  };
  const merged = attempt((_, bytes) => bytes);
  if (merged) return merged;
  // If one phase cannot be restored alone, as when the steps were renumbered, all the steps are restored.
  const rest = attempt(withStepsOf) ?? { bytes: recorded, marks: [], restored: [], edited: [] };
  return { ...rest, restored: unique([...own, ...rest.restored]) };
}

function merge(before: StepFile, after: StepFile, own: string[]): Reconciled | null {
  const [was, is] = [digestsOf(before), digestsOf(after)];
  const changed = unique([...was.keys(), ...is.keys()]).filter((id) => was.get(id) !== is.get(id));
  // A deleted phase is restored, as it would never be verified. A renamed one is verified under its new name.
  const renamed = renames(before, after);
  const restored = changed.filter((id) => was.has(id) && (own.includes(id) || !(is.has(id) || renamed.has(id))));
  const kept = changed.filter((id) => !restored.includes(id));
  const marks = corrections(before, after).map(({ unit, n }) => ({ unit, n }));
  const report = (file: StepFile): string => sectionsOf(file, 'report').map(textOf(file)).join();
  if (before.model.status !== after.model.status || report(before) !== report(after)) {
    marks.push({ unit: ACCEPTANCE, n: 0 });
  }

  // A unit that differs only in its boxes is also restored whole, which keeps their original spelling.
  const whole = new Set([...was.keys()].filter((id) => !kept.includes(id)));
  const passes: ((now: StepFile) => Edit[])[] = [
    (now) => restorePhases(before, now, whole, renamed),
    ...JUDGED.map((kind) => (now: StepFile) => (whole.has(ACCEPTANCE) ? restoreSections(before, now, kind) : [])),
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
  const edited = kept.filter((id) => digests.get(id) !== was.get(id));
  // A section that came or went leaves blank lines behind.
  const isSame = edited.length === 0 && filledLines(result) === filledLines(before);
  return { bytes: (isSame ? before : result).document.bytes, marks, restored, edited };
}

/** Phases that are gone, each with the new phase that holds at least half of its steps. */
function renames(before: StepFile, after: StepFile): Map<string, string> {
  const missingFrom =
    ({ phases }: StepFile) =>
    (one: PlacedPhase) =>
      !phases.some(({ phase }) => phase.id === one.phase.id);
  const added = new Set(after.phases.filter(missingFrom(before)));
  const names = new Map<string, string>();
  for (const { phase, steps } of before.phases.filter(missingFrom(after))) {
    const heir = [...added].find((other) => {
      const shared = steps.filter(({ task }) =>
        other.steps.some((one) => one.task === task || sharesMostWords(one.task, task)),
      );
      return shared.length > 0 && shared.length * 2 >= steps.length;
    });
    if (!heir) continue;
    added.delete(heir);
    names.set(phase.id, heir.phase.id);
  }
  return names;
}

function filledLines({ document }: StepFile): string {
  return splitLines(document.text)
    .flatMap(({ text }) => (text.trim() ? [text] : []))
    .join('\n');
}

/** The boxes and tags that must be restored. A new step or criterion may not be added already ticked. */
function corrections(before: StepFile, now: StepFile): (Marked & { edits: Edit[] })[] {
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

function sharesMostWords(a: string, b: string): boolean {
  const [was, is] = [new Set(a.match(/[\p{L}\d]+/gu)), new Set(b.match(/[\p{L}\d]+/gu))];
  return [...is].filter((word) => was.has(word)).length * 2 > Math.max(was.size, is.size);
}
