import { basename, join, resolve } from 'node:path';
import { lintPlan } from '../../plans/lint.ts';
import { findPhaseFile, findPhases } from '../../plans/phase/find.ts';
import type { Plan } from '../../plans/unit.ts';
import { CONFIG_FILE, loadConfig } from '../../project/config.ts';
import type { Project } from '../../project/project.ts';
import { type Problem, UserError } from '../../system/errors.ts';
import { checkText, type Lint } from '../../views/check.ts';
import { findPlans } from '../../workflows/find-plans.ts';
import { openProject } from '../../workflows/open-project.ts';
import { sourceFor } from '../../workflows/sources.ts';

/** Reports every problem of the config and the plans at once. */
export async function check(files: string[], flags: { json?: boolean }): Promise<number> {
  const lint: Lint = { files: [], errors: [], warnings: [] };
  const attempt = async <T>(read: () => T | Promise<T>): Promise<T | undefined> => {
    try {
      return await read();
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      lint.errors.push(...error.problems);
      return undefined;
    }
  };
  const options = { cwd: process.cwd(), phases: true };
  const project =
    (await attempt(() => openProject(options))) ??
    (await openProject({ ...options, withoutConfig: true, chooseAppRoot: async () => '.' }));
  const root = project.repoRoot ?? project.workspaceRoot;
  const paths = files.map((file) => resolve(file));
  if (files.length === 0) {
    for (const phase of findPhases(project.workspaceRoot).keys())
      await attempt(() => findPhaseFile(project.workspaceRoot, phase));
    paths.push(...findPlans(project));
    if (paths.length === 0) lint.errors.push(noPlans(project));
  }
  const seen = new Set<string>();
  for (const path of paths) {
    lint.files.push(path);
    if (basename(path) !== CONFIG_FILE) {
      const warnings = await attempt(() => {
        const source = sourceFor(path, root);
        // Several files of one feature are one plan.
        if (seen.has(source.path)) return [];
        seen.add(source.path);
        return lintOf(source.read(), project);
      });
      lint.warnings.push(...(warnings ?? []));
    } else if (path !== join(project.workspaceRoot, CONFIG_FILE)) await attempt(() => loadConfig(resolve(path, '..')));
  }
  const status = lint.errors.length > 0 ? 'error' : 'ok';
  if (flags.json) process.stdout.write(`${JSON.stringify({ status, ...lint })}\n`);
  else (status === 'ok' ? process.stdout : process.stderr).write(checkText(lint, process.cwd()));
  return status === 'ok' ? 0 : 2;
}

function lintOf(plan: Plan, project: Project): Problem[] {
  return plan.format === 'phase' ? lintPlan(plan, project) : plan.warnings;
}

function noPlans({ workspaceRoot }: Project): Problem {
  return {
    message: `There is no plan in ${join(workspaceRoot, 'docs', 'phases')}.`,
    hint: 'Write one as docs/phases/Phase-1-Name.md or tasks.md, or name a file to check.',
  };
}
