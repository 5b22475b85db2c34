import { resolve } from 'node:path';
import type { Problem } from '../../model/problem.ts';
import type { Mark } from '../../model/unit.ts';
import { UserError } from '../../system/errors.ts';
import { oneLine, unique } from '../../system/text.ts';
import { type Edit, readPlanBytes, splice, writePlanBytes } from '../document.ts';
import type { PlanSource } from '../source.ts';
import { tick } from './boxes.ts';
import { appendToLedger, ledgerLine, setReport } from './edits.ts';
import { setStatus } from './front-matter.ts';
import { flat } from './outline.ts';
import type { PlacedStep } from './phases.ts';
import { readStepFile, type StepFile, sectionsOf } from './read.ts';
import { reconcileSteps } from './reconcile.ts';
import { type Finalizing, isOpen, type StepPlan } from './step-plan.ts';
import { digestsOf, planOf } from './units.ts';

export interface StepSource extends Required<Pick<PlanSource, 'reconcile'>>, Omit<PlanSource, 'reconcile'> {
  /** Writes all of it or none; throws a UserError. */
  finalize(finalizing: Finalizing): void;
  /** Reads the file afresh. */
  model(): StepPlan;
}

export function stepSource(path: string, options: { appDir?: string } = {}): StepSource {
  const file = resolve(path);
  const open = (): StepFile => readStepFile(readPlanBytes(file), file);
  const save = (before: StepFile, bytes: Buffer): void => {
    if (!bytes.equals(before.document.bytes)) writePlanBytes(file, bytes);
  };
  return {
    path: file,
    options: { appDir: options.appDir },
    read: () => planOf(open(), options.appDir),
    model: () => open().model,
    mark(marks, decisions = []) {
      const before = open();
      const { bytes, changed } = applyMarks(before, marks, decisions);
      save(before, bytes);
      return changed;
    },
    finalize(finalizing) {
      const before = open();
      save(before, applyFinalizing(before, finalizing));
    },
    reopen() {
      const before = open();
      save(before, applyReopening(before));
    },
    reconcile: (recorded, current, ownUnits) => reconcileSteps(file, recorded, current, ownUnits),
  };
}

/** The file's bytes with the marks and decisions written. Pure; throws if a step has gone or changed. */
export function applyMarks(file: StepFile, marks: Mark[], decisions: string[]): { bytes: Buffer; changed: number } {
  const wanted = new Map<PlacedStep, boolean>();
  const problems: Problem[] = [];
  for (const mark of marks.filter(({ status }) => status === 'done' || status === 'open')) {
    const placed = file.phases.find(({ phase }) => phase.id === mark.unit)?.steps.find(({ step }) => step.n === mark.n);
    if (placed?.task === mark.text) wanted.set(placed, mark.status === 'done');
    else problems.push(refusal(file.path, mark, placed));
  }
  if (problems.length > 0) throw new UserError('plan', problems);
  const markers = [...wanted].flatMap(([{ box }, done]): Edit[] =>
    box.ticked && !done ? [{ start: box.start, end: box.end, text: '' }] : tick(box, done),
  );
  const known = new Set(file.model.decisions.map(flat));
  const added = unique(decisions.map(ledgerLine)).filter((line) => line && !known.has(line));
  const edits = [
    ...(added.length > 0 ? [appendToLedger(file, (bullet) => added.map((line) => `${bullet} ${line}`))] : []),
    ...markers,
  ];
  const status = markers.length > 0 ? 'in-progress' : null;
  const bytes = edited(file, status, edits, (after) => after.ledger.length === file.ledger.length + added.length);
  return { bytes, changed: markers.length };
}

/** Pure. Refuses to tick a criterion that was removed or reworded since it was judged. */
export function applyFinalizing(file: StepFile, { status, ticks, report }: Finalizing): Buffer {
  const gone = ticks.filter(({ text }) => !file.criteria.some((criterion) => criterion.text === text));
  if (gone.length > 0) {
    const hint = 'Nothing was written. Finalize again, to judge the criteria as they now stand.';
    const message = (text: string): string => `The criterion "${oneLine(text, 60)}" has changed or is gone.`;
    throw new UserError(
      'plan',
      gone.map(({ text }) => ({ file: file.path, message: message(text), hint })),
    );
  }
  const boxes = file.criteria.flatMap(({ text, box }) => {
    const verdicts = ticks.filter((other) => other.text === text).map((other) => other.ticked);
    return box && verdicts.length > 0 ? tick(box, verdicts.every(Boolean)) : [];
  });
  const edits = [...boxes, ...setReport(file, report)];
  return edited(file, status, edits, (after) => sectionsOf(after, 'report').length === 1);
}

/** Pure. A plan with an unmarked step is not completed. */
function applyReopening(file: StepFile): Buffer {
  const { status, phases } = file.model;
  const isStale = status === 'completed' && phases.some(({ steps }) => steps.some(isOpen));
  return edited(file, isStale ? 'in-progress' : null, [], () => true);
}

/** Sets the status and makes the edits, then checks that the result reads back with every unit unchanged. */
function edited(
  file: StepFile,
  status: string | null,
  others: Edit[],
  readsBack: (after: StepFile) => boolean,
): Buffer {
  const edits = [...(status ? setStatus(file.document, file.front, status) : []), ...others];
  if (edits.length === 0) return file.document.bytes;
  const bytes = splice(file.document, edits);
  const after = readStepFile(bytes, file.path);
  const hasStatus = after.model.status === (status ?? file.model.status);
  if (hasStatus && readsBack(after) && [...digestsOf(after)].join() === [...digestsOf(file)].join()) return bytes;
  throw new UserError('plan', {
    file: file.path,
    message: 'The plan could not be read back correctly after the edit.',
    hint: 'Nothing was written. Look for a code fence or a comment that is never closed.',
  });
}

function refusal(file: string, mark: Mark, placed: PlacedStep | undefined): Problem {
  const step = `Step ${mark.n} ("${oneLine(mark.text, 60)}")`;
  return {
    file,
    ...(placed && { line: placed.step.line, column: 1 }),
    message: placed
      ? `${step} has changed: it now reads "${oneLine(placed.task, 60)}".`
      : `${step} is gone from ${mark.unit}.`,
    hint: 'Nothing was marked. Put the step back as it was, or run the phase again as it now stands.',
  };
}
