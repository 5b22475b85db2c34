import { basename, dirname, join, resolve } from 'node:path';
import { BUILT_IN_AGENTS } from '../../agents/registry.ts';
import { readPlans } from '../../commands/setup/read-plans.ts';
import type { Problem } from '../../model/problem.ts';
import { findPlans } from '../../plans/formats.ts';
import { CONFIG_FILE, loadConfig } from '../../project/config.ts';
import { isFolder } from '../../project/folders.ts';
import type { Project } from '../../project/project.ts';
import { UserError } from '../../system/errors.ts';
import { isInside } from '../../system/files.ts';
import { checkText, type Lint } from '../../views/problems.ts';
import { openProject, ROOTS_ONLY } from '../../workspace/open-project.ts';

/** Reports every problem of the config and the plans at once. */
export async function check(files: string[], flags: { json?: boolean }): Promise<number> {
  const errors: Problem[] = [];
  const options = { cwd: process.cwd(), phases: true };
  const collect = (error: unknown): undefined => {
    if (!(error instanceof UserError)) throw error;
    errors.push(...error.problems);
  };
  const project = (await openProject(options).catch(collect)) ?? (await openProject({ ...options, ...ROOTS_ONLY }));
  // A run may name another agent with a flag, so only here is an unknown one an error of the config.
  if (errors.length === 0) await loadConfig(project.workspaceRoot, BUILT_IN_AGENTS).catch(collect);
  const given = files.flatMap((file) => plansAt(resolve(file), project));
  const configs = given.filter((path) => basename(path) === CONFIG_FILE);
  for (const path of configs.filter((other) => other !== join(project.workspaceRoot, CONFIG_FILE)))
    await loadConfig(dirname(path), BUILT_IN_AGENTS).catch(collect);
  const read = readPlans(project, given.length > 0 ? given.filter((path) => !configs.includes(path)) : undefined);
  errors.push(...read.errors);
  const checked = given.length > 0 ? given : read.files;
  if (checked.length + read.errors.length === 0) errors.push(noPlans(project));
  const lint: Lint = {
    files: checked,
    errors,
    warnings: read.warnings,
    leftOut: read.plans.flatMap((plan) => plan.leftOut ?? []),
  };
  const status = errors.length > 0 ? 'error' : 'ok';
  if (flags.json) process.stdout.write(`${JSON.stringify({ status, ...lint })}\n`);
  else (status === 'ok' ? process.stdout : process.stderr).write(checkText(lint, process.cwd()));
  return status === 'ok' ? 0 : 2;
}

/** A folder stands for the project's plans in it. One that holds none may be a plan itself. */
function plansAt(path: string, project: Project): string[] {
  const inside = isFolder(path) ? findPlans(project).filter((plan) => isInside(path, plan)) : [];
  return inside.length > 0 ? inside : [path];
}

function noPlans({ workspaceRoot }: Project): Problem {
  return {
    message: `There is no plan in ${join(workspaceRoot, 'docs', 'phases')}.`,
    hint: 'Write one as docs/phases/Phase-1-Name.md or tasks.md, or name a file to check.',
  };
}
