import type { Dialect } from '../body.ts';
import { truthOf } from '../matchers.ts';
import type { Syntax } from '../syntax.ts';
import { isString, stringValue, unwrap } from '../tokens.ts';
import { assertionsIn, type Names } from './javascript-assertions.ts';
import { chainOf, FUNCTIONS } from './javascript-chain.ts';

const ASSERTION_NAMES = /^(expect|assert)$/;
const ITERATORS = /^(forEach|map)$/;

export function javascriptDialect(names: Names): Dialect {
  return {
    assertions: (node) => assertionsIn(node, names),
    leaves,
    callee: (node) => {
      const callee = node.type === 'call_expression' ? node.field('function') : undefined;
      if (callee?.type === 'identifier') return callee.text;
      return callee?.field('property')?.text ?? (node.type === 'new_expression' ? 'new' : undefined);
    },
    binding,
    branch: (node) => {
      if (node.type === 'binary_expression') {
        const [condition, operator] = [node.field('left'), node.field('operator')?.type];
        const isStatement = node.parent?.type === 'expression_statement' && (operator === '&&' || operator === '||');
        return condition && isStatement ? { condition, inverted: operator === '||' } : undefined;
      }
      const condition =
        /^(if_statement|while_statement|ternary_expression)$/.test(node.type) && node.field('condition');
      return condition ? { condition } : undefined;
    },
    swallows: (node) => swallowedBy(node, names),
    loopsOver,
    elements,
    closures: FUNCTIONS,
    sometimes: ['catch_clause', 'switch_case'],
  };
}

export function namesIn(root: Syntax): Names {
  const names: Names = { imported: new Map(), asserts: new Set(), isLoose: false, replaced: new Set() };
  for (const statement of root.named) {
    const isImport = statement.type === 'import_statement';
    if (!isImport && !(/declaration$/.test(statement.type) && statement.text.includes('require('))) continue;
    const from = statement.all(isString).map(stringValue)[0] ?? '';
    if (/^(node:)?assert$/.test(from) && !/\bstrict\b/.test(statement.text)) names.isLoose = true;
    for (const one of statement.all(({ type }) =>
      /^(import_specifier|pair_pattern|shorthand_property_identifier_pattern)$/.test(type),
    )) {
      const [name = one, alias = name] = one.named;
      if (name.text !== 'default' && name.text !== 'strict') names.imported.set(alias.text, name.text);
      if (/assert/.test(from)) names.asserts.add(name.text);
    }
    const whole = statement.child('import_clause')?.child('identifier')?.text;
    if (whole && /^(node:)?assert(\/strict)?$/.test(from)) names.imported.set(whole, 'assert');
  }
  if (!/\b(expect|assert)(\.\w+)?\s*=[^=>]|function\s+(expect|assert)\b|expect\.extend/.test(root.text)) return names;
  for (const node of root.all(({ type }) =>
    /^(variable_declarator|assignment_expression|function_declaration|call_expression)$/.test(type),
  )) {
    const target = (node.field('name') ?? node.field('left'))?.text.replace(/^(globalThis|global|window)\./, '') ?? '';
    const value = unwrap(node.field('value') ?? node.field('right') ?? node);
    const isInert =
      (FUNCTIONS.includes(value.type) ||
        /^(object|new_expression)$/.test(value.type) ||
        /^(jest|vi)\.fn/.test(value.text)) &&
      !/\bthrow\b/.test(value.text);
    if (isInert && ASSERTION_NAMES.test(target.split('.')[0] ?? '')) names.replaced.add(target.split('.').at(-1) ?? '');
    if (node.field('function')?.text === 'expect.extend') {
      for (const entry of node.field('arguments')?.named[0]?.named ?? [])
        names.replaced.add((entry.named[0] ?? entry).text);
    }
  }
  return names;
}

export function leaves(node: Syntax): ReturnType<Dialect['leaves']> {
  if (node.type === 'return_statement') return 'exit';
  if (
    node.type === 'continue_statement' ||
    (node.type === 'break_statement' && !/^switch/.test(node.parent?.type ?? ''))
  )
    return 'next';
  const callee = node.type === 'call_expression' ? node.field('function')?.text : undefined;
  if (!callee || callee.length > 40) return undefined;
  if (/^(process|Deno)\.exit$/.test(callee)) return 'skip';
  if (!/^((this|t|ctx|context|testInfo|test|it|c|\w+Context)\.(skip|todo|fixme|fail)|skip|pending)$/.test(callee))
    return undefined;
  if (callee.endsWith('.fail') && !callee.startsWith('test')) return undefined;
  const args = node.field('arguments')?.named ?? [];
  const [first] = args;
  if (first && isString(first) && args.length > 1) return undefined;
  if (!first || isString(first)) return 'skip';
  const truth = truthOf(first);
  return truth === undefined ? 'maybe-skip' : truth ? 'skip' : undefined;
}

export function binding(node: Syntax): [string, Syntax] | undefined {
  if (node.type !== 'variable_declarator' && node.type !== 'assignment_expression') return undefined;
  const [name, value] = [node.field('name') ?? node.field('left'), node.field('value') ?? node.field('right')];
  return name?.type === 'identifier' && value ? [name.text, value] : undefined;
}

export function loopsOver(node: Syntax): Syntax | undefined {
  if (node.type === 'for_in_statement') return node.field('right');
  const callee = node.type === 'call_expression' ? node.field('function') : undefined;
  return ITERATORS.test(callee?.field('property')?.text ?? '') ? callee?.field('object') : undefined;
}

export function elements(node: Syntax): Syntax[] | undefined {
  const list = unwrap(node);
  if (list.type === 'array') return list.named;
  const callee = list.field('function');
  const whole = callee?.field('property')?.text === 'slice' ? callee.field('object') : undefined;
  return whole && elements(whole)?.slice(...(list.field('arguments')?.named ?? []).map(({ text }) => Number(text)));
}

function swallowedBy(node: Syntax, names: Names): Syntax[] | undefined {
  const fails = (handler: Syntax): boolean =>
    handler.all((one) => one.type === 'throw_statement' && !/^if_/.test(one.parent?.type ?? '')).length > 0 ||
    /\b(done|reject|fail|next|cb|callback)\s*\(\s*[^)\s]/.test(handler.text) ||
    handler.all(
      (one) =>
        one.isNamed &&
        (assertionsIn(one, names)?.some(
          ({ kind, subject }) => kind !== 'exists' && /^[a-z_]|^$/i.test(subject) && subject !== 'true',
        ) ??
          false),
    ).length > 0;
  if (node.type === 'try_statement') {
    const [body, handler] = [node.field('body'), node.field('handler')];
    const returns = node.field('finalizer')?.field('body')?.child('return_statement');
    return body && (returns || (handler && !fails(handler))) ? [body] : undefined;
  }
  const callee = node.type === 'call_expression' ? node.field('function') : undefined;
  if (!callee) return undefined;
  const args = node.field('arguments');
  if (/^(setTimeout|setImmediate|Promise\.allSettled)$/.test(callee.text)) {
    return args && !/\b(done|resolve|end|cb)\b/.test(args.text) ? [args] : undefined;
  }
  const method = callee.field('property')?.text;
  const handler = args?.named[0];
  if (
    method === 'catch' &&
    handler &&
    (FUNCTIONS.includes(handler.type) ? !fails(handler) : /^(console|noop)/.test(handler.text))
  )
    return [callee];
  // Nothing waits for a promise that is neither awaited nor returned.
  const isFloating =
    method === 'then' && node.parent?.type === 'expression_statement' && !/\b(done|end|resolve)\b/.test(node.text);
  return isFloating && args && chainOf(node).length > 1 ? [args] : undefined;
}
