import type { Dialect } from '../body.ts';
import { assertionsOf, fromCondition } from '../matchers.ts';
import type { Assertion } from '../model.ts';
import { Syntax } from '../syntax.ts';
import { norm } from '../tokens.ts';
import { asTolerance, branchOf, failureAt, followsFailure, numberOf, other } from './hand-checks.ts';
import { invocationOf } from './invocation.ts';

const PRECEDENCE = [['||'], ['&&'], ['==', '!=', '<=', '>='], ['<', '>']];

export const rustDialect: Dialect = {
  assertions,
  leaves(node) {
    if (!/^(return|continue|break)_expression$/.test(node.type) || followsFailure(node, fails)) return undefined;
    return node.type !== 'return_expression' ? 'next' : /^return Err\b/.test(node.text) ? undefined : 'exit';
  },
  callee: (node) => macroName(node) ?? invocationOf(node)?.name,
  binding(node) {
    if (!/^(let_declaration|const_item|static_item)$/.test(node.type)) return undefined;
    const [name, value] = [node.field('pattern') ?? node.field('name'), node.field('value')];
    return name?.type === 'identifier' && value ? [name.text, value] : undefined;
  },
  branch: (node) => branchOf(node, fails),
  swallows(node) {
    if (invocationOf(node)?.name !== 'catch_unwind') return undefined;
    const isDropped = /^(let _\w* =|[\w:]*catch_unwind)/.test(node.parent?.text ?? '');
    return isDropped ? node.children : undefined;
  },
  loopsOver: (node) => (node.type === 'for_expression' ? node.field('value') : undefined),
  elements(node) {
    const list = node.type === 'reference_expression' ? (node.field('value') ?? node) : node;
    if (macroName(list) === 'vec') return macroArguments(list);
    return list.type === 'array_expression' ? list.named : undefined;
  },
  closures: ['closure_expression', 'function_item'],
  sometimes: ['match_arm'],
};

export function macroName(node: Syntax): string | undefined {
  return node.type === 'macro_invocation' ? node.named[0]?.text.split('::').at(-1) : undefined;
}

/** A macro's arguments. The grammar gives them as bare tokens, so they are split at their commas here. */
export function macroArguments(node: Syntax): Syntax[] {
  const tree = node.child('token_tree');
  if (!tree) return [];
  const parts: Syntax[][] = [[]];
  let depth = 0;
  const tokens = tree.children.slice(1, -1);
  tokens.forEach((token, at) => {
    if (token.type === '<' && (depth > 0 || tokens[at - 1]?.type === '::')) depth++;
    else if (depth > 0 && /^>+$/.test(token.type)) depth -= token.type.length;
    if (token.type === ',' && depth <= 0) parts.push([]);
    else parts.at(-1)?.push(token);
  });
  return parts.filter((part) => part.length > 0).map((part) => expressionOf(part, tree));
}

/** Gives the macro calls and returns among bare tokens their usual nodes, so that they are read as any others. */
export function withStatements(tree: Syntax, isTop = true): Syntax {
  const nodes: Syntax[] = [];
  const tokens = tree.children;
  for (let at = 0; at < tokens.length; at++) {
    const [token, bang, list] = tokens.slice(at, at + 3) as [Syntax, Syntax?, Syntax?];
    if (token.type === 'identifier' && bang?.type === '!' && list?.type === 'token_tree') {
      nodes.push(group('macro_invocation', [token, bang, list], tree));
      at += 2;
    } else if (token.type === 'token_tree') nodes.push(withStatements(token, false));
    else nodes.push(token.text === 'return' ? group('return_expression', [token], tree) : token);
  }
  const before = tree.parent?.children.slice(0, tree.parent.children.indexOf(tree)) ?? [];
  const head = before.slice(before.findLastIndex((one) => one.type === ';' || one.text.endsWith('}')) + 1);
  const isArm = !isTop && tree.text.startsWith('{') && head.some((one) => /^(if|else|match)$/.test(one.text));
  return group(isArm ? 'match_arm' : 'tokens', nodes, tree);
}

function assertions(node: Syntax): Assertion[] | undefined {
  const name = macroName(node)?.replace(/^(debug|prop)_/, '');
  if (!name) return undefined;
  if (fails(node)) return failureAt(node);
  if (!/^(assert|ensure|eq)/.test(name)) return undefined;
  const { line } = node;
  const [subject, expected, ...rest] = macroArguments(node);
  if (!subject) return undefined;
  if (/^(assert|ensure)$/.test(name)) return fromCondition(subject, line).map(asTolerance);
  if (/^assert_(eq|ne)$|^eq/.test(name)) {
    return assertionsOf({ name: name === 'assert_ne' ? '!=' : '==', subject, expected: [expected], line });
  }
  const tolerance = /approx|relative|abs_diff|float/.test(name)
    ? numberOf(norm(rest[0]).split(' ').at(-1) ?? '')
    : undefined;
  if (tolerance !== undefined) return assertionsOf({ name: 'approx', subject, expected: [expected], tolerance, line });
  return [other(name, norm(subject), norm(expected, ...rest), line)];
}

function fails(node: Syntax): boolean {
  return /^(panic|unreachable|bail)$/.test(macroName(node) ?? '');
}

function expressionOf(tokens: Syntax[], parent: Syntax): Syntax {
  for (const operators of PRECEDENCE) {
    const at = tokens.findLastIndex((token, index) => index > 0 && operators.includes(token.type));
    const operator = tokens[at];
    const isGeneric =
      operators[0] === '<' && tokens.some((token, index) => token.type === '<' && tokens[index - 1]?.type === '::');
    if (!operator || isGeneric || at === tokens.length - 1) continue;
    const sides = [expressionOf(tokens.slice(0, at), parent), operator, expressionOf(tokens.slice(at + 1), parent)];
    return group('binary_expression', sides, parent);
  }
  const [first, ...rest] = tokens;
  if (first?.type !== '!' || rest.length === 0) return group('tokens', tokens, parent);
  return group('unary_expression', [first, expressionOf(rest, parent)], parent);
}

function group(type: string, children: Syntax[], parent: Syntax): Syntax {
  const node = new Syntax(type, true, null, parent, parent.source);
  for (const child of children) node.children.push(child);
  node.start = children[0]?.start ?? parent.start;
  node.end = children.at(-1)?.end ?? parent.start;
  return node;
}
