import { basename } from 'node:path';
import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  type Node,
  parseDocument,
  visit,
} from 'yaml';
import type { Problem } from '../model/problem.ts';
import { decodeText } from '../system/encoding.ts';
import { collecting, errorMessage, UserError } from '../system/errors.ts';
import { oneLine } from '../system/text.ts';
import { type ConfigLayer, mergeLayers } from './config-merge.ts';
import { describeIssue, unknownAgents } from './config-problems.ts';
import { knownAgents } from './known-agents.ts';
import { type Config, configSchema } from './schema.ts';
import type { ConfigFile } from './user-config.ts';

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

/** Throws a UserError that locates the problems of all the files. With `builtInAgents`, an agent that no file defines is one. */
export function parseLayers(files: ConfigFile[], builtInAgents?: string[]): ConfigLayer[] {
  const parseAll = (agents?: string[]): ConfigLayer[] => {
    const problems: Problem[] = [];
    const layers = files.map(({ file, bytes }) => ({
      file,
      config: collecting(problems, () => parseConfig(bytes, file, agents)) ?? {},
    }));
    if (problems.length > 0) throw new UserError('config', problems);
    return layers;
  };
  const layers = parseAll();
  return builtInAgents ? parseAll(knownAgents(mergeLayers(layers), builtInAgents)) : layers;
}

function parseConfig(bytes: Buffer, file: string, agents?: string[]): Config {
  const lines = new LineCounter();
  const text = decodeText(bytes);
  const document = parseDocument(text, {
    lineCounter: lines,
    prettyErrors: false,
    merge: true,
    logLevel: 'error',
  });
  const at = (offset: number, problem: Problem): Problem => {
    const { line, col } = lines.linePos(offset);
    return { ...problem, file, line, column: col };
  };

  const problems = syntaxProblems(text, document).map(({ offset, ...problem }) => at(offset, problem));
  if (problems.length > 0) throw refusal(problems);

  const data = toData(document, file);
  for (const issue of configSchema.safeParse(data).error?.issues ?? []) {
    if (issue.code === 'invalid_type') retype(data, issue.path, issue.expected, find(document, issue.path).value);
  }
  const result = configSchema.safeParse(data, { reportInput: true });
  const wrong = result.success
    ? unknownAgents(result.data, agents)
    : result.error.issues.flatMap((issue) => describeIssue(issue, basename(file)));
  if (result.success && wrong.length === 0) return result.data;
  throw refusal(
    wrong.map(({ path, part, problem }) => {
      const node = find(document, path)[part];
      return at((isNode(node) && node.range?.[0]) || 0, problem);
    }),
  );
}

function refusal(problems: Problem[]): UserError {
  problems.sort((a, b) => (a.line ?? 0) - (b.line ?? 0) || (a.column ?? 0) - (b.column ?? 0));
  return new UserError('config', problems);
}

function toData(document: Document, file: string): unknown {
  try {
    const data: unknown = document.toJS() ?? {};
    // An alias inside its own anchor makes a cycle, which this refuses.
    JSON.stringify(data);
    return data;
  } catch (cause) {
    const message = `Not valid YAML: ${oneLine(errorMessage(cause), 100)}.`;
    throw new UserError('config', { file, message, hint: 'Write the values out without aliases.' }, { cause });
  }
}

/** YAML guesses a value's type from its looks, so `1.10` becomes 1.1. The schema knows what was meant. */
function retype(data: unknown, path: PropertyKey[], expected: string, node: unknown): void {
  type Holder = Record<PropertyKey, unknown>;
  const key = path.at(-1);
  if (key === undefined) return;
  const holder = path.slice(0, -1).reduce((parent, step) => parent[step] as Holder, data as Holder);
  const value = holder[key];
  if (value === null && !Array.isArray(holder)) delete holder[key];
  else if (expected === 'string' && value !== null && isScalar(node) && node.value === value) holder[key] = node.source;
  else if (expected === 'number' && typeof value === 'string' && /^\d+(\.\d+)?$/.test(value))
    holder[key] = Number(value);
}

/** The nodes at `path`, or the nearest ones above it. */
function find(document: Document, path: PropertyKey[]): { key: unknown; value: unknown } {
  let key: unknown = document.contents;
  let value = key;
  for (const step of path) {
    if (isSeq(value)) key = value = value.items[Number(step)];
    else if (isMap(value)) {
      const pair = value.items.find((item) => String(item.key) === String(step));
      if (!pair) break;
      ({ key, value } = pair);
    }
    if (isAlias(value)) value = value.resolve(document);
  }
  return { key, value: value ?? key };
}

/** The syntax problems of a YAML document. */
function syntaxProblems(text: string, document: Document): SyntaxProblem[] {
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
