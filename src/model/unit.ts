import type { Problem } from './problem.ts';

export type TaskStatus = 'open' | 'active' | 'done' | 'blocked' | 'manual' | 'cut' | 'deferred';
export type UnitState = 'open' | 'complete' | 'manual';

export interface Task {
  n: number;
  text: string;
  status: TaskStatus;
  /** Files, folders and globs that the task may touch, relative to the app root. */
  modules: string[];
  references: string[];
  line: number;
}

export interface Check {
  command: string;
  /** Its failure is PARTIAL rather than FAIL. */
  optional: boolean;
}

export interface UnitUi {
  /** The unit builds an interface and goes to the wave test. */
  enabled: boolean;
  routes: string[];
  viewports: number[];
  skills: string[];
  /** For the wave test. The asserts of a unit that is not `enabled` are among its criteria instead. */
  asserts: string[];
}

/** The agent and model that a unit names for its implementer. `line` is that of the agent. */
export interface Implementer {
  agent?: string;
  model?: string;
  line?: number;
}

/** What every plan format reads into, and all that the engine knows of a plan. */
export interface Unit {
  id: string;
  title: string;
  goal: string;
  /** The unit's own markdown. */
  text: string;
  /** Changes when the unit's text does, and not when one of its tasks is marked. */
  digest: string;
  tasks: Task[];
  criteria: string[];
  checks: Check[];
  /** Ids of the units it declares that it needs, in this plan or another. */
  dependsOn: string[];
  /** It declares nothing readable about dependencies, so it waits for the open unit before it. */
  followsPrevious: boolean;
  ui: UnitUi;
  implementer?: Implementer;
  /** The absolute path of a file of its own, which `text` includes. */
  detailFile?: string;
  /** Documents that it says to update, relative to the project root. They must be in its diff. */
  mustUpdate?: string[];
  /** In a task list: the heading of its phase. */
  phase?: string;
  /** The tests that it adds must fail for now, and pass by the end of its phase, or else of the list. */
  testFirst?: boolean;
  /** It has criteria and no tasks, and they have yet to be accepted. */
  unproven?: boolean;
  /** It is finished, and is being amended. Its last task, which the plan does not have, is the user's `note`. */
  redo?: { note: string; remarks: string[] };
  line: number;
}

export interface Plan {
  /** The name of its format, as plans/formats.ts lists it. */
  format: string;
  /** Absolute. */
  path: string;
  title: string;
  /** The text that belongs to no unit, which every implementer gets. */
  context: string;
  units: Unit[];
  /** The ids that a run keeps to, where the plan has an active part. */
  active?: string[];
  /** For a task list: runs of tasks that may run together, in order. */
  stages?: string[][];
  /** For a task list: the ids of tasks that are deferred or wait for a person. What depends on one waits too. */
  onHold?: string[];
  warnings: Problem[];
  /** Its checkboxes and task rows that are no task, no part of one and no criterion. */
  leftOut?: LeftOut[];
}

/** A checkbox or a task row that no run builds or checks. */
export interface LeftOut {
  file: string;
  line: number;
  text: string;
  open: boolean;
  /** Follows "left out:", for one box or for many: `under "Out of Scope"`. */
  reason: string;
}

/** A status to write, for the task that had this text when it was judged. */
export interface Mark {
  unit: string;
  n: number;
  text: string;
  status: TaskStatus;
}

/** What a unit has where its format says nothing. */
export function blankUnit(): Omit<Unit, 'id' | 'title' | 'text' | 'digest' | 'line'> {
  return {
    goal: '',
    tasks: [],
    criteria: [],
    checks: [],
    dependsOn: [],
    followsPrevious: true,
    ui: { enabled: false, routes: [], viewports: [], skills: [], asserts: [] },
  };
}

export function isToDo(task: Pick<Task, 'status'>): boolean {
  return task.status === 'open' || task.status === 'active' || task.status === 'blocked';
}

export function unitState(unit: { tasks: Pick<Task, 'status'>[] }): UnitState {
  if (unit.tasks.some(isToDo)) return 'open';
  return unit.tasks.some((task) => task.status === 'manual') ? 'manual' : 'complete';
}

/** No agent has work in it, and nothing of it is built: it waits for a person. */
export function isAllManual(unit: { tasks: Pick<Task, 'status'>[] }): boolean {
  return unitState(unit) === 'manual' && !unit.tasks.some(({ status }) => status === 'done');
}

export function unitModules(unit: Unit): string[] {
  const live = unit.tasks.filter((task) => task.status !== 'cut' && task.status !== 'deferred');
  return [...new Set(live.flatMap((task) => task.modules))];
}

/** The public shape of a unit, in `--json` output and in an agent's request file. */
export interface UnitJson {
  id: string;
  title: string;
  state: UnitState;
  ui: boolean;
  dependsOn: string[];
  tasks: Pick<Task, 'n' | 'text' | 'status' | 'modules'>[];
  criteria: string[];
  checks: string[];
  /** It is built, and `redo` is amending it. Its last task is the amendment. */
  redo?: true;
}

export function unitJson(unit: Unit, tasks: Task[] = unit.tasks): UnitJson {
  return {
    id: unit.id,
    title: unit.title,
    state: unit.unproven ? 'open' : unitState(unit),
    ui: unit.ui.enabled,
    dependsOn: unit.dependsOn,
    tasks: tasks.map(({ n, text, status, modules }) => ({ n, text, status, modules })),
    criteria: unit.criteria,
    checks: unit.checks.map((check) => check.command),
    ...(unit.redo && { redo: true }),
  };
}

/** What names a plan in the journal. */
export function planRef({ format, path, title }: Plan): Pick<Plan, 'format' | 'path' | 'title'> {
  return { format, path, title };
}
