import type { Run } from '../engine/index.ts';
import { isToDo, type Plan, type Task, type Unit, unitModules, unitState } from '../model/unit.ts';
import type { PlanSource } from '../plans/source.ts';
import { jobsThatBuilt } from '../state/history.ts';
import { openJobProblem } from '../state/resume-command.ts';
import { planStateOf, type State } from '../state/state.ts';
import { UserError } from '../system/errors.ts';
import { shellQuote, unique } from '../system/text.ts';

const ONLY_REMARKS = "Deal with the reviewer's remarks on the earlier work";

/** A finished unit with one more task, which is the user's note. Without a note, an unfinished redo keeps its own. */
export function amendedUnit(state: State, plan: string, unit: Unit, given: string): Unit {
  const open = [...state.jobs.values()].find((job) => job.plan.path === plan && job.units.has(unit.id));
  if (open && (open.redo === undefined || (given && given !== open.redo)))
    throw new UserError('tree', openJobProblem(open));
  if (unitState(unit) === 'open' || !unit.tasks.some(({ status }) => status === 'done'))
    throw new UserError('usage', {
      message: `${unit.id} is not built yet, so there is nothing to redo.`,
      hint: '`phase-run status` shows how to build it.',
    });
  const remarks = remarksOn(state, plan, unit.id);
  if (!given && !open && remarks.length === 0)
    throw new UserError('usage', {
      message: `The reviewer left no remarks on ${unit.id}, so say what should change.`,
      hint: `phase-run redo ${shellQuote(unit.id)} --note "…"`,
    });
  const note = given || open?.redo || ONLY_REMARKS;
  const n = Math.max(...unit.tasks.map((task) => task.n)) + 1;
  const task: Task = { n, text: note, status: 'open', modules: unitModules(unit), references: [], line: unit.line };
  return { ...unit, tasks: [...unit.tasks, task], redo: { note, remarks } };
}

/**
 * The plan as a workflow sees it during a redo: the unit is open until this run has passed it.
 * The file keeps its ticks throughout, as the work that earned them is still there however the redo ends.
 */
export function withRedo<Source extends PlanSource>(run: Run, source: Source, amended: Unit): Source {
  const read = (): Plan => {
    const plan = { ...source.read(), active: [amended.id] };
    const hasPassed = planStateOf(run.state, plan.path).passed.get(amended.id)?.run === run.id;
    const tasks = amended.tasks.map((task): Task => (hasPassed && isToDo(task) ? { ...task, status: 'done' } : task));
    const at = plan.units.findIndex(({ id }) => id === amended.id);
    // An archived task is no longer in its list.
    const unit = { ...(plan.units[at] ?? amended), tasks, mustUpdate: undefined, redo: amended.redo };
    return { ...plan, units: at < 0 ? [...plan.units, unit] : plan.units.with(at, unit) };
  };
  return { ...source, read, closedByAgent: false };
}

function remarksOn({ past }: State, plan: string, id: string): string[] {
  const { findings = [], verdicts = [] } = jobsThatBuilt(past, plan, id).at(-1)?.review ?? {};
  return unique([
    ...findings.filter(({ units }) => units.includes(id)).map(({ message }) => message),
    ...verdicts
      .filter(({ unit, verdict }) => unit === id && verdict !== 'MET')
      .map(({ text, verdict, evidence }) => `"${text}" was ${verdict}: ${evidence}`),
  ]);
}
