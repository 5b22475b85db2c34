import type { Item } from '../../model/feature.ts';
import type { Findings } from '../../model/problem.ts';
import type { Block } from '../markdown.ts';
import { CLAUSE, ID_WORD, itemHeads, wordsOf } from './item-heads.ts';
import { blocksUnder, markdownOf, type Outline, type Section } from './outline.ts';

const MODE = /^(?:verification(?: mode)?|mode|modo(?: de verificação)?)\s*:\s*/i;
const NOTE = /^\(?(?:notes?|notas?|obs\.?|observaç\p{L}+|type|tags?|verification(?: mode)?|mode|review)\s*:\s*/iu;
const SUBJECTIVE =
  /\bsubjec?tiv[eoa]s?\b|\bmanual (?:review|check|verification) only\b|^manual(?: review| only)?\.?$/gi;
const BROWSER = /\b(?:browser|navegador|playwright|cypress|DOM|clicks?|render the)\b/gi;
const DENIED_BEFORE =
  /(?:\b(?:not|non|no|never|nothing|without|rather than|instead of|não|nao|sem)|n['’]t)[ -](?:\S+ ){0,2}$/i;
const DENIED_AFTER = /^\??\s*[:=?]\s*(?:no|false|não)\b|^ (?:\w+ )?(?:is )?not (?:needed|required)/i;
const CONTRAST = /\b(?:unlike|whereas|other items?|elsewhere|ao contrário)\b/i;
const OF_THIS_ITEM = /^\s*(?:(?:but|and|so) )?(?:this|it|este|isto)\b/i;

/** The headings that carry an id, outside the sections in `skipped`. */
export function readItems(contract: Outline, skipped: Section[], found: Findings): Item[] {
  const heads = itemHeads(contract, skipped, found);
  const ids = new Set(heads.map(({ id }) => id));
  return heads.map(({ section, ...head }) => {
    const isOther = (word: string): boolean => word !== head.id && ids.has(word);
    const notes = notesOf(head.title, blocksUnder(contract, section));
    const mode = [section, ...section.above].map(modeOf).find(Boolean) ?? '';
    const inUiSection = section.above.some((above) => /^(?:UI|E2E)\b/.test(above.name));
    return {
      ...head,
      text: markdownOf(contract, section.heading.start, section.end),
      mode,
      manual: notes.some((note) => isSubjective(note, isOther)) || /^(?:subjective|manual review)\b/i.test(mode),
      ui: /^(?:UI|E2E)[-_\d]/i.test(head.id) || inUiSection || needsBrowser(mode),
      line: section.heading.line,
    };
  });
}

export function needsBrowser(text: string): boolean {
  return affirms(text, BROWSER);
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

/** Only a note or a tag on the title counts, since given, when and then lines may use the word in other senses. */
function notesOf(title: string, blocks: Block[]): string[] {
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
  return notes;
}

/** In a sentence that speaks of another item, the word must stand alone or be said of "this". */
function isSubjective(note: string, isOther: (id: string) => boolean): boolean {
  return note.split(/;|\.\s/).some((sentence) => {
    if (!CONTRAST.test(sentence) && !sentence.match(new RegExp(ID_WORD, 'g'))?.some(isOther)) {
      return affirms(sentence, SUBJECTIVE);
    }
    return sentence
      .split(/[,:()–—]/)
      .some((clause) => affirms(clause, SUBJECTIVE) && (OF_THIS_ITEM.test(clause) || /^\s*\S+\s*$/.test(clause)));
  });
}

function affirms(text: string, words: RegExp): boolean {
  return [...text.matchAll(words)].some(({ 0: word, index }) => {
    const clause = text.slice(Math.max(0, index - 60), index).replace(/^.*[;,.:(]/, '');
    return !DENIED_BEFORE.test(clause) && !DENIED_AFTER.test(text.slice(index + word.length));
  });
}
