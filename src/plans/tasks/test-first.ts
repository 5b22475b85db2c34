import type { Unit } from '../../model/unit.ts';
import type { Entry } from './entry.ts';

const TESTS = /(?<![a-z])(?:test|spec)s?(?![a-z])/i;
const FOR_NOW = String.raw`(?:first|for now|initially|at first|(?:before|until) (?:\w+ ){0,3}implement\w*)\b`;
const MUST_FAIL = [
  /\b(?:write|add|create) (?:(?:an?|the|one|some|new) )*(?:failing|red) (?:[\w-]+ ){0,2}(?:test|spec)s?\b/i,
  new RegExp(String.raw`\b(?:must|should|will|to|they|it|tests?|that) fails? ${FOR_NOW}`, 'i'),
  /\b(?:tests?|they) (?:must|should|(?:is|are) expected to) fail *(?:[.,;:)\n]|$)/i,
  /\b(?:ensure|verify|confirm|make sure)(?: that)? (?:they|(?:the |these )?tests?) fails? *(?:[.,;:)\n]|$)/i,
  /\bMUST FAIL\b(?! +(?:with|when|if|on|for|unless|without)\b)/,
  /\(must fail\)/i,
];
const ALSO_IMPLEMENTS =
  /\b(?:then|and) (?:implement|fix)\b|(?<!will )\b(?:make|verify|confirm|ensure) (?:it|them|they|(?:the )?tests?) pass|\bwrite (?:the )?minimal (?:implementation|code)/i;
const STEP = String.raw`(?:^ *(?:[-+]|\d+[.)]) |[.:;,\]] +)`;
const STEPS_TO_GREEN = [
  // To implement a test is only to write it.
  new RegExp(String.raw`${STEP}implement\b(?! (?:[\w-]+ ){0,3}(?:test|spec)s?\b| .*\blater\b)`, 'im'),
  new RegExp(String.raw`${STEP}(?:re-?)?run (?:[\w-]+ ){0,2}tests?\b(?! with\b|[^]*\b(?:fail|red\b))`, 'im'),
];

/** Whether this task goes on to make its tests pass. */
export function endsGreen(markdown: string): boolean {
  const text = markdown.replace(/^( *)\* /gm, '$1- ').replace(/[*`]/g, '');
  return [ALSO_IMPLEMENTS, ...STEPS_TO_GREEN].some((pattern) => pattern.test(text));
}

/** Whether this text says that the tests to be written must fail for now. */
export function saysTestsMustFail(markdown: string): boolean {
  const text = markdown.replace(/[*`]/g, '');
  return TESTS.test(text) && MUST_FAIL.some((pattern) => pattern.test(text));
}

/**
 * Gives each unit its phase, and marks the test-first ones. A heading, or a note below it, speaks only for the tasks
 * there that mention tests. `entries` are the units' own, and `list` is the text that holds them.
 */
export function markTestFirst(units: Unit[], entries: Entry[], list: string): void {
  const noted = linesBelowNotes(list);
  for (const [at, unit] of units.entries()) {
    const { headings, line } = entries[at] as Entry;
    const isInherited = noted.has(line) || headings.some(({ text }) => saysTestsMustFail(text));
    const isTestFirst = saysTestsMustFail(unit.text) || (isInherited && TESTS.test(unit.title));
    if (isTestFirst && !endsGreen(unit.text)) unit.testFirst = true;
    const phase = headings.find(({ text, level }) => level > 1 && /^(?:phase|stage|milestone|sprint)\b/i.test(text));
    if (phase) unit.phase = phase.text;
  }
  // Where a phase ends with its tests, a later one is to make them pass, so they have until the end of the list.
  const built = new Set<string | undefined>();
  for (const unit of units.toReversed()) {
    if (!unit.testFirst) built.add(unit.phase);
    else if (!built.has(unit.phase)) unit.phase = undefined;
  }
}

/** The numbers of the lines between a paragraph that says so and the next heading. */
function linesBelowNotes(list: string): Set<number> {
  const lines = new Set<number>();
  let isNoted = false;
  for (const [at, line] of list.split(/\r\n?|\n/).entries()) {
    if (/^#{1,6} /.test(line)) isNoted = false;
    else if (isNoted) lines.add(at + 1);
    else isNoted = !/^(?:\s|\||(?:[-*+]|\d+[.)]) )/.test(line) && saysTestsMustFail(line);
  }
  return lines;
}
