import { oneLine } from '../../system/text.ts';
import { list } from '../format.ts';
import type { NextStep } from '../wording/passage.ts';
import type { Status, Waiting } from './model.ts';

type Plan = Status['plans'][number];

export const DRAFT_NEXT = {
  lead: '✓ Every plan is built. To draft the next:',
  command: 'phase-run new "what to build"',
};

export function isStop({ kind }: Waiting): boolean {
  return kind === 'paused' || kind === 'failed';
}

/** What `status` ends with: the one thing to do next in the project. */
export function nextStepOf(status: Status): NextStep {
  const { plans, runs, waiting } = status;
  const byHand = (lead: string): NextStep => ({ lead, command: null });
  const asking = runs.find(({ question }) => question);
  if (asking) return byHand(`Answer the question of the run with pid ${asking.pid}.`);
  if (runs.length > 0) return { lead: 'To follow the run that is going on:', command: 'phase-run log --follow' };
  const step = commandStepOf(status);
  if (step) return step;
  if (waiting.some(({ kind }) => kind === 'manual')) return byHand('Do the MANUAL tasks, and tick each in its plan.');
  // The first link of a chain is the one to name.
  const held = plans.filter(isHeld);
  const waits = (id: string): boolean => held.some(({ feature }) => feature?.id === id);
  const first = (held.find(({ feature }) => !feature?.waitsFor.some(waits)) ?? held[0])?.feature;
  if (first) return byHand(`Finish ${list(first.waitsFor)}, which ${oneLine(first.id)} waits for.`);
  if (waiting.some(({ kind }) => kind !== 'unverified')) return byHand('Deal with the items that wait for you.');
  return DRAFT_NEXT;
}

/** The same for a view of one run. Its own plans and worktree come before the rest of the project. */
export function nextStepFor(status: Status, paths: string[], worktree: string | undefined): NextStep {
  const isOwn = ({ plan }: { plan: string | null }): boolean => plan === null || paths.includes(plan);
  const own = commandStepOf({
    ...status,
    plans: status.plans.filter(({ path }) => paths.includes(path)),
    worktrees: status.worktrees.filter(({ path }) => path === worktree),
    open: status.open.filter(isOwn),
    waiting: status.waiting.filter(isOwn),
  });
  return own ?? nextStepOf(status);
}

function commandStepOf({ plans, worktrees, open, waiting }: Status): NextStep | undefined {
  const canRun = (path: string | null): boolean => !plans.some((one) => one.path === path && isHeld(one));
  const runnable = plans.filter(({ path, next }) => next && canRun(path));
  const toDo = runnable.filter(({ state }) => state === 'open');
  // A later phase usually depends on a parked one.
  const plan = toDo.find((one) => !one.hasFailedWork || one.phase !== undefined) ?? toDo[0];
  const steps: [string, string | null | undefined][] = [
    ['To see what cannot be read:', waiting.find(({ kind }) => kind === 'unreadable')?.next],
    ['To resume:', open.find((job) => canRun(job.plan))?.resume],
    ['To merge the worktree:', worktrees.find(({ state }) => state === 'ready')?.next],
    ['To resume:', waiting.find((one) => isStop(one) && canRun(one.plan))?.next],
    [`To build ${plan?.name}:`, plan?.next],
    [`To go on with ${runnable[0]?.name}:`, runnable[0]?.next],
  ];
  const [lead, command] = steps.find(([, one]) => one) ?? [];
  return lead && command ? { lead, command } : undefined;
}

/** Its command would abort, since a feature that it depends on is not done. */
function isHeld({ feature, next, ignoresDeps }: Plan): boolean {
  return Boolean(feature?.waitsFor.length && next && !ignoresDeps);
}
