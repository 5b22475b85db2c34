import { readText } from '../system/encoding.ts';
import { relativePath } from '../system/files.ts';
import { labelledCommand } from './checks-labelled.ts';
import { nodeChecks } from './checks-node.ts';
import { makeChecks, stackChecks } from './checks-stacks.ts';
import { CONFIG_FILE } from './config.ts';
import type { Project, ProjectCheck } from './project.ts';

/** The project's check commands, in order, from the first source that has any. `flag` is the value of `--check`. */
export function projectChecks(project: Project, flag?: string): ProjectCheck[] {
  if (flag?.trim()) return [{ command: flag, why: '--check' }];
  if (project.config.check) return [{ command: project.config.check, why: `"check" in ${CONFIG_FILE}` }];
  for (const file of project.conventionFiles) {
    const found = labelledCommand(readText(file));
    if (!found) continue;
    const why = `labelled "${found.label}" in ${relativePath(project.workspaceRoot, file)}:${found.line}`;
    return [{ command: fromAppRoot(found.command, project), why }];
  }
  const detected = [...nodeChecks(project), ...stackChecks(project.appRoot)];
  // A Makefile beside a manifest usually wraps the same commands.
  return detected.length > 0 ? detected : makeChecks(project.appRoot);
}

/** A workspace's notes say `cd app && …`, but a check already runs there. */
function fromAppRoot(command: string, { workspaceRoot, appRoot }: Project): string {
  const [, folder, rest] = /^cd (?:\.\/)?(\S+?)\/? *&& *(.+)$/.exec(command) ?? [];
  return rest && folder === relativePath(workspaceRoot, appRoot) ? rest : command;
}
