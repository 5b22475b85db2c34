import { basename } from 'node:path';
import { oneLine } from '../../system/text.ts';
import { count, duration, indent, list, money, shownPath, table, wrapped } from '../format.ts';
import { problemLine } from '../problems.ts';
import { OUT_OF_SCOPE } from '../wording/checkpoint.ts';
import { leftOutPassages } from '../wording/left-out.ts';
import { ROLE_NAMES } from '../wording/names.ts';
import { type Message, passage, section, stepMessage } from '../wording/passage.ts';
import { wordsOf } from '../wording/workflows.ts';
import type { LiveRun } from './live.ts';
import type { Status, Waiting } from './model.ts';
import { DRAFT_NEXT, isStop, nextStepOf } from './next.ts';
import { when } from './recorded.ts';

type Wrap = (text: string, depth?: number) => string[];

const BAR = 10;
const MOST_FINISHED = 3;
const MOST_OF_A_KIND = 8;
const LABELS: Partial<Record<Waiting['kind'], string>> = {
  manual: 'MANUAL ',
  blocked: 'BLOCKED ',
  unverified: 'UNVERIFIED ',
};
const WORKTREE_WORDS = {
  running: 'running',
  unfinished: 'not finished',
  ready: 'ready to merge',
  merged: 'merged',
  missing: 'its folder or plan is gone',
};

/** Prose is wrapped to `width`. A command stays on one line, so that it can be copied. */
export function statusPassages(status: Status, root: string, width: number): Message[] {
  const wrap: Wrap = (text, depth = 0) => indent(wrapped(text, width - 2 - 2 * depth), '  '.repeat(depth));
  const { plans, runs, worktrees, open, parked } = status;
  const stopped = ({
    plan,
    units,
    where,
    workspace,
    remote,
    cause,
    since,
    resume,
  }: Status['open'][number]): string[] => [
    ...wrap(`${list(units)}, since ${when(since)}${where ? `, in ${where}` : ''}`),
    ...[cause, ...(status.waiting.find((one) => isStop(one) && one.plan === plan)?.detail ?? [])].flatMap((line) =>
      wrap(line, 1),
    ),
    ...(remote
      ? wrap(
          `${remote.worker ? `The worker ${oneLine(remote.worker)} has it` : 'It was sent to the workers'}, through ${oneLine(remote.address)}. Resuming picks up the result.`,
          1,
        )
      : []),
    ...(workspace ? [`  Workspace: ${oneLine(workspace, 4096)}`] : []),
    `  Resume: ${resume}`,
  ];
  const trees = worktrees.flatMap(({ phase, list: name, path, state, next, finish }) => [
    ...wrap(
      `${name ? `List ${oneLine(name)}` : `Phase ${phase}`}, ${finish ? `its last finish ended in ${oneLine(finish.status)}` : WORKTREE_WORDS[state]}: ${shownPath(path, root)}`,
    ),
    ...(finish?.files ? wrap(`Files: ${list(finish.files)}`, 1) : []),
    ...(next ? [`  ${next}`] : []),
  ]);
  const setAside = parked.flatMap(({ units, branch, reason, recover }) => [
    ...wrap(`${list(units)} (${reason}), on ${oneLine(branch, 500)}`),
    `  Recover: ${recover}`,
  ]);
  const waiting = status.waiting.filter((one) => !isStop(one) || !open.some(({ plan }) => plan === one.plan));
  return [
    ...section('heading', 'Plans', planLines(plans, wrap)),
    ...section(
      'good',
      'Running',
      runs.flatMap((run) => runLines(run, wrap)),
    ),
    ...section('heading', 'Worktrees', trees),
    ...section('warn', 'Stopped, with work in the tree', open.filter(({ workspace }) => !workspace).flatMap(stopped)),
    ...section(
      'warn',
      'Stopped, with work in a workspace',
      open.filter(({ workspace, remote }) => workspace && !remote).flatMap(stopped),
    ),
    ...section('warn', 'Still with a worker', open.filter(({ remote }) => remote).flatMap(stopped)),
    ...section('warn', 'Parked', setAside),
    ...section('warn', 'Waiting for you', waitingLines(waiting, wrap)),
    ...section('warn', OUT_OF_SCOPE, outOfScopeLines(status, wrap)),
    ...leftOutPassages(
      plans.flatMap((plan) => plan.leftOut ?? []),
      root,
    ).map((one) => ({ ...one, body: one.body.flatMap((line) => wrap(line)) })),
    ...section(
      'warn',
      'Not run',
      status.unnumbered.flatMap((problem) => wrap(problemLine(problem, root))),
    ),
    plans.length + runs.length + open.length > 0 ? nextPassage(status) : welcome(),
  ];
}

function planLines(plans: Status['plans'], wrap: Wrap): string[] {
  const finished = plans.filter(({ state }) => state === 'done');
  const collapse = finished.length > MOST_FINISHED;
  const names = finished.map(({ phase, feature, name }) =>
    phase === undefined ? (feature?.id ?? name) : `Phase ${phase}`,
  );
  const lines = plans.flatMap(({ workflow, name, state, done, total, next, feature }) => {
    if (state === 'done' && collapse) return [];
    if (!workflow) return state === 'running' ? wrap(`… ${name}: running`) : [`✗ ${name} does not read: ${next}`];
    const progress = `${done}/${count(total, wordsOf(workflow).counted)}`;
    if (state === 'done') return wrap(`✓ ${name} (${progress})`);
    const notes = [
      state === 'running' && 'running',
      state === 'waiting' && !feature && done < total && 'the rest is MANUAL',
      feature?.status && state !== 'running' && feature.status !== 'implementing' && oneLine(feature.status, 40),
      feature?.waitsFor.length && `waits for ${list(feature.waitsFor)}`,
    ].filter(Boolean);
    const line = `  ${bar(done, total)} ${[progress, ...notes].join(', ')}`;
    const fits = next && line.length + next.length + 4 <= 60;
    const mark = { running: '…', waiting: '!' }[state as string] ?? '·';
    return [...wrap(`${mark} ${name}`), ...(fits ? [`${line}  ${next}`] : [line, ...(next ? [`  ${next}`] : [])])];
  });
  return [...(collapse ? wrap(`✓ ${finished.length} finished: ${list(names, 6)}`) : []), ...lines];
}

/** It is empty or full only when that is so. */
function bar(done: number, total: number): string {
  const rounded = Math.min(Math.max(Math.round((BAR * done) / total), 1), BAR - 1);
  const full = done === 0 ? 0 : done >= total ? BAR : rounded;
  return '█'.repeat(full) + '░'.repeat(BAR - full);
}

function runLines(run: LiveRun, wrap: Wrap): string[] {
  const { command, pid, ms, costUsd, maxCostUsd, where, agents, check, waits, question } = run;
  const cost = `${costUsd === null ? 'no cost reported' : money(costUsd)}${maxCostUsd ? ` of ${money(maxCostUsd)}` : ''}`;
  const lines = [
    [`pid ${pid}`, duration(ms), cost, ...(where ? [`in ${where}`] : [])].join(', '),
    ...agents.map(({ role, agent, units, attempt, ms, worker }) => {
      const facts = [
        oneLine(agent, 60),
        ...(attempt > 1 ? [`attempt ${attempt}`] : []),
        duration(ms),
        ...(worker ? [`worker ${oneLine(worker)}`] : []),
      ];
      return `… ${ROLE_NAMES[role]}${units.length > 0 ? ` on ${list(units)}` : ''} (${facts.join(', ')})`;
    }),
    ...(check ? [`… checking: ${check}`] : []),
    ...run.installing.map((root) => `… installing dependencies in workspace ${basename(root)}`),
    ...(run.mergeQueue.length > 0 ? [`… in the merge queue: ${list(run.mergeQueue)}`] : []),
    ...waits.map(({ until, cause }) => `… waiting until ${when(until)}: ${cause}`),
    ...(question ? [`? It asks, in its terminal: ${question}`] : []),
  ];
  const places = run.workspaces.map(({ units, path, worker }) =>
    worker
      ? `  ${list(units)} is on the worker ${oneLine(worker)}`
      : `  Workspace of ${list(units)}: ${oneLine(path, 4096)}`,
  );
  return [command, ...lines.flatMap((line) => wrap(line, 1)), ...places];
}

function waitingLines(waiting: Waiting[], wrap: Wrap): string[] {
  const shown = new Map<Waiting['kind'], number>();
  const lines = waiting.flatMap(({ kind, text, detail, next, commands }) => {
    shown.set(kind, (shown.get(kind) ?? 0) + 1);
    if ((shown.get(kind) ?? 0) > MOST_OF_A_KIND) return [];
    return [
      ...wrap(`${LABELS[kind] ?? ''}${text}`),
      ...detail.flatMap((line) => wrap(line, 1)),
      ...indent(commands ?? (next ? [next] : [])),
    ];
  });
  const more = [...shown.values()].reduce((sum, n) => sum + Math.max(n - MOST_OF_A_KIND, 0), 0);
  return withMore(lines, more);
}

function outOfScopeLines({ outOfScope }: Status, wrap: Wrap): string[] {
  const lines = outOfScope.slice(0, MOST_OF_A_KIND).flatMap(({ units, text }) => wrap(`${list(units)}: ${text}`));
  return withMore(lines, outOfScope.length - MOST_OF_A_KIND);
}

function withMore(lines: string[], more: number): string[] {
  return more > 0 ? [...lines, `… and ${more} more, which --json lists`] : lines;
}

function nextPassage(status: Status): Message {
  const step = nextStepOf(status);
  if (step === DRAFT_NEXT) return { ...stepMessage(step), tone: 'good' };
  return passage('heading', `Next: ${step.command ?? step.lead.replace(/^./, (first) => first.toLowerCase())}`);
}

function welcome(): Message {
  return passage(
    'heading',
    'There is no plan here yet. To get started:',
    table([
      ['phase-run demo', 'watch a run; it needs no key'],
      ['phase-run init', 'set this project up'],
      ['phase-run new "an idea"', 'have an agent draft a plan'],
      ['phase-run --help', 'see every command'],
    ]),
  );
}
