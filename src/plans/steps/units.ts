import { posix } from 'node:path';
import type { Problem } from '../../model/problem.ts';
import { blankUnit, type Plan, type Unit } from '../../model/unit.ts';
import { digest } from '../../system/hash.ts';
import { unique } from '../../system/text.ts';
import type { Span } from '../document.ts';
import { flowText } from '../inline.ts';
import { withLineFeeds } from '../lines.ts';
import { withoutBoxes } from './boxes.ts';
import { phaseName, type Section } from './outline.ts';
import { strayProblem } from './problems.ts';
import { paragraphs, type StepFile, sectionsOf } from './read.ts';
import { ACCEPTANCE, isOpen } from './step-plan.ts';

const MOST_STEPS_UNPHASED = 10;

/** `appDir` is the app root, relative to where the paths of `## Files` start. */
export function planOf(file: StepFile, appDir = '.'): Plan {
  const { model, path } = file;
  const source = ({ start, end }: Span): string => withLineFeeds(file.document.text.slice(start, end));
  const under = (heading: string, text: string): string => text && `## ${heading}\n\n${text}`;
  const digests = digestsOf(file);
  const unit = (id: string, parts: Pick<Unit, 'title' | 'text' | 'tasks' | 'criteria' | 'line'>): Unit => ({
    ...blankUnit(),
    id,
    digest: digests.get(id) ?? '',
    ...parts,
  });
  const prefix = posix.join(appDir.replaceAll('\\', '/'), '/');
  const modules = unique(
    model.files
      .map((name) => name.replace(/^\.\//, ''))
      .map((name) => (`${name}/`.startsWith(prefix) ? name.slice(prefix.length) : name) || '.'),
  );
  const phases = file.phases.map(({ phase, steps, line, ...span }) =>
    unit(phase.id, {
      title: phase.name ?? model.title,
      text: source(span),
      tasks: steps.map(({ step, task }) => ({
        n: step.n,
        text: task,
        status: step.done ? 'done' : (step.dropped ?? 'open'),
        modules: [...modules],
        references: [],
        line: step.line,
      })),
      criteria: phase.steps.map((step) => (isOpen(step) ? flowText(step.verify) : '')).filter(Boolean),
      line,
    }),
  );
  const judged = judgedParts(file);
  const acceptance = unit(ACCEPTANCE, {
    title: 'Acceptance Criteria',
    text: paragraphs(judged.map(source)),
    tasks: [],
    criteria: model.criteria.map((criterion) => criterion.text),
    line: judged[0]?.heading.line ?? 1,
  });
  const context = paragraphs([
    under('Objective', model.objective),
    under('Context', model.context),
    ...sectionsOf(file, 'decisions').map(source),
    ...sectionsOf(file, 'files').map(source),
  ]);
  const isAccepted = model.status === 'completed' && model.phases.every(({ steps }) => !steps.some(isOpen));
  const units = [...phases, { ...acceptance, unproven: !isAccepted }];
  return {
    format: 'steps',
    path,
    title: model.title,
    context,
    units,
    warnings: warningsOf(file),
    leftOut: file.leftOut,
  };
}

export function digestsOf(file: StepFile): Map<string, string> {
  const { text } = file.document;
  const judged = judgedParts(file)
    .toSorted((a, b) => a.start - b.start)
    .map((section) => withoutBoxes(text, section, section.blocks));
  const phases = file.phases.map((one) => [one.phase.id, digest(withoutBoxes(text, one, one.blocks))] as const);
  return new Map([...phases, [ACCEPTANCE, digest(...judged)]]);
}

/** The criteria, and then the sections on how to prove them, which may hold some of them. */
function judgedParts(file: StepFile): Section[] {
  const proofs = sectionsOf(file, 'proof');
  return [
    ...file.criteriaParts.filter(({ heading }) => !proofs.some(({ blocks }) => blocks.includes(heading))),
    ...proofs,
  ];
}

function warningsOf(file: StepFile): Problem[] {
  const problems: Problem[] = [];
  const warn = (line: number, message: string, hint: string): void => {
    problems.push({ file: file.path, line, column: 1, message, hint });
  };
  const steps = file.model.phases.flatMap((phase) => phase.steps);
  const unmarked = steps.filter(isOpen);
  if (/^completed?$/i.test(file.model.status ?? '') && unmarked.length > 0) {
    const message = `The status is completed, but ${unmarked.length} of ${steps.length} steps are unmarked.`;
    warn(file.front.status?.line.line ?? 1, message, 'A run will build them. Mark those that are done with [x].');
  }
  if (steps.length > MOST_STEPS_UNPHASED && file.model.phases.every((phase) => phase.name === null)) {
    const hint = 'Group them under "### Phase: Name" headings, so that each group gets a fresh conversation.';
    warn(sectionsOf(file, 'steps')[0]?.heading.line ?? 1, `The plan has ${steps.length} steps and no phases.`, hint);
  }
  for (const { phase, line } of file.phases) {
    if (phase.steps.length === 0) warn(line, `Phase ${phase.id} has no steps.`, 'Add numbered steps, or remove it.');
    for (const step of phase.steps.filter((other) => !other.verify && !other.dropped)) {
      warn(step.line, `Step ${step.n} has no "Verify:".`, 'Say how a reviewer can tell that it is done.');
    }
  }
  if (file.criteria.length > 0 && file.criteria.every(({ box }) => !box)) {
    const message =
      'The Acceptance Criteria are not a list, so each paragraph or row is judged as one, and none is ticked.';
    warn(file.criteriaParts[0]?.heading.line ?? 1, message, 'Write each one as "- [ ] …".');
  }
  for (const stray of file.strays) problems.push({ file: file.path, column: 1, ...strayProblem(stray) });
  for (const { kind, heading, blocks } of file.sections) {
    const phase = kind === 'steps' ? undefined : [heading, ...blocks].find((block) => phaseName(block) !== null);
    if (phase && kind !== 'report' && blocks.some((block) => block.number !== undefined)) {
      warn(phase.line, 'This phase is outside the Steps section, and will not run.', 'Move it under "## Steps".');
    }
  }
  return problems;
}
