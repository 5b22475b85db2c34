/** One entry under `agents` in the config. */
export interface AgentOptions {
  /** A shell line that stands in for a built-in agent. */
  command?: string;
  /** More arguments for every call. */
  args?: string[];
  /** A program, with its arguments, that runs the agent's command line. */
  wrap?: string[];
  /** Turn on the CLI's own sandbox, or do not start. */
  sandbox?: boolean;
}
