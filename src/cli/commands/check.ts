import { basename, join, resolve } from 'node:path';
import { findFeatures } from '../../plans/feature/find.ts';
import { lintPlan } from '../../plans/lint.ts';
import { findPhaseFile, findPhases } from '../../plans/phase/find.ts';
import { findStepPlans } from '../../plans/steps/find.ts';
import { findTaskLists } from '../../plans/tasks/find.ts';
import { type Plan, readablePlan } from '../../plans/unit.ts';
import { CONFIG_FILE, loadConfig } from '../../project/config.ts';
import { openProject } from '../../project/layout.ts';
import type { Project } from '../../project/project.ts';
import { type Problem, UserError } from '../../system/errors.ts';
import { unique } from '../../system/text.ts';
import { checkText, type Lint } from '../../views/check.ts';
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
    const phases = findPhases(project.workspaceRoot);
    for (const phase of phases.keys()) await attempt(() => findPhaseFile(project.workspaceRoot, phase));
    const features = unique([root, project.workspaceRoot].flatMap(findFeatures));
    const stepPlans = unique([root, project.workspaceRoot].flatMap(findStepPlans));
    const others = phases.size + features.length + stepPlans.length;
    // Beside other plans, a PRD.md is more likely prose than a list, so only a list that reads is linted.
    const lists = findTaskLists(root).filter(
      (path) => others === 0 || basename(path) !== 'PRD.md' || readablePlan(sourceFor(path, root)),
    );
    paths.push(...[...phases.values()].flat(), ...lists, ...features, ...stepPlans);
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
