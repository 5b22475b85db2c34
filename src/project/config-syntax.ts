import { type Document, type Node, visit } from 'yaml';
import type { Problem } from '../model/problem.ts';
import { oneLine } from '../system/text.ts';

const QUOTE = 'Put quotes around a value that holds ": " or starts with a symbol.';
const HINTS: Record<string, string> = {
  DUPLICATE_KEY: 'Keep one of the two.',
  MULTIPLE_DOCS: 'Remove this "---" line.',
};
const NO_BREAK_SPACE = { message: 'This is a no-break space.', hint: 'Type a plain space instead.' };

/** Copy-and-paste mistakes, for which YAML's own errors are misleading. */
const SLIPS: [RegExp, Problem][] = [
  [/^```/gm, { message: 'This is a markdown code fence.', hint: 'Remove this line.' }],
  [/^ *\t(?=.*\S)/gm, { message: 'This line is indented with a tab.', hint: 'Indent with spaces.' }],
  [/\u00a0+/g, NO_BREAK_SPACE],
];

export interface SyntaxProblem extends Problem {
  offset: number;
}

/** The syntax problems of a YAML document. */
export function syntaxProblems(text: string, document: Document): SyntaxProblem[] {
  const slips = SLIPS.flatMap(([pattern, problem]) =>
    [...text.matchAll(pattern)].map((match) => ({ ...problem, offset: match.index })),
  );
  if (document.errors.length > 0 && slips.length > 0) return slips;

  // A warning counts too: YAML takes the start of `check: !grep x` for a tag, and drops it.
  const problems: SyntaxProblem[] = [...document.errors, ...document.warnings].map(({ code, message, pos }) => ({
    offset: pos[0],
    message: `Not valid YAML: ${oneLine(code === 'MULTIPLE_DOCS' ? 'a second document starts here' : message)}.`,
    hint: HINTS[code] ?? `Check the indentation. ${QUOTE}`,
  }));
  const add = (node: Node, problem: Problem, within = 0): void => {
    problems.push({ ...problem, offset: (node.range?.[0] ?? 0) + within });
  };
  visit(document, {
    Alias(_, node) {
      if (node.resolve(document)) return;
      add(node, { message: `YAML reads "*${oneLine(node.source)}" as an alias.`, hint: QUOTE });
    },
    Scalar(_, node) {
      const source = node.source ?? '';
      if (node.tag === '!') add(node, { message: 'YAML drops the "!" before this value.', hint: QUOTE });
      if (source.includes('\ufffd')) add(node, { message: 'This text is not UTF-8.', hint: 'Save the file as UTF-8.' });
      if (node.type === 'PLAIN' && source.includes('\u00a0')) add(node, NO_BREAK_SPACE, source.indexOf('\u00a0'));
    },
  });
  return problems;
}
