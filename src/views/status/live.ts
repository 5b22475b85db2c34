import type { RecordedRun } from '../../commands/status/runs.ts';
import type { Role } from '../../model/records.ts';
import { openQuestion, runningOf } from '../../state/operations.ts';
import { openInWorkspaces, workerOf } from '../../state/run-summary.ts';
import { oneLine } from '../../system/text.ts';
import { shellLine } from '../format.ts';
import { tally } from '../usage.ts';
import { agentHeadline } from '../wording/causes.ts';
import { promptFor } from '../wording/questions.ts';
import { summaryOf, treeName } from './recorded.ts';

export interface LiveRun {
  id: string;
  command: string;
  pid: number;
  /** Null for the tree that the command was started in. */
  where: string | null;
  startedAt: string;
  ms: number;
  /** What the calls that have come back reported. */
  costUsd: number | null;
  maxCostUsd: number | null;
  agents: { role: Role; agent: string; units: string[]; attempt: number; ms: number; worker?: string }[];
  check: string | null;
  /** Under --isolate: where each open job is, and the units that wait to land. */
  workspaces: { units: string[]; path: string; worker?: string }[];
  mergeQueue: string[];
  /** The workspaces whose dependencies are being installed. */
  installing: string[];
  waits: { until: string; cause: string }[];
  /** The latest of `waits`. */
  wait: LiveRun['waits'][number] | null;
  question: string | null;
}

/** What a live run is doing at this moment. */
export function liveRun(run: RecordedRun, now: number): LiveRun {
  const { started, tree } = run;
  const summary = summaryOf(run);
  const { calls } = summary;
  const check = runningOf(summary, 'check').at(-1);
  const question = openQuestion(summary);
  const waits = runningOf(summary, 'wait').map((wait) => ({
    until: new Date(wait.until).toISOString(),
    cause: agentHeadline(wait),
  }));
  return {
    id: started.run,
    command: shellLine(started.command),
    pid: started.pid,
    where: tree.here ? null : treeName(tree),
    startedAt: started.ts,
    ms: now - Date.parse(started.ts),
    costUsd: calls.length > 0 ? tally(calls).costUsd.reported : null,
    maxCostUsd: started.budget?.costUsd ?? null,
    agents: runningOf(summary, 'call').map((call) => ({
      role: call.role,
      agent: call.agent,
      units: call.units,
      attempt: call.attempt,
      ms: now - call.from,
      worker: workerOf(summary, call),
    })),
    check: check ? oneLine(check.command) : null,
    workspaces: openInWorkspaces(summary).map(({ units, workspace = '', worker, isWithWorker }) => ({
      units,
      path: workspace,
      worker: isWithWorker ? worker : undefined,
    })),
    installing: runningOf(summary, 'install').map(({ root }) => root),
    mergeQueue: runningOf(summary, 'merge').flatMap(({ units }) => units),
    waits,
    wait: waits.at(-1) ?? null,
    question: question ? promptFor(question, started.root).message : null,
  };
}
