import { UserError } from '../../system/errors.ts';
import { normalizeId } from '../ids.ts';
import type { Entry, Heading, Listing } from './entry.ts';

const ACTIVE =
  /[([] *(?:active|current)(?: phase)? *[)\]]|[-–—:←] *(?:active|current)$|^(?:active|current)(?: (?:phase|tasks|sprint))?(?::|$)/i;

/** The headings that a run keeps to, or undefined where it takes the whole list. */
export function activeHeadings(listing: Listing, phase: string | undefined, file: string): Heading[] | undefined {
  const used = new Set(listing.entries.flatMap((entry) => entry.headings));
  // A phase whose tasks have all been archived is still a phase.
  const phases = listing.headings.filter(
    (heading) => used.has(heading) || numberOf(heading.text) || ACTIVE.test(heading.text),
  );
  if (phase !== undefined) {
    const emptied = listing.headings.filter((heading) => wordsOf(heading.text) === wordsOf(phase));
    return emptied.length > 0 ? emptied : choosePhase(phases, phase, file);
  }
  const marked = phases.filter((heading) => ACTIVE.test(heading.text) || /\sACTIVE$/.test(heading.text));
  return marked.length > 0 ? marked : undefined;
}

/**
 * The runs of tasks that may run together: each phase's tasks. Where the list has spec-kit's `[P]` marks, only
 * neighbours under one heading that both have the mark.
 */
export function stagesOf(tasks: { id: string; entry: Entry }[], format: string): string[][] {
  const isMarked = ({ title }: Entry): boolean => /^(?:\[[^\]]*\]\s*)*\[P\]/.test(title);
  const usesMarks = format === 'spec-kit' || tasks.some(({ entry }) => isMarked(entry));
  const phaseOf = ({ headings }: Entry): Heading | undefined =>
    headings.find(({ text, level }) => level > 1 && numberOf(text)) ?? headings.at(-1);
  const goTogether = (a: Entry, b: Entry): boolean =>
    usesMarks ? isMarked(a) && isMarked(b) && a.headings.at(-1) === b.headings.at(-1) : phaseOf(a) === phaseOf(b);
  const isSequence = !usesMarks && tasks.every(({ entry }) => entry.needs.length === 0);
  const stages: string[][] = [];
  for (const [at, { id, entry }] of tasks.entries()) {
    const previous = tasks[at - 1]?.entry;
    if (previous && !(isSequence && entry.inOrder) && goTogether(previous, entry)) stages.at(-1)?.push(id);
    else stages.push([id]);
  }
  return stages;
}

/** By whole name, then by number, then by some of its words. */
export function choosePhase(phases: Heading[], phase: string, file: string): Heading[] {
  const wanted = wordsOf(phase);
  const number = numberOf(phase.trim()) ?? numberOf(`phase ${phase.trim()}`);
  const isNumber = /^(?:\p{L}+ )?\d[\d ]*[a-z]?$/u.test(wanted);
  const tests: ((text: string) => boolean)[] = [
    (text) => wordsOf(text) === wanted,
    (text) => isNumber && /^phase/i.test(text) && numberOf(text) === number,
    (text) => isNumber && number !== undefined && numberOf(text) === number,
    (text) => wordsOf(text.replace(/^[^:–—]*[:–—]/, '').replace(/\(.*/, '')) === wanted,
    (text) => !/^\d+$/.test(wanted) && ` ${wordsOf(text)} `.includes(` ${wanted} `),
    (text) => !isNumber && wordsOf(text).includes(wanted),
  ];
  const found =
    tests.map((test) => phases.filter((heading) => wanted && test(heading.text))).find((some) => some.length > 0) ?? [];
  const top = found.filter((heading) => found.every((other) => heading.level <= other.level));
  if (new Set(top.map((heading) => heading.text)).size === 1) return top;
  const below = phases.filter((heading) => heading.level > 1);
  const names = (top.length > 0 ? top : below.length > 0 ? below : phases)
    .map((heading) => `"${heading.text}"`)
    .join(', ');
  throw new UserError('plan', {
    file,
    message:
      top.length > 0
        ? `"${phase}" fits several phases: ${names}.`
        : `The list has no phase "${phase}". ${names ? `Its phases: ${names}.` : 'It has no phases.'}`,
    hint: names ? 'Give --phase one of those names, or its number.' : 'Leave out --phase.',
  });
}

function numberOf(text: string): string | undefined {
  const number = /^(?:(?:phase|stage|milestone|sprint|priority|part|wave|step)[ _-]?)?(\d+(?:\.\d+)*[a-z]?)\b/i.exec(
    text,
  )?.[1];
  return number && normalizeId(number);
}

function wordsOf(text: string): string {
  return (
    text
      .replace(ACTIVE, '')
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, ' ')
      .trim() || text.trim().toLowerCase()
  );
}
