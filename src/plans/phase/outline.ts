import { compareIds, normalizeId } from '../ids.ts';
import { bareText, flowText } from '../inline.ts';
import { type Block, headingText } from '../markdown.ts';
import type { Report } from './report.ts';
import { type Entry, isKnown, readEntries, type SectionKind, sectionKind } from './sections.ts';
import { holdsTasks } from './tasks.ts';

/** A sprint's heading and the blocks that belong to it. */
export interface Outline {
  id: string;
  title: string;
  heading: Block;
  body: Block[];
  /** What the file says of it further down, as under "Acceptance Criteria" and then "Sprint 1.1". */
  later: Entry[];
}

interface Candidate extends Omit<Outline, 'body' | 'later'> {
  index: number;
}

export const SPRINT_ID = String.raw`\d+[a-z]?(?:\.\d+[a-z]?)*(?![a-z\d]|\.\d)`;
const SPRINT = new RegExp(
  String.raw`^(?:\d+[.)] )?sprint(?:s(?= [\d.]+[-–]\d))?[ -]?#?(${SPRINT_ID}(?:[-–](?=[\d.]+(?![a-z\d]))${SPRINT_ID})?)`,
  'i',
);
const PHASE_SECTION = /^(?:scope guard|risk mitigations?|phase\b|appendix)/i;

/** The sprints of a phase file, in order. */
export function outlineSprints(blocks: Block[], excluded: Map<Block, string>, report: Report): Outline[] {
  const candidates = blocks.flatMap((heading, index): Candidate[] => {
    const named = isHeading(heading) && !excluded.has(heading) ? sprintName(headingText(heading)) : null;
    if (named && heading.level > 4) {
      report.warn(heading, `This heading is too deep to start Sprint ${named.id}.`, 'Use one to four # marks.');
    }
    return named && heading.level <= 4 ? [{ ...named, heading, index }] : [];
  });
  const sprints = settleRepeats(candidates, blocks, report);
  const outlines = sprints.map(
    (sprint, at): Outline => ({ ...sprint, body: bodyOf(sprint, sprints[at + 1], blocks), later: [] }),
  );
  const owned = new Set(outlines.flatMap(({ heading, body }) => [heading, ...body]));
  for (const repeat of candidates.filter(({ heading }) => !owned.has(heading))) {
    const section = enclosingSection(repeat, blocks);
    if (!isKnown(section)) continue;
    const rest = blocks.slice(repeat.index + 1);
    const end = rest.findIndex(
      (block) => owned.has(block) || (isHeading(block) && block.level <= repeat.heading.level),
    );
    const entries = readEntries(rest.slice(0, end < 0 ? undefined : end), section);
    outlines.find(({ id }) => id === repeat.id)?.later.push(...entries);
  }
  return outlines;
}

/** The sprint that goes by this id: itself, or one such as "Sprint 7-8" that includes it. */
export function sprintWithId(id: string, ids: Set<string>): string | undefined {
  if (ids.has(id)) return id;
  return [...ids].find((range) => {
    const [from = '', to] = range.split('-');
    return to && id.includes('.') === to.includes('.') && compareIds(from, id) <= 0 && compareIds(id, to) <= 0;
  });
}

/** The id and title in a heading's text, if it is a sprint's. */
export function sprintName(text: string): { id: string; title: string } | null {
  const id = /sprint/i.test(text) ? SPRINT.exec(bareText(text))?.[1] : undefined;
  if (!id) return null;
  const source = flowText(text).replace(/^[^\w*]*(\*\*|__)((?:(?!\1).)*)\1$/, '$2');
  const at = source.indexOf(id, source.search(/sprint/i));
  const title = (at < 0 ? bareText(text).replace(SPRINT, '') : source.slice(at + id.length))
    .replace(/^(?:\*\*|__)?[\s.:：|·–—-]*(?:\*\*\s+)?/, '')
    .replace(/^\*\*([^*]*)\*\*$/, '$1');
  return { id: normalizeId(id).replace('–', '-'), title };
}

/** Of the headings that share an id, the one with tasks is the sprint and the rest are prose. */
function settleRepeats(candidates: Candidate[], blocks: Block[], report: Report): Candidate[] {
  const groups = new Map<string, number[]>();
  for (const [at, { id }] of candidates.entries()) if (!groups.get(id)?.push(at)) groups.set(id, [at]);
  const chosen = new Set<Candidate | undefined>();
  for (const group of groups.values()) {
    const filled = group.filter((at) => {
      const candidate = candidates[at] as Candidate;
      if (group.length === 1) return true;
      const initial = at === group[0] ? 'other' : enclosingSection(candidate, blocks);
      return holdsTasks(readEntries(bodyOf(candidate, candidates[at + 1], blocks), initial));
    });
    const [at = group[0] as number, ...repeats] = filled;
    const [sprint, above] = [candidates[at] as Candidate, candidates[at - 1]];
    // "Sprint 1.1 tasks" under "Sprint 1.1" is one of its sections.
    chosen.add(above?.id === sprint.id && above.heading.level < sprint.heading.level ? above : sprint);
    for (const repeat of repeats) {
      const message = `Sprint ${sprint.id} appears twice with tasks; the first is on line ${sprint.heading.line}.`;
      report.error((candidates[repeat] as Candidate).heading, message, 'Give each sprint an id of its own.');
    }
  }
  return candidates.filter((candidate) => chosen.has(candidate));
}

/** Checkboxes under "Acceptance Criteria" and then "Sprint 2.1" are criteria, not a second list of tasks. */
function enclosingSection({ heading, index }: Candidate, blocks: Block[]): SectionKind {
  for (let at = index - 1; at >= 0; at--) {
    const block = blocks[at] as Block;
    if (isHeading(block) && block.level < heading.level) return sectionKind(headingText(block));
  }
  return 'other';
}

function bodyOf(sprint: Candidate, next: Candidate | undefined, blocks: Block[]): Block[] {
  const range = blocks.slice(sprint.index + 1, next?.index);
  const body = range.slice(0, endOf(range, sprint.heading.level, !next));
  while (body.at(-1)?.kind === 'rule') body.pop();
  return body;
}

/**
 * Where the sprint ends. Heading levels alone do not show it: `## Scope Guard` ends a `# Sprint` whose sections
 * are `###`, while `### Tasks` belongs to a `#### Sprint`.
 */
function endOf(range: Block[], sprintLevel: number, last: boolean): number {
  const headings = range.flatMap((block, at) =>
    isHeading(block)
      ? [{ at, level: block.level, text: headingText(block), kind: sectionKind(headingText(block)) }]
      : [],
  );
  const seen = new Set<SectionKind>();
  let sectionLevel: number | undefined;
  for (const [index, { at, level, text, kind }] of headings.entries()) {
    const afterRule = range[at - 1]?.kind === 'rule';
    const outer = level < (sectionLevel ?? sprintLevel + 1);
    if (isKnown(kind)) {
      const apart = seen.has(kind) ? last || level <= sprintLevel : afterRule && level <= sprintLevel;
      const perSprint =
        kind !== 'tasks' && headings[index + 1]?.at === at + 1 && sprintName(headings[index + 1]?.text ?? '');
      if (perSprint || (outer && at > 0 && apart)) return at;
      seen.add(kind);
      sectionLevel ??= level;
      continue;
    }
    if (level <= sprintLevel && sprintName(text)) return at;
    const marked = afterRule || PHASE_SECTION.test(bareText(text));
    if (outer ? !(last || marked || level <= sprintLevel) : !(last && marked && level <= 2)) continue;
    const following = headings.find((other) => other.at > at && (isKnown(other.kind) || other.level < level));
    const resumes = following && isKnown(following.kind) && !seen.has(following.kind);
    if (!resumes || (marked && holdsTasks(readEntries(range.slice(0, at))))) return at;
  }
  return range.length;
}

function isHeading(block: Block): boolean {
  return block.kind === 'heading' && block.depth === 0;
}
