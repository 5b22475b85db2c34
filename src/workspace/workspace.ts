import type { Adapter, McpServer } from '../agents/adapter.ts';
import type { WorkTree } from '../git/snapshots/work-tree.ts';
import type { Project } from '../project/project.ts';
import type { Env } from '../system/process/spec.ts';

/** Where a job's files live: the user's checkout, or a worktree. */
export interface Workspace {
  /** Its roots are paths in this workspace. */
  project: Project;
  tree: WorkTree;
  /** For every command that runs here: agents, checks, hooks, installs and the served app. */
  env: Env;
  /** Files of the tree that the run itself writes, which are no part of any work. */
  records: Set<string>;
  /** What the guards remember during this run. */
  guards: {
    /** The changes to env files that were reported, since calls that run at once all see the same change. */
    reportedEnvFiles: Set<string>;
    /** Set while the leak guard watches. It is told of each call, and returns the listener for its tool calls. */
    recordCall?(adapter: Adapter): (toolCall: string) => void;
  };
  /** Look-ups that this run has already made here. */
  cache: {
    /** The project's check commands. */
    checks?: string[];
    /** The implementer's MCP servers, and how often the run had paused when they were looked up. */
    mcpServers?: { pauses: number; servers: Promise<McpServer[]> };
  };
}
