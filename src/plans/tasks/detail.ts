import { type Document, decode, readPlanBytes } from '../document.ts';
import { bareText, flowText } from '../inline.ts';
import { proseLines, splitLines, withLineFeeds } from '../lines.ts';
import { type Block, headingText } from '../markdown.ts';
import { checkboxOf } from '../status.ts';
import type { Need } from './entry.ts';
import { CRITERIA, DEPENDENCIES, type StatusField, statusField, unticked } from './fields.ts';
import { type Box, boxesOf, outline, type Placed } from './outline.ts';

/** A task's own file. */
export interface Detail {
  path: string;
  document: Document;
  /** Its first heading, or its front matter's title. */
  title: string;
  /** Its text without its marks. */
  markless: string;
  criteria: string[];
  needs: Need[];
  boxes: Box[];
  /** Its front matter, or nothing. */
  front: string;
  field?: StatusField;
}

export function readDetail(path: string): Detail {
  const document = decode(readPlanBytes(path), path);
  const { text } = document;
  const blocks = outline(document, path);
  const front = blocks.find((block) => block.kind === 'front-matter');
  const heading = blocks.find((block) => block.kind === 'heading' && block.level === 1);
  const field = statusField(proseLines(text));
  const needs = labelled(blocks, (label) => DEPENDENCIES.test(label)).map(
    ({ text, line, label }): Need => ({
      text,
      line,
      file: path,
      kind: /^(?:depends|blocked)/i.test(label) ? 'named' : 'prose',
    }),
  );
  return {
    path,
    document,
    title: heading ? headingText(heading) : (frontField({ front: front?.text ?? '' }, 'title') ?? ''),
    markless: unticked(field ? text.slice(0, field.start) + text.slice(field.end) : text),
    criteria: criteriaIn(blocks),
    // A ticked prerequisite says nothing of the task itself.
    boxes: boxesOf(blocks.filter(({ headings }) => !DEPENDENCIES.test(headings.at(-1)?.text ?? ''))),
    front: front?.text ?? '',
    needs: [...(front ? frontNeeds(front, path) : []), ...needs],
    // A field that spells no status is part of what the task describes.
    field: field?.status ? field : undefined,
  };
}

/** A front matter value as text, which may go on in indented lines. */
export function frontField({ front }: Pick<Detail, 'front'>, key: string): string | undefined {
  const value = new RegExp(`^${key}:(?: *[>|][+-]?)?(.*(?:\\n +.*)*)`, 'm').exec(withLineFeeds(front))?.[1] ?? '';
  return flowText(value).replace(/^(["'])(.*)\1$/, '$2') || undefined;
}

export function criteriaIn(blocks: Placed[]): string[] {
  const found = labelled(
    blocks.filter(({ zone }) => zone !== 'excluded'),
    (label) => CRITERIA.test(label),
  );
  return found.filter((value) => value.item || !value.text.endsWith(':')).map((value) => value.text);
}

interface Value {
  label: string;
  text: string;
  line: number;
  item: boolean;
}

/** What stands after a label, on its line or below it. A label is a heading, or starts a line and ends in a colon. */
function labelled(blocks: Block[], wanted: (label: string) => boolean): Value[] {
  const values: Value[] = [];
  let open: { label: string; block: Block } | null = null;
  for (const block of blocks) {
    if (block.kind !== 'heading' && block.kind !== 'paragraph' && block.kind !== 'item' && block.kind !== 'quote')
      continue;
    if (open && ends(open.block, block)) open = null;
    const text = block.kind === 'heading' ? headingText(block) : (checkboxOf(block)?.rest ?? block.text);
    const lines = splitLines(text, 0, block.line);
    let isLabel = false;
    for (const line of open && block.kind === 'item' ? [] : lines) {
      const [head = '', ...rest] = line.text
        .replace(/^[\s>]+/, '')
        .replace(/^\|([^|]*)\|([^|]*)\|\s*$/, '$1:$2')
        .split(':');
      const label = bareText(head).replace(/^[\d.]+ /, '');
      if (
        !wanted(label) ||
        (rest.length === 0 && block.kind !== 'heading' && !/^\s*[*_]{2}/.test(head) && !CRITERIA.test(label))
      )
        continue;
      const value = flowText(rest.join(':').replace(/^[*_]+/, ''));
      if (value) values.push({ label, text: value, line: line.line, item: false });
      open = value ? null : { label, block };
      isLabel = true;
    }
    if (open && !isLabel && block.kind !== 'heading' && flowText(text)) {
      values.push({ label: open.label, text: flowText(text), line: block.line, item: block.kind === 'item' });
    }
    // "Blocks:" inside a Dependencies section lists the opposite.
    if (
      open &&
      !isLabel &&
      /^(?:blocks|unblocks|enables|required by)\b/i.test(bareText(text)) &&
      DEPENDENCIES.test(open.label)
    ) {
      if (block.kind !== 'heading') values.pop();
      if (block.kind !== 'item' || bareText(text).endsWith(':')) open = null;
    }
  }
  return values;
}

function ends(label: Block, block: Block): boolean {
  if (label.kind === 'heading') return block.kind === 'heading' && block.level <= label.level;
  if (label.kind === 'item') return block.depth <= label.depth;
  return block.depth < label.depth || (block.depth === label.depth && block.kind !== 'item');
}

/** Read as text, since YAML would turn the id 2.10 into 2.1. */
function frontNeeds(front: Block, file: string): Need[] {
  const needs: Need[] = [];
  let inside = false;
  for (const { text, line } of splitLines(front.text)) {
    const pair = /^([\w -]+?) *[:=](.*)/.exec(text.replace(/^-.*/, ''));
    if (pair) inside = DEPENDENCIES.test(pair[1] ?? '');
    const value = (pair ? pair[2] : /^\s*(?:- |\s)(.*)/.exec(text)?.[1])?.replace(/\s#\s.*/, '').trim();
    if (inside && value) needs.push({ text: value, file, line, kind: 'named' });
  }
  return needs;
}
