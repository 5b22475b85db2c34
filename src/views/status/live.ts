import type { Role } from '../../journal/records.ts';
import { oneLine } from '../../system/text.ts';
import type { RecordedRun } from '../../workflows/standing/runs.ts';
import { summaryOf, treeName } from '../report/run.ts';
import { tally } from '../usage.ts';
import { agentHeadline } from '../wording/causes.ts';
import { promptFor } from '../wording/questions.ts';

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
  agents: { role: Role; agent: string; units: string[]; attempt: number; ms: number }[];
  check: string | null;
  wait: { until: string; cause: string } | null;
  question: string | null;
}

/** What a live run is doing at this moment. */
export function liveRun(run: RecordedRun, now: number): LiveRun {
  const { started, tree } = run;
  const agents = new Map<string, LiveRun['agents'][number]>();
  const doing: Pick<LiveRun, 'check' | 'wait' | 'question'> = { check: null, wait: null, question: null };
  for (const entry of run.entries) {
    if (entry.type === 'call.started') {
      const { role, agent, units, attempt } = entry;
      agents.set(entry.call, { role, agent, units, attempt, ms: now - Date.parse(entry.ts) });
    } else if (entry.type === 'call.finished') agents.delete(entry.call);
    else if (entry.type === 'check.started') doing.check = oneLine(entry.command);
    else if (entry.type === 'check.finished') doing.check = null;
    else if (entry.type === 'wait.started')
      doing.wait = { until: new Date(entry.until).toISOString(), cause: agentHeadline(entry) };
    else if (entry.type === 'wait.finished') doing.wait = null;
    else if (entry.type === 'question.asked') doing.question = promptFor(entry.question, started.root).message;
    else if (entry.type === 'question.answered') doing.question = null;
  }
  const { calls } = summaryOf(run);
  return {
    id: started.run,
    command: oneLine(started.command, 4096),
    pid: started.pid,
    where: tree.here ? null : treeName(tree),
    startedAt: started.ts,
    ms: now - Date.parse(started.ts),
    costUsd: calls.length > 0 ? tally(calls).costUsd.reported : null,
    maxCostUsd: started.budget?.costUsd ?? null,
    agents: [...agents.values()],
    ...doing,
  };
}
