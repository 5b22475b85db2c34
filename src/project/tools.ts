import { unique } from '../system/text.ts';

/** Where a coding tool looks for a project's instructions. Paths are relative to the project or the home folder. */
export interface ToolFiles {
  /** Folders of skills. `phase-run skills install` writes to an agent's first. */
  skills: string[];
  /** Files that say how work is done, beside AGENTS.md. */
  conventions?: string[];
  /** Folders of such files. */
  rules?: string[];
}

/** The files that no built-in agent owns: the common ones, those in `.github`, and those of Cursor, Windsurf and Cline. */
const OTHER_TOOLS: ToolFiles = {
  skills: ['.cursor/skills', '.github/skills'],
  conventions: [
    'CONTRIBUTING.md',
    '.github/CONTRIBUTING.md',
    'docs/CONTRIBUTING.md',
    '.github/copilot-instructions.md',
    '.cursorrules',
    '.windsurfrules',
    '.clinerules',
  ],
  rules: ['.cursor/rules', '.github/instructions', '.windsurf/rules', '.clinerules'],
};

/** The files of the agents and of all other tools, the most important first. */
export function allToolFiles(agents: ToolFiles[]): Required<ToolFiles> {
  const all = (kind: keyof ToolFiles): string[] => unique([...agents, OTHER_TOOLS].flatMap((tool) => tool[kind] ?? []));
  const isTuckedAway = (path: string): number => Number(/^\.|\//.test(path));
  const conventions = ['AGENTS.md', ...all('conventions')].sort((a, b) => isTuckedAway(a) - isTuckedAway(b));
  return { skills: all('skills'), conventions, rules: all('rules') };
}
