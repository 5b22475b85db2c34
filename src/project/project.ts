import type { Config } from './config.ts';

/** Where things are in the user's project. Its roots and files are absolute and real. */
export interface Project {
  /** Holds `docs/phases/` and `phase-run.yaml`. */
  workspaceRoot: string;
  /** Agents and checks run here, and Module paths are relative to it. */
  appRoot: string;
  /** The git working tree that holds the app root; null outside git. */
  repoRoot: string | null;
  config: Config;
  /** The keys of `config` whose values come from the user's own config, dotted. */
  userKeys?: string[];
  /** `AGENTS.md` and the like, for agents to read. */
  conventionFiles: string[];
  /** The skills that were installed, in the project or the home folder, when the project was opened. */
  skills: InstalledSkill[];
  /** Its commits go to a pull request, so a plan's words in their messages must mention nobody and close nothing. */
  inertMessages?: boolean;
}

export interface InstalledSkill {
  path: string;
  /** Its folder's name, then the one in its front matter. */
  names: string[];
  description: string;
}

export interface ProjectCheck {
  command: string;
  /** Where the command came from, such as `--check` or `package.json script "test"`. */
  why: string;
}

export type Roots = Pick<Project, 'workspaceRoot' | 'appRoot' | 'repoRoot'>;
