import type { Adapter, McpServer } from '../agents/adapter.ts';
import type { WorkTree } from '../git/snapshots/work-tree.ts';
import type { InstallFailure } from '../model/dependencies.ts';
import type { CheckoutState } from '../model/records.ts';
import type { Project } from '../project/project.ts';
import type { Env } from '../system/process/spec.ts';

/** Where a job's files live: the user's checkout, or a worktree. */
export interface Workspace {
  /** Its roots are paths in this workspace. */
  project: Project;
  tree: WorkTree;
  /** For every command that runs here: agents, checks, hooks, installs and the served app. */
  env: Env;
  /** Set in a pooled workspace: the root of the user's checkout. */
  checkoutRoot?: string;
  /** Files of the tree that the run itself writes, which are no part of any work. */
  records: Set<string>;
  /** What the guards remember during this run. */
  guards: {
    /** The changes to env files that were reported, since calls that run at once all see the same change. */
    reportedEnvFiles: Set<string>;
    /** In a pooled workspace: the root of each checkout that agents must not write in, and its commit. */
    checkouts?: Record<string, string | null>;
    /** Set while the leak guard watches. It is told of each call, and returns the listener for its tool calls. */
    recordCall?(adapter: Adapter): (toolCall: string) => void;
  };
  /** Look-ups that this run has already made here. */
  cache: {
    /** The workspaces for this checkout's isolated jobs. */
    pool?: WorkspacePool;
    reportedSubmoduleEdits?: string[];
    /** The project's check commands. */
    checks?: string[];
    /** By folder: the implementer's MCP servers, and how often the run had paused when they were looked up. */
    mcpServers: Map<string, { pauses: number; servers: Promise<McpServer[]> }>;
  };
}

/** Worktrees outside the repository, which isolated jobs take turns in. */
export interface WorkspacePool {
  /** Runs a task that reads or writes the user's checkout, while no other does. */
  inCheckout<T>(task: () => Promise<T>): Promise<T>;
  /** An idle workspace, or a new one, that holds these files and has its dependencies installed. */
  acquire(contents: Contents): Promise<Workspace>;
  /** The workspace of a job that an earlier run left open, as it is. Null if its folder is gone. */
  reopen(root: string): Promise<Workspace | null>;
  /** Replaces all that a workspace holds. Work that is not in the tree `kept` is first saved under a ref. */
  refill(workspace: Workspace, contents: Contents, kept?: string): Promise<void>;
  /** Installs dependencies if the manifests are not those that were last installed there. */
  install(workspace: Workspace): Promise<InstallFailure | null>;
  /**
   * Unless its files are disposable, because they have landed or are parked, they are saved before the next reset.
   * The files in `except` are not disposable, and are saved now.
   */
  release(workspace: Workspace, isDisposable?: boolean, except?: string[]): Promise<void>;
}

/** The files of a workspace, as a tree, and the commit that they build on. */
export type Contents = Pick<CheckoutState, 'tree' | 'head'>;
