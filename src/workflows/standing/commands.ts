import { hasFlag, retyped } from '../../engine/commands.ts';
import type { Entry, EventOf } from '../../journal/events.ts';
import type { Schedule } from '../../journal/payloads.ts';
import { shellQuote } from '../../system/text.ts';
import type { Records } from './runs.ts';

/** A run's command, as it must be typed in the current folder. */
export function resumeCommand(
  {
    started,
    entries = [],
    tree,
  }: { started: EventOf<'run.started'>; entries?: Entry[]; tree: Pick<Records, 'here' | 'root'> },
  plan: Schedule | undefined = entries.findLast((entry) => entry.type === 'plan.scheduled')?.schedule,
): string {
  const isElsewhere = !tree.here && tree.root !== null && !hasFlag(started.command, '--worktree');
  const cwd = isElsewhere ? started.root : process.cwd();
  const paths = plan && started.workflow !== 'phase' ? [plan.plan.path, plan.feature?.folder ?? ''] : [];
  return `${isElsewhere ? `cd ${shellQuote(cwd)} && ` : ''}${retyped(started.command, paths, cwd)}`;
}
