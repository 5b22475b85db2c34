import { bareText } from '../inline.ts';
import type { Block } from '../markdown.ts';
import type { Item } from './feature.ts';
import { blocksUnder, linesOf, markdownOf, type Outline, type Section } from './outline.ts';

export const ITEM_ID = '[A-Z][A-Z\\d]*(?:-[A-Z\\d]+)*-\\d+[A-Za-z]?';

const LEADING_ID = new RegExp(`^(?:\\d+[.)]\\s+|[Ii]tem:?\\s+)?\\[?(${ITEM_ID})\\]?(?![\\w-])([\\s:.–—-]*)(.*)$`);
const TRAILING_ID = new RegExp(`^(.*?) ?[([](${ITEM_ID})[)\\]]$`);
const CLAUSE = /^(?:e )?(?:given|when|then|dado|quando|então|entao)(?![\p{L}\d])/iu;
const MODE = /^(?:verification(?: mode)?|mode|modo(?: de verificação)?)\s*:\s*/i;
const NOTE = /^\(?(?:notes?|notas?|obs\.?|observaç\p{L}+|type|tags?|verification(?: mode)?|mode|review)\s*:\s*/iu;
const SUBJECTIVE =
  /\bsubjec?tiv[eoa]s?\b|\bmanual (?:review|check|verification) only\b|^manual(?: review| only)?\.?$/gi;
const BROWSER = /\b(?:browser|navegador|playwright|cypress|DOM|clicks?|render the)\b/gi;
const DENIED_BEFORE =
  /(?:\b(?:not|non|no|never|nothing|without|rather than|instead of|não|nao|sem)|n['’]t)[ -](?:\S+ ){0,2}$/i;
const DENIED_AFTER = /^\??\s*[:=?]\s*(?:no|false|não)\b|^ (?:\w+ )?(?:is )?not (?:needed|required)/i;

/** The headings that carry an id, outside the sections in `skipped`. */
export function readItems(contract: Outline, skipped: Section[]): Item[] {
  return contract.sections.flatMap((section) => {
    const head = headOf(section, contract);
    if (!head) return [];
    if (section.above.some((above) => skipped.includes(above)) && !hasClauses(section.own)) return [];
    const mode = [section, ...section.above].map(modeOf).find(Boolean) ?? '';
    const inUiSection = section.above.some((above) => /^(?:UI|E2E)\b/.test(above.name));
    return {
      ...head,
      text: markdownOf(contract, section.heading.start, section.end),
      mode,
      manual: isManual(head.title, blocksUnder(contract, section)) || /^(?:subjective|manual review)\b/i.test(mode),
      ui: /^(?:UI|E2E)-/.test(head.id) || inUiSection || needsBrowser(mode),
      line: section.heading.line,
    };
  });
}

export function needsBrowser(text: string): boolean {
  return affirms(text, BROWSER);
}

function headOf(section: Section, contract: Outline): { id: string; title: string } | null {
  const leading = LEADING_ID.exec(section.name);
  if (!leading) {
    const [, title, id] = TRAILING_ID.exec(section.name) ?? [];
    return id && hasClauses(section.own) ? { id, title: title || id } : null;
  }
  const [, id = '', separator, title] = leading;
  if (!hasClauses(section.own)) {
    const holdsItems = contract.sections.some((other) => other.above.includes(section) && LEADING_ID.test(other.name));
    // "UTF-8 names" is a plain heading.
    const isWord = separator === ' ' && /^[A-Z]+-\d+$/.test(id) && !hasClauses(blocksUnder(contract, section));
    if (holdsItems || isWord) return null;
  }
  return { id, title: title || id };
}

function hasClauses(blocks: Block[]): boolean {
  return wordsOf(blocks).some((line) => CLAUSE.test(line));
}

function modeOf({ own }: Section): string {
  for (const block of own) {
    const lines = wordsOf([block]);
    const at = lines.findIndex((line) => MODE.test(line));
    if (at < 0) continue;
    const end = lines.findIndex((line, index) => index > at && (CLAUSE.test(line) || /^[\p{L} ]+:/u.test(line)));
    return lines
      .slice(at, end < 0 ? undefined : end)
      .join(' ')
      .replace(MODE, '');
  }
  return '';
}

/** Only a note counts, or a tag on the title: given, when and then may use the word for anything. */
function isManual(title: string, blocks: Block[]): boolean {
  const notes = [...title.matchAll(/[([]([^()[\]]*)[)\]]/g)].map((match) => match[1] as string);
  let noteDepth: number | null = null;
  let clauseDepth: number | null = null;
  for (const block of blocks) {
    // A list under a label belongs to it, whether the label is a paragraph or an item itself.
    const depth = block.depth + (block.kind === 'item' ? 1 : 0);
    if (noteDepth !== null && depth <= noteDepth) noteDepth = null;
    if (clauseDepth !== null && depth <= clauseDepth) clauseDepth = null;
    for (const [index, line] of wordsOf([block]).entries()) {
      if (CLAUSE.test(line) && (noteDepth === null || noteDepth === depth)) [clauseDepth, noteDepth] = [depth, null];
      else if (NOTE.test(line) && ((clauseDepth ?? depth) === depth || (depth === 1 && /^not[ea]/i.test(line)))) {
        noteDepth = depth;
        notes.push(line.replace(NOTE, ''));
      } else if (noteDepth !== null) notes.push(index > 0 ? `${notes.pop() ?? ''} ${line}` : line);
      else if ((clauseDepth ?? depth) === depth && /^\(?subjec?tiv[eoa]\s*(?:$|[:;,.()–—-])/i.test(line))
        notes.push(line);
    }
  }
  return notes.some((note) => affirms(note, SUBJECTIVE));
}

function affirms(text: string, words: RegExp): boolean {
  return [...text.matchAll(words)].some(({ 0: word, index }) => {
    const clause = text.slice(Math.max(0, index - 60), index).replace(/^.*[;,.:(]/, '');
    return !DENIED_BEFORE.test(clause) && !DENIED_AFTER.test(text.slice(index + word.length));
  });
}

function wordsOf(blocks: Block[]): string[] {
  return linesOf(blocks).map((line) => bareText(line.text.replace(/^[\s>]+/, '')));
}
