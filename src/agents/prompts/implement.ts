import type { Routing } from '../../model/plan-reports.ts';
import { type Task, type Unit, unitModules } from '../../model/unit.ts';
import { plain, unique } from '../../system/text.ts';
import { compose, instructions, render, type Skills } from './skills.ts';
import { clip, commaList, inline, taskValues } from './template.ts';

export interface Failure {
  line: string;
  detail?: string;
}

export interface Retry {
  /** Empty when the earlier call broke off. */
  failures: Failure[];
  /** It gave its result, and only a note of the user's brings it back. */
  isFinished?: boolean;
  /** The agent's earlier notes. */
  summary: string;
  completed: number[];
}

export interface UnitNotes {
  id: string;
  notes: string;
}

export interface ImplementBrief {
  unit: Unit;
  /** The tasks to do. */
  tasks: Task[];
  planTitle: string;
  planPath: string;
  context: string;
  workspaceRoot: string;
  appRoot: string;
  conventionFiles: string[];
  siblings: { id: string; modules: string[] }[];
  checks: string[];
  mcpServers: string[];
  routing?: Routing;
  dependencyNotes: UnitNotes[];
  /** The units whose notes did not fit, and the file that holds them. */
  moreNotes?: { ids: string[]; path: string };
  /** From the user. */
  notes: string[];
  /** From the user, on this unit alone. */
  unitNotes?: string[];
  /** For a fresh conversation on work already begun. */
  earlier?: Retry;
  /** Set when the agent commits its work and closes the task itself. */
  closing?: { trailer: string | null; listPath: string; detailFile?: string };
}

const DEPENDENCY_NOTES_LENGTH = 24_000;
const SUMMARY_LENGTH = 8000;
const FAILURE_DETAIL_LENGTH = 8000;

export function implementPrompt(skills: Skills, brief: ImplementBrief): string {
  const { unit, tasks, earlier, closing, routing, moreNotes } = brief;
  const others = unit.tasks.filter((task) => !tasks.some(({ n }) => n === task.n));
  const numbers = (...statuses: Task['status'][]) =>
    commaList(others.filter((task) => statuses.includes(task.status)).map((task) => task.n));
  const assignment = render(skills, 'implement/brief.md', {
    workspaceRoot: inline(brief.workspaceRoot),
    appRoot: inline(brief.appRoot),
    planPath: inline(brief.planPath),
    planTitle: inline(brief.planTitle),
    conventionFiles: commaList(brief.conventionFiles),
    mcpServers: commaList(brief.mcpServers),
    context: brief.context.trim(),
    notes: brief.notes.map((note) => ({ note: inline(note) })),
    id: inline(unit.id),
    title: inline(unit.title),
    unitText: unit.text.trim(),
    tasks: tasks.map((task) => taskValues(unit, task)),
    done: numbers('done'),
    manual: numbers('manual'),
    dropped: numbers('cut', 'deferred'),
    criteria: unit.criteria.filter((text) => !unit.text.includes(text)).map((text) => ({ text: inline(text) })),
    references: commaList(unique(tasks.flatMap((task) => task.references)).filter((path) => !unit.text.includes(path))),
    redo: unit.redo !== undefined,
    remarks: (unit.redo?.remarks ?? []).map((text) => ({ text: inline(text) })),
    testFirst: unit.testFirst === true,
    mustUpdate: commaList(unit.mustUpdate ?? []),
    modules: commaList(unitModules(unit)),
    siblings: brief.siblings.map(({ id, modules }) => ({ sibling: inline(id), paths: commaList(modules) })),
    checks: brief.checks.join('\n'),
    skills: commaList(routing?.missing ?? unit.ui.skills),
    skillFiles: commaList(routing?.implement ?? []),
    designSystem: inline(routing?.design?.path ?? ''),
    designHeadings: commaList(routing?.design?.headings ?? []),
    dependencyNotes: notesText(brief.dependencyNotes),
    moreNotes: moreNotes ? [{ noted: commaList(moreNotes.ids), path: inline(moreNotes.path) }] : [],
  });
  const history = earlier && [
    render(skills, 'implement/earlier.md', {
      brokeOff: earlier.failures.length === 0 && !earlier.isFinished,
      failed: earlier.failures.length > 0,
      completed: commaList(earlier.completed),
      summary: clip(earlier.summary, SUMMARY_LENGTH),
    }),
    failureList(skills, earlier.failures),
  ];
  const close =
    closing &&
    render(skills, 'implement/closing.md', {
      id: inline(unit.id),
      trailer: inline(closing.trailer ?? ''),
      listPath: inline(closing.listPath),
      detailFile: inline(closing.detailFile ?? ''),
    });
  const ui = routing?.kind === 'ui' ? instructions(skills, 'implement-ui') : '';
  return compose(skills, 'implement', [
    instructions(skills, 'implement'),
    ui,
    assignment,
    close ?? '',
    ...(history ?? []),
    noteList(skills, brief.unitNotes),
  ]);
}

/** For the conversation that did the work, which still has the full prompt. */
export function retryPrompt(
  skills: Skills,
  retry: { unit: Unit; tasks: Task[]; failures: Failure[]; notes?: string[] },
): string {
  const opening = render(skills, 'implement/retry.md', {
    id: inline(retry.unit.id),
    onlyNoted: retry.failures.length === 0 && Boolean(retry.notes?.length),
    numbers: commaList(retry.tasks.map((task) => task.n)),
  });
  return compose(skills, 'implement', [opening, failureList(skills, retry.failures), noteList(skills, retry.notes)]);
}

function noteList(skills: Skills, notes: string[] = []): string {
  return notes.length > 0 ? render(skills, 'implement/noted.md', { notes: notes.map((note) => ({ note })) }) : '';
}

function failureList(skills: Skills, failures: Failure[]): string {
  if (failures.length === 0) return '';
  const share = FAILURE_DETAIL_LENGTH / Math.max(1, failures.filter((failure) => failure.detail).length);
  return render(skills, 'implement/failures.md', {
    failures: failures.map(({ line, detail }) => ({ line: inline(line), detail: clip(detail ?? '', share) })),
  });
}

/** A unit's notes are shown whole or not at all. The latest units get the room first. */
export function splitNotes(all: UnitNotes[]): { shown: UnitNotes[]; rest: UnitNotes[] } {
  let room = DEPENDENCY_NOTES_LENGTH;
  const shown: UnitNotes[] = [];
  for (const one of all.toReversed()) {
    if (one.notes.length > room) continue;
    room -= one.notes.length;
    shown.unshift(one);
  }
  return { shown, rest: all.filter((one) => !shown.includes(one)) };
}

export function notesText(all: UnitNotes[]): string {
  return all.map(({ id, notes }) => `${inline(id)}: ${plain(notes).trim()}`).join('\n\n');
}
