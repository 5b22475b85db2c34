import type { FailedAgent, Question } from '../model/endings.ts';
import type { Entry } from '../model/events.ts';
import type { JobId } from '../model/job.ts';
import type { ProofTree } from '../model/proof.ts';
import type { AgentFailure, GateName, Role, Usage } from '../model/records.ts';
import { withoutProgress } from './task-progress.ts';

export interface CallSummary {
  id: string;
  role: Role;
  units: string[];
  agent: string;
  /** Null while the call runs. */
  ms: number | null;
  usage: Usage | null;
  failure?: AgentFailure;
}

type Detail =
  /** `task` and `action` are the latest that its agent reported. */
  | ({ kind: 'call'; model?: string; dir: string; attempt: number; task?: number; action?: string } & CallSummary)
  /** A `merged` check runs on its job's work merged with the checkout, and one with `proof` on another tree. */
  | { kind: 'check'; command: string; merged: boolean; proof?: { unit: string; on: ProofTree } }
  /** The job is in the merge queue. */
  | { kind: 'merge'; units: string[] }
  /** Dependencies are being installed in the workspace at `root`. */
  | { kind: 'install'; root: string }
  | { kind: 'browser' }
  | ({ kind: 'wait'; until: number } & FailedAgent)
  | { kind: 'question'; question: Question }
  | { kind: 'retry'; unit: string; gate: GateName; attempt: number };

/** Something that a run did or waited for. Times are epoch milliseconds, and `to` is null until it ends. */
export type Operation = Detail & { job?: JobId; worker?: string; from: number; to: number | null; failed?: boolean };

export interface Operations {
  /** Every operation, in the order in which they began. */
  timeline: Operation[];
  /** Those that have not ended. A call's key is its id. */
  running: Map<string, Operation>;
  /** The jobs that the merge queue has sent back. The first time is not counted as an attempt. */
  sentBack: Set<JobId>;
}

export function runningOf<K extends Operation['kind']>({ running }: Operations, kind: K): (Operation & { kind: K })[] {
  return [...running.values()].filter((one): one is Operation & { kind: K } => one.kind === kind);
}

/** The question that has waited longest for its answer. */
export function openQuestion(operations: Operations): Question | undefined {
  return runningOf(operations, 'question')[0]?.question;
}

/** The number of a call or a unit's turn, less the first return from the merge queue. */
export function countedAttempt({ sentBack }: Operations, { job, attempt }: { job?: JobId; attempt: number }): number {
  return job && attempt > 1 && sentBack.has(job) ? attempt - 1 : attempt;
}

export function applyToOperations(operations: Operations, entry: Entry): void {
  const { timeline, running } = operations;
  const { job } = entry;
  const at = Date.parse(entry.ts);
  const inJob = (name: string): string => (job ? `${job} ${name}` : name);
  const end = (key: string, outcome: object = {}): void => {
    Object.assign(running.get(key) ?? {}, { to: at }, outcome);
    running.delete(key);
  };
  const begin = (key: string, detail: Detail): void => {
    end(key);
    const operation: Operation = { job, ...(entry.worker && { worker: entry.worker }), from: at, to: null, ...detail };
    timeline.push(operation);
    running.set(key, operation);
  };
  switch (entry.type) {
    case 'call.started': {
      const { call: id, role, units, agent, model, dir } = entry;
      const attempt = countedAttempt(operations, entry);
      begin(id, { kind: 'call', id, role, units, agent, model, dir, attempt, ms: null, usage: null });
      break;
    }
    case 'call.activity': {
      const call = running.get(entry.call);
      if (call?.kind === 'call') call.action = withoutProgress(entry.text) || call.action;
      break;
    }
    case 'task.progress':
      for (const call of runningOf(operations, 'call'))
        if (call.units[0] === entry.unit && entry.state === 'start') call.task = entry.n;
      break;
    case 'call.finished': {
      const { ms, usage, failure } = entry;
      end(entry.call, { ms, usage, failure, failed: Boolean(failure), action: undefined });
      break;
    }
    case 'check.started':
      begin(inJob(`check ${entry.command}`), {
        kind: 'check',
        command: entry.command,
        merged: running.has(inJob('merge')),
      });
      break;
    case 'check.finished':
      end(inJob(`check ${entry.result.command}`), { failed: !entry.result.ok });
      break;
    case 'prove.started': {
      const { command, unit, on } = entry;
      begin(inJob('prove'), { kind: 'check', command, merged: false, proof: { unit, on } });
      break;
    }
    case 'prove.finished':
      end(inJob('prove'));
      break;
    case 'gate.started':
      if (entry.gate === 'wave_test') begin(inJob('browser'), { kind: 'browser' });
      if (entry.gate === 'merge') begin(inJob('merge'), { kind: 'merge', units: entry.units });
      break;
    case 'gate.finished':
      end(inJob(entry.result.gate === 'merge' ? 'merge' : 'browser'), { failed: entry.result.status === 'FAIL' });
      break;
    case 'install.started':
      begin(`install ${entry.root}`, { kind: 'install', root: entry.root });
      break;
    case 'install.finished':
      end(`install ${entry.root}`);
      break;
    case 'unit.noted':
    case 'park.started':
    case 'wave.stopped':
      end(inJob('merge'));
      break;
    case 'gate.broke':
    case 'gate.idle':
      end(inJob('browser'), { failed: entry.type === 'gate.broke' });
      break;
    case 'gate.retried':
      if (job && entry.gate === 'merge') operations.sentBack.add(job);
      for (const unit of entry.units)
        timeline.push({ kind: 'retry', job, unit, gate: entry.gate, attempt: entry.attempt, from: at, to: at });
      break;
    case 'wait.started':
      begin(inJob(`wait ${entry.role} ${entry.units}`), { ...entry, kind: 'wait' });
      break;
    case 'wait.finished':
      end(inJob(`wait ${entry.role} ${entry.units}`));
      break;
    case 'question.asked':
      begin(inJob('question'), { kind: 'question', question: entry.question });
      break;
    case 'question.answered':
      end(inJob('question'));
      break;
    case 'remote.assigned':
    case 'remote.returned':
      // What the last worker had begun will never end. A call that a resumed run announced again names no worker.
      for (const [key, one] of running) {
        if (one.job !== job) continue;
        if (one.kind === 'call' && job) end(key, { failed: true, ms: Math.max(0, at - one.from), action: undefined });
        else if (one.worker) end(key, { failed: true });
      }
      break;
    case 'run.ended':
      for (const key of running.keys()) end(key);
      break;
  }
}
