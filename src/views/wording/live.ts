import type { Operation } from '../../state/operations.ts';
import { runningOf } from '../../state/operations.ts';
import { type RunSummary, workerOf } from '../../state/run-summary.ts';
import { oneLine } from '../../system/text.ts';
import { compact, duration, list, money, ticking } from '../format.ts';
import { tally } from '../usage.ts';
import { ROLE_NAMES } from './names.ts';
import { proofRunText } from './proof.ts';
import { checkName } from './steps.ts';
import { costText } from './usage.ts';
import { wordsOf } from './workflows.ts';
import { installName } from './workspaces.ts';

/** One thing under way. `time` is kept whole when the rest is cut. */
interface LiveRow {
  text: string;
  time: string;
  detail?: string;
}

/** How far the run is through what it set out to do. */
export function liveProgress({ plans, workflow, feature }: RunSummary): { done: number; total: number; noun: string } {
  const plan = plans.at(-1);
  // A feature's evaluation is the last of its stages.
  const planned = new Set([
    ...(plan?.schedule?.waves.flat() ?? []),
    // A landing that this run finished for an earlier one is in no schedule.
    ...(plan?.jobs.flatMap(({ isLanding, units }) => (isLanding ? units : [])) ?? []),
    ...(feature && !feature.schedule.options.onlyPhases ? [feature.schedule.id] : []),
  ]);
  const over = new Set(plan?.jobs.flatMap(({ outcome, units }) => (outcome === 'open' ? [] : units)));
  const noun = `${wordsOf(workflow).stage}s`;
  return { done: [...planned].filter((id) => over.has(id)).length, total: planned.size, noun };
}

/** The time and the cost so far, each against its budget. */
export function liveSpending({ calls, startedAt, budget }: RunSummary, time: number): string[] {
  const used = tally(calls.filter(({ ms }) => ms !== null));
  const tokens = [used.inputTokens, used.cachedTokens, used.outputTokens].reduce(
    (sum, { reported }) => sum + (reported ?? 0),
    0,
  );
  const of = (limit: number | undefined, show: (amount: number) => string): string =>
    limit === undefined ? '' : ` of ${show(limit)}`;
  return [
    ticking(time - Date.parse(startedAt ?? '')) + of(budget.ms, duration),
    ...(used.calls > 0 || budget.costUsd !== undefined ? [costText(used.costUsd) + of(budget.costUsd, money)] : []),
    ...(budget.tokens === undefined ? [] : [`${compact(tokens)}${of(budget.tokens, compact)} tokens`]),
  ];
}

export function liveRow(operation: Operation, summary: RunSummary, time: number): LiveRow | null {
  const row = plainRow(operation, summary, time);
  const worker = workerOf(summary, operation);
  return row && worker ? { ...row, time: `${row.time} on ${oneLine(worker, 32)}` } : row;
}

function plainRow(operation: Operation, summary: RunSummary, time: number): LiveRow | null {
  const { plans } = summary;
  const since = ticking(time - operation.from);
  if (operation.kind === 'check' && operation.proof)
    return { text: proofRunText({ ...operation.proof, command: operation.command }), time: since };
  if (operation.kind === 'check')
    return { text: `${checkName(operation, summary)}: ${oneLine(operation.command)}`, time: since };
  if (operation.kind === 'merge') {
    const isChecked = runningOf(summary, 'check').some(({ job }) => job === operation.job);
    return isChecked ? null : { text: `${list(operation.units)} — in the merge queue`, time: since };
  }
  if (operation.kind === 'install') return { text: installName(operation.root), time: since };
  if (operation.kind === 'wait') {
    const text = `${list(operation.units)} waits for ${oneLine(operation.agent, 40)}`;
    return { text, time: `going on in ${ticking(operation.until - time + 999)}`, detail: 'Ctrl-C stops safely' };
  }
  if (operation.kind !== 'call') return null;
  const { role, units, agent, task, action, from } = operation;
  const unit = plans.at(-1)?.schedule?.units.find(({ id }) => id === units[0]);
  const current = unit?.tasks.find(({ n }) => n === task);
  const work = current ? `task ${current.n}: ${oneLine(current.text)}` : oneLine(unit?.title ?? '');
  const what = role !== 'implement' ? `the ${ROLE_NAMES[role]} is at work` : work === units[0] ? 'implementing' : work;
  return {
    text: `${list(units)}${units.length > 0 ? ' — ' : ''}${what}`,
    time: `${oneLine(agent, 16)} ${ticking(time - from)}`,
    detail: action && oneLine(action, 400),
  };
}
