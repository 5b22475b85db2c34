import { commitPlan, Halt, markBetweenLandings, type Run } from '../../engine/index.ts';
import type { BlockedTask } from '../../model/endings.ts';
import type { Mark, TaskStatus } from '../../model/unit.ts';
import type { PlanSource } from '../../plans/source.ts';
import { checkoutJob, isolatedJobs, isolatedUnits, planStateOf } from '../../state/state.ts';
import type { OnBlocked, PhaseOptions } from './options.ts';
import { type Selection, selectedUnits } from './selection.ts';

export const STATUS_FOR: Record<OnBlocked, TaskStatus> = {
  stop: 'blocked',
  defer: 'deferred',
  cut: 'cut',
  manual: 'manual',
};

/** `--on-blocked` also settles what an earlier run left blocked, so that no agent is sent to a task that the user has declined. */
export async function settleEarlierBlockers(run: Run, selection: Selection, options: PhaseOptions): Promise<void> {
  const { onBlocked = 'stop' } = options;
  if (onBlocked === 'stop') return;
  const isolated = isolatedUnits(run.state, selection.source.path);
  const units = selectedUnits(selection, selection.source.read()).filter(
    ({ id }) => !checkoutJob(run.state)?.units.has(id) && !isolated.includes(id),
  );
  const status = STATUS_FOR[onBlocked];
  const marks = units.flatMap(({ id: unit, tasks }) =>
    tasks.filter((task) => task.status === 'blocked').map(({ n, text }) => ({ unit, n, text, status })),
  );
  await settle(run, selection.source, marks, options);
}

/** No further wave starts while the last one left a task blocked. A rerun leaves it blocked, and so still to do. Returns the tasks that `--keep-going` goes past. */
export async function settleBlockers(
  run: Run,
  source: PlanSource,
  marks: Mark[],
  options: PhaseOptions,
): Promise<BlockedTask[]> {
  const blocked = marks.filter((mark) => mark.status === 'blocked');
  if (blocked.length === 0) return [];
  const { claims } = planStateOf(run.state, source.path);
  const tasks = blocked.map(({ unit, n, text }) => ({ unit, n, text, reason: claims.get(unit)?.reasons[n] ?? '' }));
  if (options.keepGoing) return tasks;
  const answer = options.onBlocked ?? (await run.ask({ kind: 'blocked', tasks }));
  if (answer === 'stop') throw new Halt({ kind: 'blocked', tasks });
  if (answer !== 'rerun')
    await settle(
      run,
      source,
      blocked.map((mark) => ({ ...mark, status: STATUS_FOR[answer] })),
      options,
    );
  return [];
}

/** No job may follow that would commit these marks. An open wave commits them with its own. */
async function settle(run: Run, source: PlanSource, marks: Mark[], { commit, isolate }: PhaseOptions): Promise<void> {
  if (marks.length === 0) return;
  const commits = commit && !checkoutJob(run.state);
  if (isolate || isolatedJobs(run.state).length > 0) await markBetweenLandings(run, source, marks, commits);
  else if (source.mark(marks) > 0 && commits) await commitPlan(run, source.read(), 'decision');
}
