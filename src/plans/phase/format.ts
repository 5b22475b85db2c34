import { existsSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import type { Problem } from '../../model/problem.ts';
import { isToDo, type Plan, type Task, type Unit, unitModules, unitState } from '../../model/unit.ts';
import { collecting, UserError } from '../../system/errors.ts';
import { isInside } from '../../system/files.ts';
import type { PlanFormat, PlanRoots } from '../format.ts';
import { findPhaseFile, findPhases, hasSprints, phaseNumberOf } from './find.ts';
import { dependencyName, hasNoPhaseFile } from './outside.ts';
import { phaseSource } from './source.ts';

export const phaseFormat: PlanFormat<'phase'> = {
  names: ['phase'],
  find: ({ workspaceRoot }) => [...findPhases(workspaceRoot).values()].flat(),
  checkFound({ workspaceRoot }) {
    const problems: Problem[] = [];
    for (const phase of findPhases(workspaceRoot).keys())
      collecting(problems, () => findPhaseFile(workspaceRoot, phase));
    if (problems.length > 0) throw new UserError('plan', problems);
  },
  claim: (path) => (/^phase[-_ ]?\d/i.test(basename(path)) || hasSprints(path) ? 'likely' : null),
  open: phaseSource,
  lint: lintSprints,
  needs: ['browser'],
  workflow: 'phase',
  command({ path }) {
    const phase = phaseNumberOf(path);
    return phase === null ? null : `phase-run ${phase}`;
  },
  progress: ({ path }) => ({ phase: phaseNumberOf(path) ?? undefined }),
};

/** What is worth a warning in a phase file. Finished sprints are left alone. */
function lintSprints(plan: Plan, roots: PlanRoots): Problem[] {
  const open = plan.units.filter((unit) => unitState(unit) === 'open');
  const ids = new Set(plan.units.map((unit) => unit.id));
  return open.flatMap((unit) => lintUnit(plan, ids, unit, roots));
}

function lintUnit(plan: Plan, ids: Set<string>, unit: Unit, roots: PlanRoots): Problem[] {
  const name = `Sprint ${unit.id}`;
  const problems: Problem[] = [];
  const warn = (line: number, message: string, hint: string): void => {
    problems.push({ file: plan.path, line, column: 1, message, hint });
  };
  if (unit.criteria.length === 0) {
    warn(unit.line, `${name} has no acceptance criteria.`, 'List what must be true when it is done.');
  }
  if (unitModules(unit).length === 0) {
    const hint =
      'Name the files or folders it may touch; until then its scope is unknown, and it runs alone in its wave.';
    warn(unit.line, `${name} has no Module cells.`, hint);
  }
  for (const id of unit.dependsOn.filter((other) => !ids.has(other) && hasNoPhaseFile(roots.workspaceRoot, other))) {
    const message = `${name} depends on ${dependencyName(id)}, whose phase file does not exist.`;
    warn(unit.line, message, 'That dependency is treated as finished.');
  }
  const folders = [roots.appRoot, roots.workspaceRoot, dirname(plan.path), roots.repoRoot ?? roots.appRoot];
  let manual: Task | undefined;
  for (const task of unit.tasks) {
    if (task.status === 'manual') manual = task;
    if (!isToDo(task)) continue;
    const row = `${name}, task ${task.n}`;
    for (const reference of task.references.filter((other) => isMissing(other, folders))) {
      warn(task.line, `${row}: the Reference file ${reference} does not exist.`, 'Fix the path, or add the file.');
    }
    for (const module of task.modules.filter((other) => isOutside(other, roots))) {
      const hint = 'Changes there cannot be verified. Give a path relative to the app root.';
      warn(task.line, `${row}: the Module ${module} is outside the repository.`, hint);
    }
    if (manual) {
      const hint = `It will run without waiting. If it needs task ${manual.n}, do that first and mark it x.`;
      warn(task.line, `${row} follows the open MANUAL task ${manual.n}.`, hint);
      manual = undefined;
    }
  }
  return problems;
}

/** A Reference cell may also hold a URL, a glob or words such as "RFC 7519", which name no file. */
function isMissing(reference: string, folders: string[]): boolean {
  if (/^[a-z][a-z\d+.-]+:\/\/|^www\.|[*{]/i.test(reference)) return false;
  const path = reference.replace(/(?:#|\s§|:\d).*/, '').trim();
  const file = /^.*?\.[a-z]\w*(?=\s|$)/i.exec(path)?.[0] ?? (/^\S*\/\S*$/.test(path) ? path : null);
  if (!file) return false;
  const names = [reference, path, file, file.replaceAll('%20', ' '), file.replace(/^[/@]/, '')];
  return !folders.some((folder) => names.some((name) => existsSync(resolve(folder, name))));
}

function isOutside(module: string, { appRoot, repoRoot, workspaceRoot }: PlanRoots): boolean {
  if (/^(?:~|[a-z]:)\//i.test(module)) return true;
  const path = resolve(appRoot, module);
  return !isInside(appRoot, path) && !isInside(repoRoot ?? workspaceRoot, path);
}
