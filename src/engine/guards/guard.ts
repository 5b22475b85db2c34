import type { Adapter } from '../../agents/adapter.ts';
import type { Finding, Role } from '../../model/records.ts';
import type { Job } from '../job.ts';
import type { Run } from '../run.ts';

/** Protects something that agents must not change or lose. Its state belongs in the job or in `Workspace.guards`. */
export interface Guard {
  /** Before agents start to edit the workspace. There is no `work` for the planner and the design check. */
  begin?(run: Run, work?: { job: Job; units: string[] }): Promise<Watch | undefined> | Watch | undefined;
  /** Before each call of an agent, in any role. `modules` are the paths that its tasks name. */
  beginCall?(run: Run, call: { id: string; role: Role; adapter: Adapter; modules: string[] }): Watch | undefined;
  /** What it has found that the verify gate must report. */
  findings?(run: Run): Promise<Finding[]>;
  /** At the start of a run: ends the watches that a killed run left open. */
  recover?(run: Run): Promise<void>;
}

/** A guard at work. */
export interface Watch {
  /** Gets the text of each tool call, if the watch came from `beginCall`. */
  onTool?(text: string): void;
  /** Likewise each file that an edit tool writes: absolute, or relative to the agent's folder. */
  onWrite?(path: string): void;
  /** After the agents have finished: restores files, emits notices, or throws Halt to stop the run. */
  end?(): Promise<unknown>;
}
