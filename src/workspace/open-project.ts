import { AGENTS } from '../agents/registry.ts';
import { type OpenOptions, readProject } from '../project/layout.ts';
import type { Project } from '../project/project.ts';

export type { OpenOptions };

/** For a command that needs neither the config nor the app root, or that must work while they are broken. */
export const ROOTS_ONLY = { withoutConfig: true, chooseAppRoot: async () => '.' };

/** The project around a folder, with the files of every built-in agent. It runs no process and writes nothing. */
export function openProject(options: OpenOptions): Promise<Project> {
  const agentFiles = AGENTS.map(({ reads }) => reads);
  return readProject(options, agentFiles);
}
