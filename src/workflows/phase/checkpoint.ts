import type { Run } from '../../engine/index.ts';
import type { Checkpoint } from '../../model/plan-reports.ts';
import { unitJson } from '../../model/unit.ts';
import { findPhases } from '../../plans/phase/find.ts';
import { phaseSource } from '../../plans/phase/source.ts';
import { readablePlan } from '../../plans/source.ts';
import { planStateOf } from '../../state/state.ts';
import { unique } from '../../system/text.ts';
import { isOpen, openUnits, phaseRef } from './schedule.ts';
import { type Selection, select } from './selection.ts';

/** Reports on a phase as its file now stands. Returns the next phase, if this one is finished and there is one. */
export function checkpoint(run: Run, selection: Selection): Checkpoint['next'] {
  const plan = readablePlan(selection.source);
  if (!plan) return undefined;
  const next = plan.units.some(isOpen) ? undefined : nextPhase(run.project.workspaceRoot, selection.phase);
  const memory = planStateOf(run.state, plan.path);
  const claims = Object.fromEntries(memory.claims);
  const built = plan.units.filter((unit) => !isOpen(unit)).flatMap((unit) => memory.passed.get(unit.id) ?? []);
  const earlier = unique(built).filter((wave) => wave.run !== run.id);
  // A redo's note stands as the unit's last task, but is none of the plan's.
  const units = plan.units.map((unit) =>
    unitJson(unit.redo && !isOpen(unit) ? { ...unit, tasks: unit.tasks.slice(0, -1) } : unit),
  );
  run.emit({
    type: 'plan.checkpoint',
    checkpoint: { plan: phaseRef(selection, plan), units, leftOut: plan.leftOut, claims, earlier, next },
  });
  return next;
}

/** What `--continue` would go on to, if every sprint passed. */
export function withLaterPhases(workspaceRoot: string, selections: Selection[]): Selection[] {
  const last = selections.at(-1) as Selection;
  const plan = last.source.read();
  const isWhole = openUnits(last, plan).length === plan.units.filter(isOpen).length;
  const next = isWhole ? nextPhase(workspaceRoot, last.phase) : undefined;
  return next
    ? withLaterPhases(workspaceRoot, [...selections, ...select(workspaceRoot, [String(next.phase)])])
    : selections;
}

/** The first later phase with something open. One that cannot be read is named too, so that running it says why. */
function nextPhase(workspaceRoot: string, after: number): Checkpoint['next'] {
  const later = [...findPhases(workspaceRoot)].filter(([phase]) => phase > after).sort((a, b) => a[0] - b[0]);
  for (const [phase, [path]] of later) {
    const plan = readablePlan(phaseSource(path as string));
    if (!plan) return { phase, title: '', units: [], goal: '' };
    const open = plan.units.filter(isOpen);
    if (open[0])
      return { phase, title: plan.title, units: open.map(({ id, title }) => ({ id, title })), goal: open[0].goal };
  }
  return undefined;
}
