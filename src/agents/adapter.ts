import type { AgentFailure, Conversation, Refusal, Role, Usage } from '../model/records.ts';
import type { ToolFiles } from '../project/tools.ts';
import type { Env } from '../system/process/spec.ts';
import type { CheckUp } from './check-up.ts';

/** All that phase-run knows of an agent CLI. Its adapter's file exports one, and registry.ts lists it. */
export interface BuiltInAgent {
  /** Also the name of its program. */
  name: string;
  /** One sentence, for `doctor` and for a run that pauses. */
  howToLogIn: string;
  /** The oldest version that takes every flag which its adapter passes, such as `1.2.3`. */
  leastVersion: string;
  /** The shell command that installs the newest version. */
  upgrade: string;
  /** Matches the lower-case paths of a project's files that set its permissions, hooks or MCP servers. */
  settings: RegExp;
  reads: ToolFiles;
  create(options: AgentOptions): Adapter;
}

/** One call of an agent, as plain data. */
export interface AgentCall {
  role: Role;
  /** The folder that the agent works in. */
  cwd: string;
  /** Set when `cwd` is in a pooled workspace: the same folder in the user's checkout. */
  checkoutDir?: string;
  /** Further folders that it must be able to reach, such as a repository root above `cwd`. */
  writeDirs: string[];
  readDirs: string[];
  prompt: string;
  model?: string;
  /** The conversation to continue. */
  conversation?: Conversation;
  /** It is asked to commit its own work, so `git commit` is not denied. */
  mayCommit?: boolean;
  /** MCP servers that this call is given, beside the user's own. */
  tools?: ToolServer[];
  /** What it starts is left running. */
  outlived?: boolean;
  /** Added to the environment. */
  env: Record<string, string>;
  /** An existing folder for this call's transcript and scratch files. */
  dir: string;
  timeoutMs: number;
  idleMs: number;
  /** The most that this call may cost, for a CLI that takes a cap. */
  maxCostUsd?: number;
}

/** An MCP server that speaks over stdio. */
export interface ToolServer {
  name: string;
  command: string;
  args: string[];
}

export interface CallHooks {
  signal: AbortSignal;
  /** A whole message of the agent's, which may hold the call's result block, or one line that describes a tool call. */
  onActivity(kind: 'text' | 'tool', text: string): void;
  /** What a tool call is about, uncut. */
  onTool?(text: string): void;
  /** A file that one of its tool calls writes: absolute, or relative to the call's folder. */
  onWrite?(path: string): void;
  /** A tool call that was not permitted. An adapter calls it through `reportRefusal`. */
  onRefusal?(refusal: Refusal): void;
}

interface Spent {
  /** This call's alone. Null when the agent reports nothing. */
  usage: Usage | null;
  conversation?: Conversation;
}

/** `silent`: the agent ended its turn in good order, but with no final message. */
export type CallOutcome = ({ ok: true; text: string } | { ok: false; failure: AgentFailure; silent?: true }) & Spent;

export interface McpServer {
  name: string;
  connected: boolean;
}

export interface Adapter {
  name: string;
  /** Whether a call can continue an earlier conversation. */
  continues: boolean;
  reportsCost: boolean;
  reportsTokens?: false;
  /** False when its tool calls cannot be seen. */
  streams?: false;
  /** Never throws for a failure of the agent: that is an outcome. */
  call(call: AgentCall, hooks: CallHooks): Promise<CallOutcome>;
  /** Spends no tokens. Empty when it cannot be found out. */
  mcpServers(cwd: string, signal: AbortSignal, env?: Env): Promise<McpServer[]>;
  /** Its version and login, for `doctor`. Spends no tokens. */
  checkUp?(cwd: string): Promise<CheckUp>;
  /** Throws if its program is too old, or fails the ACP handshake. Null when the program did not say its version. */
  requireVersion?(cwd: string, env?: Env): Promise<string | null>;
}

/** One entry under `agents` in the config. */
export interface AgentOptions {
  /** A shell line that stands in for a built-in agent. */
  command?: string;
  /** A shell line that starts an Agent Client Protocol agent. */
  acp?: string;
  /** More arguments for every call. */
  args?: string[];
  /** A program, with its arguments, that runs the agent's command line. */
  wrap?: string[];
  /** Turn on the CLI's own sandbox, or do not start. */
  sandbox?: boolean;
  /** Files and folders that Claude Code protects, and that its edit tools may write all the same. */
  allow_writes?: string[];
}
