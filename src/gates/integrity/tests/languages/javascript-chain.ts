import type { Syntax } from '../syntax.ts';
import { stringValue, unwrap } from '../tokens.ts';

/** One step of `a.b(c).d`: a name, and its arguments if it is called. */
export interface Link {
  name: string;
  args?: Syntax[];
  /** The expression at the head of a chain that does not start with a name. */
  head?: Syntax;
}

export const FUNCTIONS = [
  'arrow_function',
  'function_expression',
  'function_declaration',
  'generator_function',
  'method_definition',
];

/** The steps of a chain of members and calls. Calling what a call gave is a step with no name. */
export function chainOf(expression: Syntax): Link[] {
  const node = unwrap(expression);
  const inner = node.field(node.type === 'call_expression' ? 'function' : 'object');
  if (!inner) return /^(identifier|this)$/.test(node.type) ? [{ name: node.text }] : [{ name: '', head: node }];
  const chain = chainOf(inner);
  if (node.type !== 'call_expression') {
    const property = node.field('property') ?? node.field('index');
    chain.push({ name: property ? stringValue(property) : '' });
    return chain;
  }
  const list = node.field('arguments');
  const args = list?.type === 'arguments' ? list.named : list ? [list] : [];
  const last = chain.at(-1);
  if (last && !last.args) last.args = args;
  else chain.push({ name: '', args });
  return chain;
}

/** The value of a key in an object literal, or the method of that name. */
export function propertyOf(object: Syntax | undefined, key: string): Syntax | undefined {
  if (object?.type !== 'object') return undefined;
  const entry = object.named.find((one) => stringValue(one.field('key') ?? one.field('name') ?? one) === key);
  return entry?.field('value') ?? entry;
}
