import type { Findings } from '../../model/problem.ts';
import { blankUnit, type LeftOut, type Plan, type Task, type Unit } from '../../model/unit.ts';
import { relativePath } from '../../system/files.ts';
import { digest } from '../../system/hash.ts';
import { oneLine, unique } from '../../system/text.ts';
import { findCycles } from '../cycles.ts';
import { withLineFeeds } from '../lines.ts';
import { namedModules } from '../modules.ts';
import { unreadablePlan } from '../source.ts';
import { type Archived, archivePath, readArchive } from './archive.ts';
import { isPending, type Subtask } from './entry.ts';
import { identify, type Known } from './identify.ts';
import { citedDocs, docsToUpdate } from './links.ts';
import type { OpenList } from './lists.ts';
import { idKey, slug, stemOf } from './names.ts';
import { type Names, resolveNeed } from './needs.ts';
import { subtasksOf } from './outline.ts';
import { activeHeadings, stagesOf } from './phases.ts';
import { markTestFirst } from './test-first.ts';

export function readTasks(list: OpenList): Plan {
  const { listing, path, root } = list;
  const archive = list.format.archives ? readArchive(root) : [];
  if (listing.entries.length === 0 && archive.length === 0 && !listing.finished?.length) {
    const [first] = listing.leftOut ?? [];
    throw unreadablePlan(path, {
      file: path,
      line: first?.line,
      message: `The task list holds no tasks.${first ? ` This box is left out: ${first.reason}.` : ''}`,
      hint: 'Write each task as a line such as "- [ ] T-001 Add a login page", or give another list with --tasks.',
    });
  }
  const findings: Findings = { errors: [], warnings: [...listing.warnings] };
  const known = identify(list, archive, findings.warnings);
  const names = namesOf(
    known,
    [...archive, ...(listing.finished ?? []).map((id) => ({ id }))],
    list.format.name === 'backlog',
  );
  const own = new Set(
    [path, archivePath(root), ...known.flatMap((task) => task.detail?.path ?? [])].map((file) =>
      relativePath(root, file),
    ),
  );
  const units = known.map((task) => {
    // What a finished task waited for no longer matters, so it stops no run.
    const heard = isPending(task.status) ? findings : { errors: [], warnings: [] };
    const isSubtask = (text: string): boolean => task.entry.subtasks.some(({ id }) => id && text.includes(id));
    const dependsOn = [...task.entry.needs, ...(task.detail?.needs ?? [])].flatMap((need) =>
      resolveNeed(need, task.id, names, heard).filter((id) => id !== task.id || !isSubtask(need.text)),
    );
    return unitOf(task, unique(dependsOn), list, own);
  });
  markTestFirst(
    units,
    known.map(({ entry }) => entry),
    list.document?.text ?? '',
  );
  for (const cycle of findCycles(units.filter((_, index) => isPending((known[index] as Known).status)))) {
    const unit = units.find(({ id }) => id === cycle[0]);
    const message = `Tasks depend on each other in a cycle: ${cycle.join(' → ')}.`;
    const file = list.document ? path : unit?.detailFile;
    findings.errors.push({ file, line: unit?.line, message, hint: 'Remove one of those dependencies.' });
  }
  if (findings.errors.length > 0) throw unreadablePlan(path, findings.errors);

  const { title, context } = listing;
  const plan: Plan = {
    format: list.format.name,
    path,
    title,
    context,
    units,
    stages: stagesOf(known, list.format.name),
    onHold: known.filter(({ status }) => status === 'deferred' || status === 'manual').map(({ id }) => id),
    warnings: findings.warnings,
    leftOut: [...(listing.leftOut ?? []), ...known.flatMap((task) => openPartsOf(task, list))],
  };
  const active = activeHeadings(listing, list.phase, path);
  if (active)
    plan.active = known
      .filter(({ entry }) => entry.headings.some((heading) => active.includes(heading)))
      .map(({ id }) => id);
  return plan;
}

/** The open parts of a task that counts as done. */
function openPartsOf({ id, entry, status, detail, shared }: Known, list: OpenList): LeftOut[] {
  if (status !== 'done') return [];
  const reason = `part of ${id}, which is marked done`;
  const openIn = (file: string, parts: Subtask[]): LeftOut[] =>
    parts
      .filter((part) => isPending(part.status))
      .map(({ line, text }) => ({ file, line, text: oneLine(text, 100), open: true, reason }));
  // Closing a task leaves the steps in its detail file as they are, so they count only where someone ticks them.
  const steps = detail && !shared && list.format.archives ? subtasksOf(detail.boxes) : [];
  return [
    ...openIn(list.document ? list.path : (entry.link ?? list.path), entry.subtasks),
    ...(detail && steps.some((step) => step.status === 'done') ? openIn(detail.path, steps) : []),
  ];
}

/** Ids come before the other names that a task goes by. */
function namesOf(tasks: Known[], archive: Archived[], isBacklog: boolean): Names {
  const known = new Map<string, string>();
  const add = (name: string | undefined, id: string): void => {
    if (name && !known.has(idKey(name))) known.set(idKey(name), id);
  };
  for (const { id } of [...tasks, ...archive]) add(id, id);
  for (const { id, entry } of tasks) for (const subtask of entry.subtasks) add(subtask.id, id);
  for (const { id, file, title } of archive)
    for (const name of [file && stemOf(file), title && slug(title)]) add(name, id);
  for (const { id, entry, detail } of tasks) {
    for (const name of [detail && stemOf(detail.path), slug(entry.title), entry.id ? '' : entry.number?.toString()])
      add(name, id);
  }
  // "Task 3" in a list whose ids are T-003.
  for (const { id } of [...tasks, ...archive]) add(/^T-?(\d+)$/i.exec(id)?.[1], id);
  // Backlog.md keeps "task-3" in dependencies after the prefix of its ids has changed.
  for (const { id } of [...tasks, ...archive]) add(isBacklog ? /^[a-z]+-(.+)/i.exec(id)?.[1] : undefined, id);
  return { known, order: tasks.map(({ id }) => id) };
}

function unitOf({ id, entry, detail, status }: Known, dependsOn: string[], list: OpenList, own: Set<string>): Unit {
  const title = entry.title || id;
  const body = withLineFeeds(detail?.document.text ?? '').trim();
  const isDoc = (file: string): boolean => !own.has(file);
  const cited = [
    ...citedDocs(entry.text, list.path, list.root),
    ...(detail ? citedDocs(body, detail.path, list.root) : []),
  ];
  const modules = namedModules(entry.text);
  const pending = isPending(status);
  const parts = entry.subtasks.map((subtask) => ({
    ...subtask,
    status: !pending && (isPending(subtask.status) || subtask.status === 'manual') ? status : subtask.status,
  }));
  const stated = unique([...(detail?.criteria ?? []), ...entry.criteria]);
  const live = entry.subtasks.filter((subtask) => subtask.status === 'done' || isPending(subtask.status));
  if (
    parts.length === 0 ||
    (pending
      ? !parts.some((part) => isPending(part.status))
      : status === 'manual' && !parts.some((part) => part.status === status))
  )
    parts.push({ text: title, status, line: entry.line });
  return {
    ...blankUnit(),
    id,
    title,
    goal: title,
    text: [entry.text, body].filter(Boolean).join('\n\n'),
    digest: digest(`${entry.text}\n${detail?.markless ?? ''}`),
    tasks: parts.map(
      ({ text, status, line }, index): Task => ({
        n: index + 1,
        text,
        status,
        modules,
        references: unique(cited).filter(isDoc),
        line,
      }),
    ),
    criteria: stated.length > 0 ? stated : unique([title, ...live.map((subtask) => subtask.text)]),
    dependsOn,
    followsPrevious: false,
    ...(detail && { detailFile: detail.path, mustUpdate: docsToUpdate(body, detail.path, list.root).filter(isDoc) }),
    line: entry.line,
  };
}
