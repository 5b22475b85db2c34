// What a run and a worker write to each other in git. Every path in a message is one of the run's machine.

import { parse, stringify } from 'devalue';
import { readMessageText } from '../../git/remotes/message-commit.ts';
import type { Repo } from '../../git/repo.ts';
import type { Ending, Question } from '../../model/endings.ts';
import type { Entry } from '../../model/events.ts';
import type { JobId, JobSpec } from '../../model/job.ts';
import type { Project } from '../../project/project.ts';
import type { AgentChoice } from '../../remote/workers.ts';
import type { State } from '../../state/state.ts';
import type { CheckedTree, TreeCheck } from '../checks/tree-check.ts';
import type { Failure } from '../job.ts';
import type { Settings } from '../run.ts';

/** The part of a run's state that the attempt loop and the checks read. */
export type SharedState = Pick<
  State,
  | 'jobs'
  | 'baseline'
  | 'baseTests'
  | 'redTests'
  | 'leftovers'
  | 'included'
  | 'exposed'
  | 'startedAt'
  | 'design'
  | 'steering'
>;

/** The first commit under a ref. Its parent is the commit that the workspace starts from. */
export interface TaskRequest {
  version: number;
  run: string;
  job?: JobId;
  /** The run's store and checkout, and the job's workspace beside them. */
  folders: { store: string; checkout: string; workspace?: string };
  project: Project;
  settings: Settings;
  agents: AgentChoice;
  state: SharedState;
  head: string;
  /** The files of the workspace. */
  tree: string;
  work: { kind: 'job'; spec: JobSpec } | { kind: 'check'; check: TreeCheck };
}

/** Each later commit. It holds all that has happened since the request, so only the latest is ever read. */
export interface TaskReport {
  version: number;
  /** The commit of the request. */
  request: string;
  entries: Entry[];
  /** The files of the workspace, once these entries had happened. */
  tree: string;
  /** The trees that the entries name. They travel with the report. */
  trees: string[];
  question?: { id: string; question: Question };
  outcome?: TaskOutcome;
}

export type TaskOutcome =
  /** The attempt loop has ended. The entries say how, unless a gate's agent failed. */
  { kind: 'job'; failure?: Failure } | { kind: 'check'; checked: CheckedTree } | { kind: 'halted'; ending: Ending };

/** JSON alone cannot hold the state's maps and sets. */
export function messageText(message: unknown): string {
  return stringify(message);
}

export async function readMessage<T extends TaskRequest | TaskReport>(repo: Repo, commit: string): Promise<T> {
  return parse(await readMessageText(repo, commit));
}

/** Not within a longer path or a glob. In JSON, a line end or a colour code before a path ends in a letter. */
const PATH_START = String.raw`(?<=[^\w.*)\]}-]|\\[nrt]|\[[\d;]*m)`;

/** A copy of the value in which each path that leads into one of these folders leads into its counterpart. */
export function withFolders<T>(value: T, pairs: [from: string, to: string][]): T {
  const written = (path: string): string => stringify(path).slice(2, -2);
  const counterparts = new Map(pairs.map(([from, to]) => [written(from), written(to)]));
  const longestFirst = [...counterparts.keys()].sort((a, b) => b.length - a.length);
  const folders = longestFirst.map((folder) => folder.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|');
  const text = stringify(value).replace(
    new RegExp(`${PATH_START}(?:${folders})(?!\\.?[\\w-])`, 'g'),
    (folder) => counterparts.get(folder) as string,
  );
  return parse(text);
}
