import type { EventOf } from '../../model/events.ts';
import type { Schedule } from '../../model/plan-reports.ts';
import { argvFrom, type CommandLine, hasFlag } from '../../state/resume-command.ts';
import type { RecordedRun, Records } from './runs.ts';

/** A run's command, as it must be typed in the current folder. */
export function resumeCommand({ started, tree, entries }: RecordedRun): CommandLine {
  return commandFromHere(started, tree, entries.findLast((entry) => entry.type === 'plan.scheduled')?.schedule);
}

/** The same from a run's parts. `plan` is the last that it scheduled. */
export function commandFromHere(
  started: EventOf<'run.started'>,
  tree: Pick<Records, 'here' | 'root'>,
  plan: Schedule | undefined,
): CommandLine {
  const isElsewhere = !tree.here && tree.root !== null && !hasFlag(started.argv, '--worktree');
  const cd = isElsewhere ? started.root : undefined;
  const paths = plan && started.workflow !== 'phase' ? [plan.plan.path, plan.feature?.folder ?? ''] : [];
  return { cd, argv: argvFrom(cd ?? process.cwd(), started, paths) };
}
