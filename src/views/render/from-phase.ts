import { isToDo, unitState } from '../../model/unit.ts';
import { bareText } from '../../plans/inline.ts';
import { headingText } from '../../plans/markdown.ts';
import { phaseNumberOf } from '../../plans/phase/find.ts';
import type { PhaseFile } from '../../plans/phase/read.ts';
import { isHeading, sprintGroup, withoutRules } from './from-sprint.ts';
import type { Outline, Section } from './outline.ts';

/** Sprints are the groups and tasks the cards. All the other text is shown as it was written. */
export function phaseOutline(file: PhaseFile): Outline {
  const { plan, sprints, blocks, document } = file;
  const front = blocks[0]?.kind === 'front-matter' ? blocks[0] : undefined;
  const facts = [...(front?.text ?? '').matchAll(/^([^\s:=#][^:=\r\n]*)[:=](.*(?:\r?\n[ \t].*)*)/gm)].map(
    ([, key = '', value = '']): [string, string] => [key.trim(), value.trim()],
  );
  const number = phaseNumberOf(plan.path);
  const tasks = plan.units.flatMap((unit) => unit.tasks);
  const started = tasks.some((task) => task.status === 'done' || task.status === 'active');
  const closed = plan.units.every((unit) => unitState(unit) === 'complete') ? 'completed' : 'manual';
  const before = sectionsOf(file, front?.end ?? 0, sprints[0]?.start ?? 0, true);
  const leads = sprints.map(({ start }, at) => withoutRules(document.text.slice(sprints[at - 1]?.end ?? start, start)));
  // A heading with nothing under it but sprints is theirs.
  if (before.at(-1)?.text === '') leads[0] = `# ${before.pop()?.heading}`;
  return {
    kind: number === null ? 'Phase' : `Phase ${number}`,
    noun: 'task',
    title: plan.title,
    status: tasks.some(isToDo) ? (started ? 'in-progress' : 'todo') : closed,
    facts,
    before,
    groups: sprints.map((sprint, at) => ({ ...sprintGroup(sprint, blocks), lead: leads[at] })),
    after: sectionsOf(file, sprints.at(-1)?.end ?? 0, document.text.length, false),
  };
}

function sectionsOf({ blocks, document, plan }: PhaseFile, start: number, end: number, first: boolean): Section[] {
  const headings = blocks.filter((block) => isHeading(block) && block.start >= start && block.start < end);
  const isTitle = first && headings[0] && bareText(headingText(headings[0])).includes(bareText(plan.title));
  const title = isTitle ? headings.shift() : undefined;
  const top = headings.reduce((level, heading) => Math.min(level, heading.level), 6);
  const cuts = headings.filter((heading) => heading.level <= Math.max(top, 2));
  const between = (from: number, to = end): string => withoutRules(document.text.slice(from, to));
  const lead = title
    ? `${between(start, title.start)}\n\n${between(title.end, cuts[0]?.start)}`
    : between(start, cuts[0]?.start);
  const opening: Section = first
    ? { heading: 'Context', role: 'context', text: lead }
    : { heading: 'Notes', text: lead };
  return [
    ...(lead.trim() ? [opening] : []),
    ...cuts.map((cut, at) => ({ heading: headingText(cut), text: between(cut.end, cuts[at + 1]?.start) })),
  ];
}
