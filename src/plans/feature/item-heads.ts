import type { Findings } from '../../model/problem.ts';
import { bareText } from '../inline.ts';
import type { Block } from '../markdown.ts';
import { blocksUnder, linesOf, type Outline, type Section } from './outline.ts';

export interface ItemHead {
  section: Section;
  id: string;
  title: string;
}

export const ITEM_ID = '[A-Z][A-Z\\d]*(?:-[A-Z\\d]+)*-\\d+(?:\\.\\d+)*[A-Za-z]?';
/** The shape of any id, and of most words. */
export const ID_WORD = '[A-Za-z][A-Za-z\\d]*(?:[-_][A-Za-z\\d]+|\\.\\d+[A-Za-z]?|(?<=\\d)\\.[a-z]\\b)*';
export const CLAUSE = /^(?:e )?(?:given|when|then|dado|quando|então|entao)(?![\p{L}\d])/iu;

const leading = (id: string): RegExp =>
  new RegExp(`^(?:\\d+[.)]\\s+|[Ii]tem:?\\s+)?\\[?(${id})\\]?(?![\\w-]|\\.(?:\\d|[a-z]\\b))([\\s:.–—-]*)(.*)$`);
const trailing = (id: string): RegExp => new RegExp(`^(.*?) ?[([](${id})[)\\]]$`);
const [LEADING_ID, TRAILING_ID] = [leading(ITEM_ID), trailing(ITEM_ID)];
const [LEADING_WORD, TRAILING_WORD] = [leading(ID_WORD), trailing(ID_WORD)];
const OUTCOME = /(?:^|[,;.] )(?:then|então|entao)(?![\p{L}\d])/iu;

/** The headings of the items. In `skipped` sections, an id alone is not enough. A scenario with no id is an error. */
export function itemHeads(contract: Outline, skipped: Section[], found: Findings): ItemHead[] {
  const heads: ItemHead[] = [];
  const nameless: Section[] = [];
  for (const section of contract.sections.filter((one) => !skipped.includes(one) || LEADING_ID.test(one.name))) {
    const isSkipped = section.above.some((above) => skipped.includes(above));
    const head = usualHead(section, contract);
    if (head) {
      if (!isSkipped || hasClauses(section.own)) heads.push(head);
    } else if (isScenario(section, contract) && !heads.some((other) => section.above.includes(other.section))) {
      const unusual = unusualHead(section);
      if (unusual) heads.push(unusual);
      else nameless.push(section);
    }
  }
  for (const section of nameless.filter((one) => !heads.some((head) => head.section.above.includes(one)))) {
    found.errors.push({
      file: contract.file,
      line: section.heading.line,
      message: `"${section.name}" has given, when and then, but no id, so it would not be evaluated.`,
      hint: 'Begin its heading with an id, as in "### API-UPLOAD-01: A video is stored".',
    });
  }
  return heads;
}

export function wordsOf(blocks: Block[]): string[] {
  return linesOf(blocks).map((line) => bareText(line.text.replace(/^[\s>]+/, '')));
}

function usualHead(section: Section, contract: Outline): ItemHead | null {
  const match = LEADING_ID.exec(section.name);
  if (!match) {
    const [, title, id] = TRAILING_ID.exec(section.name) ?? [];
    return id && hasClauses(section.own) ? { section, id, title: title || id } : null;
  }
  const [, id = '', separator, title] = match;
  if (!hasClauses(section.own)) {
    const holdsItems = contract.sections.some((other) => other.above.includes(section) && LEADING_ID.test(other.name));
    // "UTF-8 names" is a plain heading.
    const isWord = separator === ' ' && /^[A-Z]+-\d+$/.test(id) && !hasClauses(blocksUnder(contract, section));
    if (holdsItems || isWord) return null;
  }
  return { section, id, title: title || id };
}

/** `API-UPLOAD`, `API_02`, `api-03` or `AC1`. */
function unusualHead(section: Section): ItemHead | null {
  const [, first = '', , rest] = LEADING_WORD.exec(section.name) ?? [];
  const [, start, last = ''] = TRAILING_WORD.exec(section.name) ?? [];
  const isId = (word: string): boolean => /\d|^[A-Z]+(?:[-_][A-Z]+)+$/.test(word);
  if (isId(first)) return { section, id: first, title: rest || first };
  return isId(last) ? { section, id: last, title: start || last } : null;
}

function hasClauses(blocks: Block[]): boolean {
  return wordsOf(blocks).some((line) => CLAUSE.test(line));
}

/** A "then" after a "given" or a "when": in its lines, its subheadings or its title. One "When…" is only prose. */
function isScenario(section: Section, { sections }: Outline): boolean {
  const subheadings = sections.filter(({ above, name }) => above[0] === section && /^\p{L}+:?$/u.test(name));
  const title = LEADING_WORD.exec(section.name)?.[3] ?? '';
  const lines = [title, ...wordsOf(section.own), ...subheadings.map(({ name }) => name)].filter((line) =>
    CLAUSE.test(line),
  );
  const [first = '', ...rest] = lines;
  return rest.some((line) => OUTCOME.test(line)) || (/^(?:given|dado)/i.test(first) && OUTCOME.test(first));
}
