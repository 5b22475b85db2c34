import type { Adapter } from '../agents/adapter.ts';
import type { Skills } from '../agents/prompts/skills.ts';
import type { WorkTree } from '../git/work-tree.ts';
import type { Ask, Ending } from '../journal/endings.ts';
import type { Emit } from '../journal/events.ts';
import type { Budget, Role } from '../journal/records.ts';
import type { Store } from '../journal/store.ts';
import type { Project } from '../project/project.ts';
import type { Clock } from '../system/clock.ts';
import type { State } from './state.ts';

/** The flags and the config, merged once at the start. */
export interface Settings {
  /** Failed verdicts allowed per gate and wave; 0 is unlimited. */
  maxAttempts: number;
  /** The `--check` flag. */
  check?: string;
  review: boolean;
  notes: string[];
  /** The `--skill` flags. */
  skills: string[];
  waived: string[];
  yes: boolean;
  budget: Budget;
  /** Sleep through a usage limit, rather than pause. */
  wait: boolean;
  timeoutMs: number;
  idleMs: number;
  checkTimeoutMs: number;
}

export interface Agent {
  adapter: Adapter;
  model?: string;
}

/** All that the engine is handed for one invocation. */
export interface Run {
  id: string;
  project: Project;
  tree: WorkTree;
  store: Store;
  settings: Settings;
  skills: Skills;
  clock: Clock;
  /** The fold of the journal. Only `emit` changes it. */
  state: State;
  /** Aborts with a Halt as its reason. */
  signal: AbortSignal;
  emit: Emit;
  ask: Ask;
  /** Files of the tree that the run itself writes, which are no part of any work. */
  records: Set<string>;
  /** The role's agent, then its fallbacks. */
  agentsFor(role: Role): [Agent, ...Agent[]];
}

/** Ends the run, from any depth. */
export class Halt extends Error {
  readonly ending: Ending;

  constructor(ending: Ending) {
    super(ending.kind);
    this.ending = ending;
  }
}
