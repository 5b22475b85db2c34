import type { Plan, Unit } from '../../model/unit.ts';
import { compareIds, normalizeId } from '../../plans/ids.ts';
import { findPhaseFile } from '../../plans/phase/find.ts';
import { sprintWithId } from '../../plans/phase/outline.ts';
import { phaseSource } from '../../plans/phase/source.ts';
import type { PlanSource } from '../../plans/source.ts';
import { UserError } from '../../system/errors.ts';

/** The sprints of one phase that the user asked for. */
export interface Selection {
  phase: number;
  source: PlanSource;
  /** Empty for the whole phase. */
  sprints: string[];
  from?: string;
  to?: string;
}

/** Reads `4`, `4.2` and `4 5`. `from` and `to` narrow the phase that they name. */
export function select(
  workspaceRoot: string,
  targets: string[],
  range: { from?: string; to?: string } = {},
): Selection[] {
  const sprints = new Map<number, string[]>();
  for (const target of targets) sprints.set(phaseOf(target), [...(sprints.get(phaseOf(target)) ?? []), target]);
  const [from, to] = [range.from, range.to].map((id) => {
    if (id === undefined || (sprints.has(phaseOf(id)) && id.includes('.'))) return id && normalizeId(id);
    throw new UserError('usage', {
      message: `"${id}" is not a sprint of phase ${[...sprints.keys()].join(' or ')}.`,
      hint: `--from and --to take a sprint id, such as ${phaseOf(targets[0] ?? '1')}.2.`,
    });
  });
  if (from && to && compareIds(from, to) > 0) {
    throw new UserError('usage', { message: `--from ${from} comes after --to ${to}.`, hint: 'Swap them.' });
  }
  return [...sprints]
    .filter(([phase]) => phase >= (from ? phaseOf(from) : phase) && phase <= (to ? phaseOf(to) : phase))
    .map(([phase, ids]) => ({
      phase,
      source: phaseSource(findPhaseFile(workspaceRoot, phase)),
      sprints: ids.every((id) => id.includes('.')) ? ids.map(normalizeId) : [],
      from: from && phaseOf(from) === phase ? from : undefined,
      to: to && phaseOf(to) === phase ? to : undefined,
    }));
}

/** The selected units, open or not. */
export function selectedUnits(selection: Selection, plan: Plan): Unit[] {
  const ids = new Set(plan.units.map((unit) => unit.id));
  const position = (id: string): number => {
    // "## Sprint 2" in phase 4 is selected as 4.2.
    const found = sprintWithId(id, ids) ?? sprintWithId(id.replace(/^\d+\./, ''), ids);
    const at = plan.units.findIndex((unit) => unit.id === found);
    if (at >= 0) return at;
    throw new UserError('usage', {
      file: plan.path,
      message: `Phase ${selection.phase} has no sprint ${id}.`,
      hint: `Its sprints are ${[...ids].map((other) => sprintTarget(selection.phase, other)).join(', ')}.`,
    });
  };
  const named = selection.sprints.map(position);
  const first = selection.from ? position(selection.from) : 0;
  const last = selection.to ? position(selection.to) : plan.units.length;
  return plan.units.filter((_, at) => at >= first && at <= last && (named.length === 0 || named.includes(at)));
}

/** How a sprint of this phase is named on the command line. */
export function sprintTarget(phase: number, id: string): string {
  return id.includes('.') ? id : `${phase}.${id}`;
}

function phaseOf(target: string): number {
  if (/^\d+(\.\w[\w-]*)*$/.test(target)) return Number.parseInt(target, 10);
  throw new UserError('usage', {
    message: `"${target}" is not a phase or a sprint.`,
    hint: 'Name a phase as 4, or a sprint as 4.2. `phase-run --help` lists the commands.',
  });
}
