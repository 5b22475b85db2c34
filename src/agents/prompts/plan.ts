import { basename } from 'node:path';
import type { Problem } from '../../model/problem.ts';
import { compose, instructions, render, type Skills } from './skills.ts';
import { commaList, inline } from './template.ts';

/** What the user wants built: in their words, in a document, or both. */
export interface Goal {
  description: string;
  source?: { path: string; text: string };
}

export interface PlanBrief {
  goal: Goal;
  phase: number;
  path: string;
  /** The file holds a draft already. */
  begun: boolean;
  appRoot: string;
  conventionFiles: string[];
  /** The paths of the other phase files. */
  earlier: string[];
  checks: string[];
  notes: string[];
}

export interface PlanFindings {
  errors: Problem[];
  warnings: Problem[];
}

/** A longer document is given by its path. */
const SOURCE_LENGTH = 60_000;
const LISTED_PHASES = 10;
const LISTED_FINDINGS = 50;

export function planPrompt(skills: Skills, brief: PlanBrief, findings: PlanFindings): string {
  const { description, source } = brief.goal;
  const assignment = render(skills, 'plan/brief.md', {
    phase: brief.phase,
    path: inline(brief.path),
    begun: brief.begun,
    appRoot: inline(brief.appRoot),
    conventionFiles: commaList(brief.conventionFiles),
    earlier: commaList(brief.earlier.slice(-LISTED_PHASES).map((path) => basename(path))),
    checks: commaList(brief.checks),
    description,
    source: inline(source?.path ?? ''),
    sourceText: source && source.text.length <= SOURCE_LENGTH ? source.text : '',
    notes: brief.notes.map((note) => ({ note: inline(note) })),
  });
  return compose(skills, 'plan', [
    instructions(skills, 'plan'),
    render(skills, 'shared/phase-format.md'),
    assignment,
    findingList(skills, brief.path, findings),
  ]);
}

/** For the conversation that wrote the draft. */
export function mendPlanPrompt(skills: Skills, path: string, findings: PlanFindings): string {
  return compose(skills, 'plan', [findingList(skills, path, findings)]);
}

function findingList(skills: Skills, path: string, { errors, warnings }: PlanFindings): string {
  const findings = [...errors, ...warnings].slice(0, LISTED_FINDINGS).map((problem, at) => ({
    level: at < errors.length ? 'error' : 'warning',
    place: problem.line ? `line ${problem.line}: ` : '',
    message: inline(problem.message),
    hint: inline(problem.hint ?? ''),
  }));
  return findings.length > 0 ? render(skills, 'plan/findings.md', { path: inline(path), findings }) : '';
}
