import { resolve } from 'node:path';
import { recoverPlan } from '../../engine/index.ts';
import { sameUnit } from '../../gates/review/verdicts.ts';
import type { Ending } from '../../model/endings.ts';
import { blankUnit, type Task, type Unit } from '../../model/unit.ts';
import { findPhases } from '../../plans/phase/find.ts';
import { archivedText } from '../../plans/tasks/archive.ts';
import { findTaskList } from '../../plans/tasks/find.ts';
import { type TaskSource, taskSource } from '../../plans/tasks/source.ts';
import type { Project } from '../../project/project.ts';
import { builtUnits, type PastJob } from '../../state/history.ts';
import type { State } from '../../state/state.ts';
import { UserError } from '../../system/errors.ts';
import { digest } from '../../system/hash.ts';
import { oneLine } from '../../system/text.ts';
import { runPhases } from '../../workflows/phase/run.ts';
import { type Selection, select, selectedUnits } from '../../workflows/phase/selection.ts';
import { runQueue } from '../../workflows/queue/run.ts';
import { amendedUnit, withRedo } from '../../workflows/redo.ts';
import type { PhaseFlags } from '../flags.ts';
import { locateForReading, storedState } from '../location.ts';
import { withPullRequest } from '../pull-request.ts';
import { session } from '../session.ts';
import { optionsFrom as phaseOptions } from './phase.ts';
import { optionsFrom as queueOptions, type WorkFlags } from './work.ts';

/** Has a finished sprint or task amended, by the workflow that built it. */
export async function redo(wanted: string, given: PhaseFlags & WorkFlags): Promise<number> {
  const note = (given.note ?? []).join('\n').trim();
  // The note is the unit's task, so it is not said a second time.
  const flags = { ...given, note: undefined, retryParked: true };
  const location = await locateForReading();
  const state = storedState(location);
  const built = state.past.findLast((job) => builtUnits(job).some((id) => sameUnit(id, wanted)));
  if (built?.plan.format === 'feature' || built?.plan.format === 'steps')
    throw new UserError('usage', {
      message: 'redo is for sprints and for the tasks of a list.',
      hint: 'Take the work back with `phase-run undo`, change the plan, and run it again.',
    });
  const isNumbered = findPhases(location.project.workspaceRoot).has(Number(wanted.split('.')[0]));
  const isSprint = flags.tasks === undefined && (built ? built.plan.format === 'phase' : isNumbered);
  if (!isSprint) return redoTask(wanted, note, flags, state, built);
  if (!built && !wanted.includes('.'))
    throw new UserError('usage', {
      message: `${wanted} is a phase, and redo takes one sprint.`,
      hint: `Name a sprint such as ${wanted}.1. For a task with this id, add --tasks and its list.`,
    });
  return redoSprint(built && !wanted.includes('.') ? `${built.plan.phase}.${wanted}` : wanted, note, flags, state);
}

function redoSprint(target: string, note: string, flags: PhaseFlags, stored: State): Promise<number> {
  const selectionIn = (project: Project): Selection => select(project.workspaceRoot, [target])[0] as Selection;
  const amend = (state: State, selection: Selection): Unit =>
    amendedUnit(state, selection.source.path, selectedUnits(selection, selection.source.read())[0] as Unit, note);
  return session(flags, {
    workflow: 'phase',
    usesWorkers: true,
    preflight: (project) => void amend(stored, selectionIn(project)),
    work(run) {
      const selection = selectionIn(run.project);
      recoverPlan(run, selection.source);
      const source = withRedo(run, selection.source, amend(run.state, selection));
      const options = phaseOptions({ ...flags, designCheck: false, ignoreDeps: true }, run.project);
      const build = (): Promise<Ending> => runPhases(run, [{ ...selection, source }], options);
      return flags.pr ? withPullRequest(run, [selection.source.path], build) : build();
    },
  });
}

function redoTask(wanted: string, note: string, flags: WorkFlags, stored: State, built?: PastJob): Promise<number> {
  const sourceIn = ({ workspaceRoot: root }: Project): TaskSource => {
    const named = flags.tasks === undefined ? undefined : findTaskList(root, resolve(flags.tasks));
    return taskSource(named ?? built?.plan.path ?? findTaskList(root), { root });
  };
  const amend = (state: State, project: Project, source: TaskSource): Unit => {
    const unit = source.read().units.find(({ id }) => sameUnit(id, wanted)) ?? archivedUnit(project, wanted, built);
    if (unit) return amendedUnit(state, source.path, unit, note);
    throw new UserError('usage', {
      file: source.path,
      message: `There is no task ${oneLine(wanted)}.`,
      hint: 'Name a finished task, or a sprint such as 4.2.',
    });
  };
  return session(
    { ...flags, defaultAttempts: 2 },
    {
      workflow: 'queue',
      usesWorkers: true,
      preflight: (project) => void amend(stored, project, sourceIn(project)),
      work(run) {
        const source = sourceIn(run.project);
        recoverPlan(run, source);
        const amended = withRedo(run, source, amend(run.state, run.project, source));
        const build = (): Promise<Ending> => runQueue(run, amended, queueOptions(undefined, flags, run.project));
        return flags.pr ? withPullRequest(run, [source.path], build) : build();
      },
    },
  );
}

/** A task that was archived when it closed, with the criteria that its reviewer judged. */
function archivedUnit({ workspaceRoot }: Project, wanted: string, job?: PastJob): Unit | undefined {
  const id = job && builtUnits(job).find((one) => sameUnit(one, wanted));
  if (!job || !id) return undefined;
  const title = job.titles?.get(id) ?? id;
  const text = archivedText(workspaceRoot, id) ?? title;
  const criteria = (job.review?.verdicts ?? []).flatMap((one) => (one.subject === 'criterion' ? one.text : []));
  const task: Task = { n: 1, text: title, status: 'done', modules: [], references: [], line: 1 };
  return { ...blankUnit(), id, title, text, digest: digest(text), criteria, tasks: [task], line: 1 };
}
