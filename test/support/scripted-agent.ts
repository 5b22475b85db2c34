import { randomUUID } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer, type Server, type Socket } from 'node:net';
import { constants } from 'node:os';
import { resolve } from 'node:path';
import type { Role } from '../../src/model/records.ts';
import type { UnitJson } from '../../src/model/unit.ts';
import { AgentLink } from './agent-link.ts';
import { type Claimed, sprintResult, verifyResult, workOf } from './answers.ts';
import { type Files, within, writeFiles } from './scratch.ts';

export interface Call {
  role: Role;
  units: string[];
  attempt: number;
  prompt: string;
  request: { role: Role; attempt: number; units: UnitJson[] };
  cwd: string;
  env: Record<string, string>;
  pid: number;
}

export interface Match {
  role?: Role;
  unit?: string;
  attempt?: number;
  /** The rule is spent after this many calls. */
  times?: number;
}

/** What the agent does in one call, in this order. Paths are relative to the folder it was started in. */
export interface Step {
  /** False keeps an implementer from writing its usual file for each task. */
  work?: boolean;
  write?: Files;
  remove?: string[];
  /** Runs as a child of the agent. If it fails, so does the test. */
  sh?: string;
  /** Awaited once the work is on disk, before the answer. */
  wait?: (call: Call) => unknown;
  /** An implementer's result; by default every task in the request is completed. */
  claim?: Claimed;
  /** The reviewer's verdicts that are not MET, as `verifyResult` takes them. */
  verdicts?: Record<string, string | null>;
  /** The reviewer's FLAGS lines, such as `F1 | DISMISS | why`. */
  flags?: string[];
  /** The whole final message, in place of `claim` or `verdicts`. */
  answer?: string;
  stderr?: string;
  exit?: number;
}

const SIGNALLED = [128 + constants.signals.SIGTERM, 128 + constants.signals.SIGKILL];

type Script = Step | ((call: Call) => Step | undefined | Promise<Step | undefined>);

/** An `--agent-command` agent whose every call is decided in the test's own process. */
export class ScriptedAgent {
  /** Every call, in the order of arrival. */
  readonly calls: Call[] = [];
  /** Faults in a test's script, which the rig throws when the test ends. */
  readonly faults: unknown[] = [];
  #rules: { match: Match; script: Script; used: number }[] = [];
  #sockets = new Set<Socket>();
  #server: Server;

  /** `addressFile` is written for the stub, which takes it as its argument. */
  constructor(addressFile: string) {
    const end = randomUUID();
    this.#server = createServer((socket) => {
      this.#sockets.add(socket);
      socket.on('error', () => socket.destroy());
      this.#serve(socket, new AgentLink(socket, end)).catch((fault) => {
        this.faults.push(fault);
        socket.destroy();
      });
    }).listen(0, '127.0.0.1', () => {
      writeFileSync(addressFile, `${(this.#server.address() as AddressInfo).port} ${end}\n`);
    });
  }

  /** Steers the calls that match. The rule added last wins. */
  on(match: Match, script: Script) {
    this.#rules.unshift({ match, script, used: 0 });
    return this;
  }

  /** Stops the next matching call after its work and before its answer, until it is released. */
  hold(match: Match, step: Step = {}) {
    let arrive: (call: Call) => void;
    let release = () => {};
    const arrived = new Promise<Call>((done) => {
      arrive = done;
    });
    const released = new Promise<void>((done) => {
      release = done;
    });
    const wait = (call) => {
      arrive(call);
      return released;
    };
    this.on({ times: 1, ...match }, { ...step, wait });
    return { reached: () => within(arrived, () => `no call matched ${JSON.stringify(match)}`), release };
  }

  /** Drops every rule, so that the agent behaves well again. */
  reset() {
    this.#rules = [];
  }

  find(match: Match) {
    return this.calls.filter((call) => matches(match, call));
  }

  /** The calls from `start` on, as `implement 4.1` or `review 4.2,4.3`. */
  trace(start = 0) {
    return this.calls.slice(start).map((call) => `${call.role} ${call.units.join(',')}`);
  }

  close() {
    for (const socket of this.#sockets) socket.destroy();
    this.#server.close();
  }

  async #serve(socket: Socket, link: AgentLink) {
    const hello = await link.hello();
    if (!hello) return;
    const { PHASE_RUN_ROLE: role, PHASE_RUN_UNITS: units, PHASE_RUN_ATTEMPT: attempt } = hello.env;
    const call: Call = { ...hello, role, units: units.split(','), attempt: Number(attempt) };
    this.calls.push(call);

    const rule = this.#rules.find(({ match, used }) => used < (match.times ?? Infinity) && matches(match, call));
    if (rule) rule.used++;
    const step = (typeof rule?.script === 'function' ? await rule.script(call) : rule?.script) ?? {};
    // An agent that was killed meanwhile does no more work.
    if (!socket.writable) return;

    if (step.work ?? role === 'implement') for (const unit of call.request.units) writeFiles(call.cwd, workOf(unit));
    writeFiles(call.cwd, step.write ?? {});
    for (const path of step.remove ?? []) rmSync(resolve(call.cwd, path), { recursive: true });
    if (step.sh) {
      const status = await link.sh(step.sh);
      if (status === null) return;
      // A shell that a signal ended was stopped by phase-run or by the test.
      if (status && !SIGNALLED.includes(status)) throw new Error(`The agent's shell line exited ${status}: ${step.sh}`);
    }
    await step.wait?.(call);
    const stdout = step.answer ?? (step.exit ? '' : answerOf(call, step));
    link.finish(stdout, step.stderr ?? '', step.exit ?? 0);
  }
}

function matches({ role, unit, attempt }: Match, call: Call) {
  return (
    (!role || role === call.role) && (!unit || call.units.includes(unit)) && (!attempt || attempt === call.attempt)
  );
}

function answerOf(call: Call, step: Step) {
  if (call.role === 'review') {
    const flags = step.flags ? `FLAGS:\n${step.flags.map((line) => `- ${line}\n`).join('')}` : '';
    return verifyResult(call, step.verdicts).replace('NOTES:', () => `${flags}NOTES:`);
  }
  if (call.role !== 'implement') throw new Error(`The test must give an answer for the role ${call.role}.`);
  const completed = call.request.units.flatMap((unit) => unit.tasks.map((task) => task.n));
  return sprintResult(step.claim ?? { completed });
}
