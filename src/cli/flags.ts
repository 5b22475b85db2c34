import { Command, InvalidArgumentError } from 'commander';
import type { Settings } from '../engine/index.ts';
import type { Config } from '../project/config.ts';
import { parseDuration } from '../system/duration.ts';
import type { Env } from '../system/process/spec.ts';
import type { PhaseOptions } from '../workflows/phase/options.ts';

/** The flags that every workflow takes, as commander hands them over. */
export interface SharedFlags {
  agent?: string;
  model?: string;
  agentCommand?: string;
  gateAgent?: string;
  gateModel?: string;
  check?: string;
  review?: boolean;
  prove?: boolean;
  note?: string[];
  skill?: string[];
  dryRun?: boolean;
  maxAttempts?: number;
  maxCost?: number;
  maxTokens?: number;
  maxTime?: number;
  wait?: boolean;
  timeout?: number;
  idleTimeout?: number;
  checkTimeout?: number;
  yes?: boolean;
  json?: boolean;
  verbose?: boolean;
  /** The server's address. False is `--no-temporal`. */
  temporal?: string | false;
  repo?: string;
  namespace?: string;
  taskQueue?: string;
  /** The folder to run in; the default is the current one. */
  cwd?: string;
  /** Set once the run's worktree is ready and `cwd` is in it: that worktree's environment. */
  env?: Env;
  /** The command that resumes the run, beginning with the program's name. */
  argv?: string[];
  /** Its flags that carry over to another phase. */
  flagArgs?: string[];
  /** The workflow's own number of attempts, where neither a flag nor the config gives one. */
  defaultAttempts?: number;
  /** The commits are for a pull request. */
  pr?: boolean;
  /** Ask nothing, even on a terminal. */
  unattended?: boolean;
}

export interface PhaseFlags extends SharedFlags, Partial<Omit<PhaseOptions, 'steps' | 'skills'>> {
  from?: string;
  to?: string;
  sequential?: boolean;
  worktree?: boolean;
}

const MINUTE = 60_000;

/** These on/off flags, each false unless it was given. */
export function switches<K extends string>(
  flags: { [name in NoInfer<K>]?: boolean },
  ...names: K[]
): Record<K, boolean> {
  return Object.fromEntries(names.map((name) => [name, flags[name] === true])) as Record<K, boolean>;
}

export function withSharedFlags(command: Command): Command {
  return command
    .option('--agent <name>', 'the agent to use, except in roles for which the config names one')
    .option('--model <model>', 'the model to use, except in roles for which the config names one')
    .option('--agent-command <cmd>', 'use this shell command as the agent in every role; it gets the prompt on stdin')
    .option('--gate-agent <name>', 'the agent that reviews, tests and evaluates the work')
    .option('--gate-model <model>', 'the model that reviews, tests and evaluates the work')
    .option('--check <cmd>', 'the command that must pass before work is accepted, such as `npm test`', nonEmpty)
    .option('--no-review', 'run the checks, but have no agent review the work')
    .option('--note <text>', "add an instruction to every implementer's prompt; repeatable", collect)
    .option('--skill <name>', 'an installed skill for the agents to use; repeatable', collect)
    .option('--dry-run', 'print what would run, and why; write nothing')
    .option('--max-cost <usd>', 'pause once this run has cost this many US dollars', dollars)
    .option('--max-tokens <n>', 'pause once this run has used this many tokens', wholeNumber(1))
    .option('--max-time <time>', 'pause once this run has taken this long, such as 90m or 8h', duration)
    .option('--no-wait', 'pause when an agent reaches its usage limit, instead of waiting for it to reset')
    .option('--timeout <time>', 'the time limit for one agent call (default: 45m)', duration)
    .option(
      '--idle-timeout <time>',
      'end the call of an agent that streams its output, if it is silent for this long (default: 15m)',
      duration,
    )
    .option('--check-timeout <time>', 'the time limit for one check (default: 20m)', duration)
    .option('--yes', 'go on past warnings without asking; this never skips a gate, merges or deletes')
    .option('--json', 'print one JSON object on stdout, and progress on stderr')
    .option('--verbose', 'stream what the agents do');
}

/** The flags of a command whose work passes the verify gate. */
export function withVerifyFlags(command: Command): Command {
  return withSharedFlags(
    command
      .option('--prove', 'check that a new or changed test fails on the old source, and so tests the change')
      .option('--no-prove', 'turn --prove off, even if the config sets it'),
  );
}

/** The flags that a run and its workers must agree on. `effect` says what --temporal does for this command. */
export function withTemporalFlags(command: Command, effect: string): Command {
  return command
    .option('--temporal <address>', effect, hostAndPort)
    .option(
      '--repo <url>',
      'the git remote that carries files to and from the workers; uncommitted work is pushed to it',
    )
    .option('--namespace <name>', 'the Temporal namespace (default: $TEMPORAL_NAMESPACE, or else "default")')
    .option('--task-queue <name>', 'the Temporal task queue (default: phase-run)');
}

/** For a command whose units can be built on workers. */
export function withWorkerFlags(command: Command): Command {
  return withTemporalFlags(command, "build on this Temporal server's workers; implies --isolate").option(
    '--no-temporal',
    'build on this machine, whatever the config says',
  );
}

function hostAndPort(text: string): string {
  if (/^[^\s/]+:\d+$/.test(text)) return text;
  throw new InvalidArgumentError('Give the host and the port, such as localhost:7233.');
}

/** The shared flags for a command that calls an agent and runs no gate. */
export function withAgentFlags(command: Command): Command {
  const unused = /^(gate-|check|no-review|note|skill|dry-run)/;
  for (const option of withSharedFlags(new Command()).options)
    if (!unused.test(option.name())) command.addOption(option);
  return command.option('--note <text>', "add an instruction to the agent's prompt; repeatable", collect);
}

export function port(text: string): number {
  if (/^\d+$/.test(text) && Number(text) < 65_536) return Number(text);
  throw new InvalidArgumentError('Give a port number, up to 65535.');
}

export function wholeNumber(least: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`Give a whole number, ${least} or more.`);
  };
}

export function retries(text: string): number | 'unlimited' {
  if (text === 'unlimited' || /^\d+$/.test(text)) return text === 'unlimited' ? text : Number(text);
  throw new InvalidArgumentError('Give a whole number, or "unlimited".');
}

export function numberList(text: string): number[] {
  if (/^\d+(\s*,\s*\d+)*$/.test(text.trim())) return text.split(',').map(Number);
  throw new InvalidArgumentError('Give numbers with commas between them, such as 1,2.');
}

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function duration(text: string): number {
  const ms = parseDuration(text);
  if (ms) return ms;
  throw new InvalidArgumentError('Give a time with its unit, such as 90s, 45m or 6h.');
}

function dollars(text: string): number {
  const amount = Number(text.replace(/^\$/, ''));
  if (amount > 0 && Number.isFinite(amount)) return amount;
  throw new InvalidArgumentError('Give an amount in US dollars, such as 20 or 2.50.');
}

function nonEmpty(text: string): string {
  if (text.trim()) return text;
  throw new InvalidArgumentError('Give a shell command.');
}

/** The flags that the user gave, as arguments, except the named ones. */
export function givenFlags(command: Command, except: string[]): string[] {
  return [command.parent, command].flatMap((owner) =>
    (owner?.options ?? []).flatMap((option) => {
      const name = option.attributeName();
      if (owner?.getOptionValueSource(name) !== 'cli' || except.includes(name)) return [];
      // Of a pair such as --isolate and --no-isolate, only one was given last.
      if (option.negate !== (owner.getOptionValue(name) === false)) return [];
      const flag = option.long ?? option.short ?? '';
      const values = [owner.getOptionValue(name)].flat();
      if (!option.required) return [flag];
      return values.flatMap((value) => [flag, option.parseArg === duration ? `${value / 1000}s` : String(value)]);
    }),
  );
}

/** Flags override the config, which overrides the defaults. */
export function settingsFrom(flags: SharedFlags, config: Config): Settings {
  return {
    maxAttempts: flags.maxAttempts ?? config.max_attempts ?? flags.defaultAttempts ?? 3,
    check: flags.check,
    review: flags.review !== false,
    prove: flags.prove ?? config.prove ?? false,
    notes: flags.note ?? [],
    skills: flags.skill ?? [],
    waived: config.waive ?? [],
    yes: flags.yes === true,
    budget: {
      costUsd: flags.maxCost ?? config.budget?.cost,
      tokens: flags.maxTokens ?? config.budget?.tokens,
      ms: flags.maxTime ?? parseDuration(config.budget?.time ?? '') ?? undefined,
    },
    wait: flags.wait !== false,
    timeoutMs: flags.timeout ?? 45 * MINUTE,
    idleMs: flags.idleTimeout ?? 15 * MINUTE,
    checkTimeoutMs: flags.checkTimeout ?? 20 * MINUTE,
  };
}
