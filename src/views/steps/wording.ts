import type { EndingOf } from '../../model/endings.ts';
import type { Schedule } from '../../model/plan-reports.ts';
import type { Completion } from '../../model/steps.ts';
import { isToDo, type UnitJson } from '../../model/unit.ts';
import { ACCEPTANCE, ALL_STEPS } from '../../plans/steps/step-plan.ts';
import { findingsOf, type PlanSummary, type RunSummary, unverifiedOf } from '../../state/run-summary.ts';
import { oneLine } from '../../system/text.ts';
import { count, list, quoted } from '../format.ts';
import { bullets, code, page, text } from '../markdown.ts';
import { findingText } from '../wording/causes.ts';
import { goOn, without } from '../wording/go-on.ts';
import { phaseName } from '../wording/names.ts';
import { type Message, passage, section } from '../wording/passage.ts';
import { proofSection } from '../wording/proof.ts';
import { timeAndCost } from '../wording/usage.ts';

/** The phases that are left, for a schedule. */
export function phaseLines({ waves, units, stopsAfter }: Schedule): string[] {
  return waves.flat().flatMap((id) => {
    const unit = units.find((one) => one.id === id) as UnitJson;
    if (id === ACCEPTANCE)
      return `Finalize: the checks, and ${count(unit.criteria.length, 'acceptance criterion', 'acceptance criteria')}`;
    const open = unit.tasks.filter(isToDo).map(({ n }) => n);
    const line = `${phaseName(id)} (${open.length === 1 ? 'step' : 'steps'} ${list(open, 30)})`;
    return id === stopsAfter ? [line, '  then a checkpoint; --continue goes past it'] : line;
  });
}

/** Where the plan stands when a run stops, what was left in doubt, and what it cost. */
export function stepProgressPassages(plan: PlanSummary): Message[] {
  const phases = (plan.checkpoint?.units ?? []).filter(({ id }) => id !== ACCEPTANCE);
  const done = (units: UnitJson[]): number =>
    units.flatMap(({ tasks }) => tasks).filter(({ status }) => status === 'done').length;
  const lines = phases.map(
    (unit) => `${unit.state === 'open' ? '○' : '✓'} ${phaseName(unit.id)} (${done([unit])}/${unit.tasks.length})`,
  );
  const built = {
    ...plan,
    jobs: plan.jobs.filter(({ units, outcome }) => outcome === 'passed' && !units.includes(ACCEPTANCE)),
  };
  const claims = built.jobs.flatMap(({ units }) => units.flatMap((id) => plan.checkpoint?.claims[id] ?? []));
  const remarks = findingsOf(built).map(
    (item) => findingText(item) + (item.excused ? ` (${item.excused.by}: ${oneLine(item.excused.reason)})` : ''),
  );
  const total = phases.flatMap(({ tasks }) => tasks).length;
  return [
    passage(
      'heading',
      `${oneLine(plan.plan.title)}: ${done(phases)} of ${count(total, 'step')} done`,
      phases.length > 1 ? lines : [],
    ),
    ...section(
      'plain',
      'Decided',
      claims.flatMap(({ decisions }) => decisions.map((text) => oneLine(text, 300))),
    ),
    ...section(
      'warn',
      'Not verified',
      unverifiedOf(built).map(({ text, evidence }) => `${oneLine(text, 160)} — ${oneLine(evidence)}`),
    ),
    ...proofSection(built.jobs),
    ...section('warn', 'Remarks', remarks),
    ...section(
      'plain',
      'Follow-ups',
      claims.flatMap(({ followUps }) => followUps.map((text) => oneLine(text, 300))),
    ),
    ...timeAndCost({ ...plan, endedAt: plan.checkpointAt }),
  ];
}

export function stepsEnding(
  ending: EndingOf<'checkpoint' | 'steps-waiting' | 'finalized'>,
  summary: RunSummary,
): Message[] {
  if (ending.kind === 'checkpoint')
    return [
      passage('good', `✓ Checkpoint: ${phaseName(ending.after)} is done. Next is ${phaseName(ending.next)}.`),
      ...goOn(summary, 'To go on, in a fresh conversation (--continue stops at no checkpoint):'),
    ];
  if (ending.kind === 'steps-waiting') {
    const lines = ending.steps.flatMap(({ n, text, blockedBy }) => [
      `Step ${n}, ${blockedBy === null ? 'MANUAL' : 'BLOCKED'}: ${oneLine(text)}`,
      ...quoted(blockedBy ?? ''),
    ]);
    return [
      passage('warn', `! Paused: ${phaseName(ending.phase)} waits for you.`, lines),
      ...goOn(summary, 'Remove the cause, or do a step yourself and mark it with [x] after its number. Then run:'),
    ];
  }
  const gaps = [
    ...ending.unfinished.map(
      ({ phase, steps }) => `${phaseName(phase)} is unfinished: step ${list(steps.map(({ n }) => n))}`,
    ),
    ...ending.checks
      .filter(({ ok }) => !ok)
      .flatMap(({ command, excerpt }) => [`${oneLine(command)} failed`, ...quoted(excerpt, 10)]),
    ...ending.criteria
      .filter(({ verdict }) => verdict !== 'MET')
      .map(
        ({ text, verdict, evidence }) =>
          `${verdict ?? 'Not reviewed'}: ${oneLine(text)}${evidence ? ` — ${oneLine(evidence)}` : ''}`,
      ),
    ...(ending.flags ?? []).map(({ id, message }) => `Flagged: ${oneLine(message)} (${id})`),
  ];
  if (ending.completed)
    return [passage('good', `✓ Completed: ${criteriaMet(ending)}. The Completion Report is in the plan.`, gaps)];
  return [
    passage('bad', '✗ Not completed. The status is in-progress, and the Completion Report says why.', gaps),
    ...goOn(
      without(summary, '--finalize'),
      ending.unfinished.length > 0 ? 'To build the rest:' : 'Fix that, or add steps for it. Then run:',
    ),
  ];
}

/** What goes under a plan's `## Completion Report`. */
export function completionReport(completion: Completion): string {
  const { completed, unfinished, checks, criteria } = completion;
  if (unfinished.length > 0) {
    const steps = unfinished.flatMap(({ phase, steps }) =>
      steps.map(
        ({ n, text: words }) =>
          `${phase === ALL_STEPS ? 'Step' : `Phase ${text(phase)}, step`} ${n}: ${text(oneLine(words, 160))}`,
      ),
    );
    return page(`Not completed: ${count(steps.length, 'step')} unmarked.`, bullets(steps));
  }
  const gaps = criteria
    .filter(({ verdict }) => verdict !== 'MET')
    .map(
      ({ text: words, verdict, evidence }) =>
        `${verdict ?? 'Not reviewed'}: ${text(words)}${evidence ? ` — ${text(evidence)}` : ''}`,
    );
  gaps.push(...(completion.flags ?? []).map(({ id, message }) => `Flagged: ${text(message)} (${id})`));
  const ran = checks.map(({ command, ok }) => `Check ${code(command)} ${ok ? 'passed' : 'failed'}.`);
  return page(
    `${completed ? 'Completed' : 'Not completed'}: every step is marked, and ${criteriaMet(completion)}.`,
    bullets([...(ran.length > 0 ? ran : ['No check command was found, so nothing was run.']), ...gaps]),
  );
}

function criteriaMet({ criteria }: Completion): string {
  if (criteria.length === 0) return 'the plan has no acceptance criteria';
  return `${criteria.filter(({ verdict }) => verdict === 'MET').length} of ${criteria.length} acceptance criteria are met`;
}
