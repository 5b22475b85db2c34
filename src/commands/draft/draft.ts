import { existsSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Goal, PlanFindings } from '../../agents/prompts/plan.ts';
import type { Problem } from '../../model/problem.ts';
import { type Plan, unitState } from '../../model/unit.ts';
import { lintPlan } from '../../plans/formats.ts';
import { findPhaseFile, findPhases } from '../../plans/phase/find.ts';
import { phaseSource } from '../../plans/phase/source.ts';
import { readablePlan, withoutRedraftHint } from '../../plans/source.ts';
import type { Project } from '../../project/project.ts';
import { collecting } from '../../system/errors.ts';
import { digest } from '../../system/hash.ts';
import { plain } from '../../system/text.ts';
import type { Memo } from './memo.ts';

const NAME_LENGTH = 50;

export interface Draft {
  project: Project;
  goal: Goal;
  /** The digest of the goal. */
  key: string;
  phase: number;
  /** The path that the planner is told to write, until `nameDraft`. Any file with the phase's number is accepted. */
  path: string;
  /** The other phase files. */
  earlier: string[];
}

/** The unfinished draft of the same goal, or else the number after the last phase. */
export function openDraft(project: Project, goal: Goal, memo: Memo | undefined): Draft {
  const key = digest(Buffer.from(JSON.stringify(goal)));
  const phases = findPhases(project.workspaceRoot);
  const left = memo?.key === key ? phases.get(memo.phase)?.[0] : undefined;
  const phase = memo && left && !isBegun(left) ? memo.phase : Math.max(0, ...phases.keys()) + 1;
  const earlier = [...phases].flatMap(([n, files]) => (n === phase ? [] : files));
  const folder = earlier[0] ? dirname(earlier[0]) : join(project.workspaceRoot, 'docs', 'phases');
  return { project, goal, key, phase, earlier, path: join(folder, `Phase-${phase}-Draft.md`) };
}

export function draftFiles({ project, phase }: Draft): string[] {
  return findPhases(project.workspaceRoot).get(phase) ?? [];
}

/** Names the file after the title that the planner gave the phase, unless the planner chose a file name too. */
export function nameDraft({ path, phase }: Draft): void {
  const name = existsSync(path) && fileNameOf(readablePlan(phaseSource(path))?.title ?? '');
  if (!name) return;
  const named = join(dirname(path), `Phase-${phase}-${name}.md`);
  if (!existsSync(named)) renameSync(path, named);
}

/** What `check` finds in the draft. Empty until the file exists. */
export function lintDraft(draft: Draft): PlanFindings {
  const { project, phase } = draft;
  if (draftFiles(draft).length === 0) return { errors: [], warnings: [] };
  const errors: Problem[] = [];
  const plan = collecting(errors, () => phaseSource(findPhaseFile(project.workspaceRoot, phase)).read());
  return {
    errors: errors.map(withoutRedraftHint),
    warnings: plan ? [...lintPlan(plan, project), ...oddities(plan, phase)] : [],
  };
}

/** Things that an existing plan may have, and a new one should not. */
function oddities({ path: file, units }: Plan, phase: number): Problem[] {
  return units.flatMap((unit) => {
    const warn = (when: boolean, what: string, hint: string): Problem[] =>
      when ? [{ file, line: unit.line, column: 1, message: `Sprint ${unit.id} ${what}.`, hint }] : [];
    return [
      ...warn(
        Number.parseInt(unit.id, 10) !== phase,
        `is not numbered for phase ${phase}`,
        `Number the sprints from ${phase}.1.`,
      ),
      ...warn(
        unitState(unit) === 'complete',
        'has no open task, so it would not be built',
        'Give each task the Status —.',
      ),
    ];
  });
}

function isBegun(path: string): boolean {
  const units = readablePlan(phaseSource(path))?.units ?? [];
  return units.some(({ tasks }) => tasks.some(({ status }) => status === 'done'));
}

/** "Phase 4 — CSV export" gives "CSV-Export". */
function fileNameOf(title: string): string {
  const words =
    plain(title)
      .replace(/^\W*phase\W*\d+/i, '')
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  const name = words.map((word) => word.replace(/^./u, (first) => first.toUpperCase()));
  return [...name.join('-')].slice(0, NAME_LENGTH).join('').replace(/-$/, '');
}
