import type * as z from 'zod';
import type { Problem } from '../model/problem.ts';
import { nearest } from '../system/suggest.ts';
import { oneLine } from '../system/text.ts';
import { unknownAgent } from './known-agents.ts';
import { type Config, keysAt } from './schema.ts';

const EXPECTED: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list, such as [a, b]',
  object: 'a set of "key: value" pairs',
  record: 'a set of "key: value" pairs',
};

export interface ConfigProblem {
  path: PropertyKey[];
  /** Whether the key or the value at `path` is wrong. */
  part: 'key' | 'value';
  problem: Problem;
}

/** Puts one of zod's issues in the words of the config file. */
export function describeIssue(issue: z.core.$ZodIssue, fileName: string): ConfigProblem[] {
  const { path } = issue;
  if (issue.code === 'unrecognized_keys') {
    return issue.keys.map((key) => ({ path: [...path, key], part: 'key', problem: unknownKey(path, key) }));
  }
  const message = `${path.length > 0 ? nameOf(path) : fileName} ${demand(issue)}, but is ${shown(issue.input)}.`;
  const keys = keysAt(path);
  const problem = keys.length > 0 ? { message, hint: `The keys here are ${keys.join(', ')}.` } : { message };
  return [{ path, part: 'value', problem }];
}

/** Every use of a name that is not `known`. */
export function unknownAgents(config: Config, known: string[] | undefined): ConfigProblem[] {
  if (!known) return [];
  const { agent, fallback = [], roles = {} } = config;
  const uses = [
    { path: ['agent'], name: agent },
    ...fallback.map((name, index) => ({ path: ['fallback', index], name })),
    ...Object.entries(roles).map(([role, own]) => ({ path: ['roles', role, 'agent'], name: own?.agent })),
  ];
  return uses.flatMap(({ path, name }) =>
    name === undefined || known.includes(name) ? [] : { path, part: 'value', problem: unknownAgent(name, known) },
  );
}

function unknownKey(path: PropertyKey[], key: string): Problem {
  const known = keysAt(path);
  const meant = nearest(key, known);
  const parent = known.find((name) => keysAt([...path, name]).includes(key));
  let hint = `The keys here are ${known.join(', ')}.`;
  if (meant) hint = `Did you mean "${meant}"?`;
  else if (parent) hint = `It belongs under "${parent}".`;
  return { message: `Unknown key "${nameOf([...path, key])}".`, hint };
}

function demand(issue: z.core.$ZodIssue): string {
  switch (issue.code) {
    case 'invalid_type':
      return `must be ${EXPECTED[issue.expected] ?? issue.expected}`;
    case 'too_small':
      return `must be ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}`;
    case 'too_big':
      return `must be at most ${issue.maximum}`;
    case 'invalid_value':
      return `must be ${issue.values.join(' or ')}`;
    default:
      return issue.message;
  }
}

function nameOf(path: PropertyKey[]): string {
  const steps = path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${String(step)}`));
  return oneLine(steps.join('').slice(1), 80);
}

function shown(value: unknown): string {
  if (value === null || value === undefined) return 'empty';
  if (Array.isArray(value)) return 'a list';
  if (typeof value === 'object') return 'a set of pairs';
  return typeof value === 'string' ? `"${oneLine(value, 60)}"` : String(value);
}
