import { assertionsOf, fromCondition, matcherNamed } from '../matchers.ts';
import type { Assertion } from '../model.ts';
import type { Syntax } from '../syntax.ts';
import { isString, norm, unwrap } from '../tokens.ts';
import { chainOf, FUNCTIONS, type Link } from './javascript-chain.ts';

/** How a file's imports and declarations change the meaning of the usual assertion names. */
export interface Names {
  /** Local names of imports, with the names that they were exported under. */
  imported: Map<string, string>;
  /** Functions taken from an assertion module, such as `strictEqual`. */
  asserts: Set<string>;
  /** Whether `assert.equal` is `==`. */
  isLoose: boolean;
  /** Assertion functions and matchers that the file replaces with its own. */
  replaced: Set<string>;
}

const FILLERS =
  /^(to|be|been|is|that|which|and|has|have|with|at|of|does|not|deep|own|nested|resolves|eventually|soft|poll|should|all|any)$/;
const CONTEXTS = /^(t|tt|tap|assert|a)$/;
const NOT_ASSERTIONS =
  /^(test|end|skip|todo|log|comment|diagnostic|teardown|timeout|before\w*|after\w*|mock|step|context|pass)$/;

/** The assertions of an expression in the style of expect, should, assert, ava, tap or supertest. */
export function assertionsIn(node: Syntax, names: Names): Assertion[] | undefined {
  if (node.type === 'if_statement') return guardIn(node);
  const isProperty = node.type === 'member_expression' && node.role !== 'object' && node.role !== 'function';
  if (node.type !== 'call_expression' && !isProperty) return undefined;
  const chain = chainOf(node);
  const [head] = chain;
  if (!head) return undefined;
  head.name = names.imported.get(head.name) ?? head.name;
  if (chain.some(({ name }) => /^(then|catch|finally)$/.test(name)) && chain.at(-1)?.name !== 'expect')
    return undefined;
  const found = expectIn(chain, node) ?? (isProperty ? undefined : assertIn(chain, node.line, names));
  if (found && chain.some(({ name }) => names.replaced.has(name))) for (const one of found) one.defused = 'tautology';
  const isAsync = chain.some(({ name }) => /^(resolves|rejects|throwsAsync|eventually)$/.test(name));
  if (found && isAsync && node.parent?.type === 'expression_statement')
    for (const one of found) one.defused ??= 'unawaited';
  return found;
}

function expectIn(chain: Link[], node: Syntax): Assertion[] | undefined {
  const { line } = node;
  let at = chain.findIndex(({ name }) => name === 'expect' || name === 'should' || name === 'expectTypeOf');
  const start = chain[at];
  if (!start) return undefined;
  if (at > 1 && start.args) {
    if (chain.at(-1)?.name !== start.name) return undefined;
    const subject = chain
      .slice(0, at)
      .map(({ name, args = [] }) => `${name} ( ${norm(...args)} )`)
      .join(' . ');
    return chain.slice(at).flatMap(({ name, args = [] }): Assertion[] => {
      const expected = norm(...args.filter((arg) => !FUNCTIONS.includes(arg.type) && arg.text !== 'done'));
      return name === start.name && expected
        ? [{ subject, kind: 'equal', matcher: 'equal', negated: false, expected, line }]
        : [];
    });
  }
  let subject = start.args?.[0];
  if (!start.args && start.name === 'should') {
    subject = node.all((one) => one.field('property')?.text === 'should')[0]?.field('object');
  } else if (!start.args) {
    const next = chain[++at];
    if (next?.name === 'assertions') return assertionsOf({ name: '>=', expected: next.args, line });
    if (!/^(soft|poll|element)$/.test(next?.name ?? '')) return undefined;
    subject = next?.args?.[0];
  }
  const links = chain.slice(at + 1);
  const has = (word: string): boolean => links.some(({ name }) => name === word);
  const matchers = links.filter(
    ({ name, args }, index) => args || (index === links.length - 1 && !FILLERS.test(name) && !/^to[A-Z]/.test(name)),
  );
  return matchers.flatMap(({ name, args = [] }) => {
    const isBoolean = /^(toBe)?(true|false)$/i.exec(name);
    const { kind } = matcherNamed(name);
    const isChai = !/^to[A-Z]/.test(name);
    const expected = kind === 'approx' || (isChai && /equal|compare|type/.test(kind)) ? args.slice(0, 1) : args;
    const digits = Number(args[1]?.text ?? 2);
    const tolerance = kind === 'approx' ? (isChai ? digits : 10 ** -digits / 2) : undefined;
    const thrown = kind === 'throws' ? bodyOf(subject) : subject;
    const written = {
      name: isBoolean ? 'equal' : name,
      subject: thrown,
      expected,
      negated: has('not'),
      tolerance,
      line,
    };
    const found = assertionsOf(written);
    if (isBoolean) for (const one of found) one.expected = isBoolean[2]?.toLowerCase() ?? '';
    return found;
  });
}

function assertIn(chain: Link[], line: number, names: Names): Assertion[] | undefined {
  const [head, last] = [chain[0], chain.at(-1)];
  if (!head || !last?.args || chain.slice(0, -1).some(({ args }) => args)) return undefined;
  const { args } = last;
  let { name } = last;
  const isAssert = chain.some((link) => link.name === 'assert');
  const known = matcherNamed(name);
  if (chain.length === 1) {
    if (!isAssert && !names.asserts.has(name) && name !== 'fail') return undefined;
  } else if (
    NOT_ASSERTIONS.test(name) ||
    (!isAssert && (chain.length > 2 || !CONTEXTS.test(head.name) || head.name === 'a'))
  )
    return undefined;
  else if (!isAssert && known.kind === 'other' && !/^(plan|fail|error|has\w*)$/.test(name)) return undefined;
  if (name === 'fail') return [{ subject: '', kind: 'other', matcher: 'fail', negated: false, expected: '', line }];
  if (name === 'plan') return assertionsOf({ name: '>=', expected: args, line });
  if (!isAssert && /^(not)?same$/i.test(name)) name = name.replace(/same/i, 'equal');
  if (isAssert && names.isLoose && !chain.some((link) => link.name === 'strict'))
    name = name.replace(/^(deepE|e)qual$/, 'looseEqual');
  if (known.kind === 'throws') {
    const expected = args.slice(1, 2).filter((arg) => !isString(arg) || !names.isLoose);
    return assertionsOf({ name, subject: bodyOf(args[0]), expected, line });
  }
  const tolerance = known.kind === 'approx' ? Number(args[2]?.text ?? 1e-7) : undefined;
  const expected = args.slice(1, known.kind === 'called' ? undefined : 2);
  return assertionsOf({ name, subject: args[0], expected, tolerance, line });
}

/** `if (wrong) throw …` is an assertion written by hand. */
function guardIn(node: Syntax): Assertion[] | undefined {
  const [condition, then] = [node.field('condition'), node.field('consequence')];
  const statements = then?.type === 'statement_block' ? then.named : [then];
  const throwsNew = statements[0]?.type === 'throw_statement' && statements[0].named[0]?.type === 'new_expression';
  return condition && throwsNew && !node.field('alternative') ? fromCondition(condition, node.line, true) : undefined;
}

/** What a callback does, so that `() => f()` and `function () { f(); }` are one subject. */
function bodyOf(node: Syntax | undefined): Syntax | undefined {
  const body = node && FUNCTIONS.includes(unwrap(node).type) ? unwrap(node).field('body') : node;
  return body?.type === 'statement_block' && body.named.length === 1 ? body.named[0]?.named[0] : body;
}
