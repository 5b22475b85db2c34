import { bareText, withoutNotes } from '../inline.ts';
import { excludedBlocks, isExcluding } from '../left-out.ts';
import { type Line, splitLines } from '../lines.ts';
import { type Block, headingText } from '../markdown.ts';
import { checkboxOf } from '../status.ts';
import { splitRow, startTable, type Table } from '../table.ts';

/** `notes` never hold tasks. `other` is everything else, the text before the first section included. */
export type SectionKind = 'goal' | 'tasks' | 'criteria' | 'dependencies' | 'verification' | 'notes' | 'other';

/** A block of a sprint with the section it stands in. Paragraphs come line by line. */
export interface Entry extends Block {
  section: SectionKind;
  /** Set where the entry is a table's header line. */
  table?: Table;
}

const NAMES: [SectionKind, RegExp][] = [
  ['goal', /^(?:sprint )?(?:goals?|objectives?)$/],
  [
    'criteria',
    /^(?:acceptance(?: (?:criteria|criterion|tests|checklist))?|(?:(?:success|exit|done) )?criteria|done when|definition of done|(?:key )?deliverables?(?: checklist)?)$/,
  ],
  ['dependencies', /^(?:dependenc(?:y|ies)|depends(?: on)?|blocked by|prerequisites)$/],
  ['verification', /^verification(?: steps)?$/],
  ['notes', /^(?:(?:\w+ )?notes?|risks?|references?|legend|examples?|(?:open )?questions)$/],
  ['tasks', /^(?:(?:\S+ ){0,3}tasks|tasks [-–—:] .*|tasks: .*|task(?: list| breakdown)?|to-?dos?)$/],
];

const kinds = new Map<string, SectionKind>();

/** The section that a heading or a label names. */
export function sectionKind(name: string): SectionKind {
  if (!kinds.has(name)) kinds.set(name, kindOf(name));
  return kinds.get(name) ?? 'other';
}

function kindOf(name: string): SectionKind {
  if (isExcluding(name)) return 'notes';
  const words = withoutNotes(bareText(name))
    .toLowerCase()
    .replace(/^\d[\d.]*[.)]? /, '')
    .replace(/ ?[:：]$/, '');
  return NAMES.find(([, pattern]) => pattern.test(words))?.[0] ?? 'other';
}

/** A section that phase-run reads. */
export function isKnown(kind: SectionKind): boolean {
  return kind !== 'other' && kind !== 'notes';
}

/** Sorts the blocks under a sprint's heading into sections, and gathers the rows of its tables. */
export function readEntries(blocks: Block[], initial: SectionKind = 'other'): Entry[] {
  const lines = blocks.flatMap(byLine);
  const entries: Entry[] = [];
  let heading = { section: initial, level: 7 };
  let section = initial;
  let labelled = null as { entries: number; bullet: boolean } | null;
  let table: Table | null = null;
  /** The section that a Goal or Dependencies label interrupted. */
  let interrupted: SectionKind | null = null;
  const excluded = excludedBlocks(lines);
  const sectionOf = (block: Block): SectionKind =>
    excluded.has(block) && ['tasks', 'goal', 'other'].includes(section) ? 'notes' : section;
  for (let index = 0; index < lines.length; index++) {
    const block = lines[index] as Block;
    if (block.kind === 'heading') {
      const named = sectionKind(headingText(block));
      if (named !== 'other' || block.level <= heading.level) heading = { section: named, level: block.level };
      section = heading.section;
      labelled = table = interrupted = null;
      continue;
    }
    const hasValue: boolean = section === 'goal' || labelled?.entries !== entries.length;
    if (interrupted && hasValue && isWork(block)) {
      section = interrupted;
      interrupted = null;
    }
    if (block.kind === 'paragraph') {
      const next = lines[index + 1];
      const started = startTable(block, next?.line === block.line + 1 ? next : undefined);
      if (started) {
        table = started;
        entries.push({ ...block, section: sectionOf(block), table });
        index++;
        continue;
      }
      if (table && isRowOf(table, block)) {
        table.rows.push(splitRow(block));
        continue;
      }
    }
    // In a section, a bullet that starts with "Goal:" is content.
    const bullet: boolean = block.kind === 'item' && block.depth === 0 && (section === 'other' || !!labelled?.bullet);
    const label: ReturnType<typeof labelOf> = block.kind === 'paragraph' || bullet ? labelOf(block.text) : null;
    const groupsTasks: boolean = section === 'tasks' || labelled?.entries === entries.length;
    if (label && (label.section !== 'other' || (labelled && !groupsTasks))) {
      interrupted = ['goal', 'dependencies'].includes(label.section) ? (interrupted ?? section) : null;
      section = label.section;
      labelled = { entries: entries.length, bullet };
      table = null;
      const start = block.end - label.rest.length;
      if (label.rest) entries.push({ ...block, kind: 'paragraph', text: label.rest, start, section });
    } else entries.push({ ...block, section: sectionOf(block) });
  }
  return entries;
}

/** A checkbox or the header of a task table. "[x] Sprint 1.1" is a dependency. */
function isWork(block: Block): boolean {
  if (block.kind === 'paragraph') return /\|[\s*]*tasks?[\s*]*\|/i.test(block.text);
  const box = block.kind === 'item' ? checkboxOf(block) : null;
  return box !== null && !/^(?:sprint|phase)s? \d/i.test(bareText(box.rest));
}

/** A blank line or a comment between rows ends a table in GFM, but its author meant the rows after it as well. */
function isRowOf(table: Table, line: Line): boolean {
  if (line.text.trimStart().startsWith('|')) return true;
  return line.text.includes('|') && line.line === (table.rows.at(-1) ?? table.delimiter).line + 1;
}

function labelOf(text: string): { section: SectionKind; rest: string } | null {
  const bold = /^[^\w*|`[]{0,4}(\*\*|__)(.{1,60}?)\1(\s*[:：]|\s+[-–—](?=\s))?\s*/.exec(text);
  if (bold) {
    const [whole, , name = '', separator] = bold;
    const rest = text.slice(whole.length);
    const inside = /^([^:]+):\s*(\S.*)$/.exec(name);
    if (inside && !rest && isKnown(sectionKind(inside[1] ?? ''))) {
      return { section: sectionKind(inside[1] ?? ''), rest: inside[2] ?? '' };
    }
    const section = sectionKind(name);
    // "**Note:** …" is an aside within a section, where "**Notes**" on its own line starts one.
    if (rest && (!isKnown(section) || !(separator || /[:：]$/.test(name)))) return null;
    return { section, rest };
  }
  const plain = /^(goal|tasks|acceptance criteria|done when|dependencies|depends on|verification):\s*/i.exec(text);
  return plain ? { section: sectionKind(plain[1] ?? ''), rest: text.slice(plain[0].length) } : null;
}

/** A label or a row right under a list item is, to CommonMark, more of that item's text. */
function byLine(block: Block): Block[] {
  if ((block.kind !== 'paragraph' && block.kind !== 'item') || !/[\r\n]/.test(block.text)) return [block];
  const lines = splitLines(block.text, block.start, block.line);
  if (block.kind === 'paragraph') return lines.map((line) => ({ ...block, ...line }));
  const cut = lines.findIndex(({ text }, index) => index > 0 && /^[|*_A-Z]/.test(text) && breaksItem(text));
  const end = lines[cut - 1]?.end;
  if (end === undefined) return [block];
  return [
    { ...block, end, text: block.text.slice(0, end - block.start) },
    ...lines.slice(cut).map((line): Block => ({ ...line, kind: 'paragraph', depth: 0, level: 0 })),
  ];
}

function breaksItem(text: string): boolean {
  return text.startsWith('|') || labelOf(text) !== null;
}
