import type { Dialect } from '../body.ts';
import { assertionsOf, matcherNamed } from '../matchers.ts';
import type { Assertion } from '../model.ts';
import type { Syntax } from '../syntax.ts';
import { isString, norm } from '../tokens.ts';
import { branchOf, failureAt, numberOf, other, throwing } from './hand-checks.ts';
import { chainOf, type Invocation, invocationOf } from './invocation.ts';

/** How the bodies of RSpec and Minitest tests read. `own` holds the names of the file's methods. */
export function rubyDialect(own: ReadonlySet<string>): Dialect {
  return {
    assertions(node) {
      if (fails(node)) return failureAt(node);
      const call = invocationOf(node);
      if (!call || own.has(call.name)) return undefined;
      if (/^(to|not_to|to_not|should|should_not)$/.test(call.name)) return expectation(call, node.line);
      return /^(assert|refute)(_|$)|^(must|wont)_/.test(call.name) ? minitest(call, node.line) : undefined;
    },
    leaves(node) {
      if (node.isNamed && /^(return|next|break)$/.test(node.type)) return node.type === 'return' ? 'exit' : 'next';
      const call = callOf(node);
      return call && !call.receiver && /^(skip|pending|omit|pend)$/.test(call.name) ? 'skip' : undefined;
    },
    callee: (node) => callOf(node)?.name,
    binding(node) {
      const [name, value] = node.type === 'assignment' ? node.named : [];
      return name && value && /^(identifier|constant)$/.test(name.type) ? [name.text, value] : undefined;
    },
    branch: (node) => branchOf(node, fails),
    swallows(node) {
      if (node.type === 'rescue_modifier' || invocationOf(node)?.name === 'suppress') return node.children;
      const isSilent = (one: Syntax): boolean => one.type === 'rescue' && !/\b(raise|fail|flunk)\b/.test(one.text);
      return node.children.some(isSilent)
        ? node.children.filter((one) => !/^(rescue|ensure|else)$/.test(one.type))
        : undefined;
    },
    loopsOver: (node) =>
      node.type === 'call' && /^each/.test(node.field('method')?.text ?? '') ? node.field('receiver') : undefined,
    elements: (node) => (/^(array|hash|string_array|symbol_array)$/.test(node.type) ? node.named : undefined),
    closures: ['lambda', 'method'],
    sometimes: ['when', 'rescue'],
  };
}

/** A method call, including a bare word used as a statement. */
export function callOf(node: Syntax): Invocation | undefined {
  const isBare =
    node.type === 'identifier' &&
    (node.role === 'body' || /^(body_statement|block_body|then|else|program)$/.test(node.parent?.type ?? ''));
  return isBare ? bare(node.text) : invocationOf(node);
}

function bare(name: string): Invocation {
  return { name, args: [], options: new Map(), types: '' };
}

function fails(node: Syntax): boolean {
  return callOf(node)?.name === 'flunk';
}

function expectation(call: Invocation, line: number): Assertion[] | undefined {
  const target = invocationOf(call.receiver);
  const [matcher] = call.args;
  const isShould = call.name.startsWith('should');
  if (!matcher || (!isShould && !/^(expect|is_expected)/.test(call.receiver?.text ?? ''))) return undefined;
  const subject = (isShould ? undefined : (target?.args[0] ?? target?.block)) ?? call.receiver;
  const negated = call.name.includes('not');
  if (matcher.type === 'binary' && matcher.named[0]?.text === 'be') {
    return assertionsOf({
      name: matcher.children[1]?.type ?? '',
      subject,
      expected: [matcher.named[1]],
      negated,
      line,
    });
  }
  const [first = bare(norm(matcher)), ...rest] = chainOf(matcher);
  const expected = [first, ...rest].flatMap(valuesOf);
  if (/^raise_(error|exception)$/.test(first.name))
    return [throwing(subject ? [subject] : [], norm(...expected), line, negated)];
  const tolerance = first.name === 'be_within' && rest[0]?.name === 'of' ? numberOf(norm(...first.args)) : undefined;
  if (tolerance !== undefined)
    return assertionsOf({ name: 'approx', subject, expected: rest[0]?.args, tolerance, negated, line });
  if (rest.length > 0 || (first.receiver && first.name))
    return [{ ...other(first.name, norm(subject), norm(matcher), line), negated }];
  const name = first.name === 'be' && expected.length === 0 ? 'truthy' : first.name;
  return assertionsOf({ name, subject, expected, negated, line });
}

function minitest(call: Invocation, line: number): Assertion[] {
  const name = call.name.replace(/^assert_not(?=_|$)|^assert_no(?=_match)/, 'refute');
  const args = valuesOf({ ...call, block: undefined });
  const wrapper = invocationOf(call.receiver);
  const receiver = /^(must|wont)_/.test(name)
    ? wrapper && /^(_|value|expect)$/.test(wrapper.name)
      ? (wrapper.args[0] ?? wrapper.block)
      : call.receiver
    : undefined;
  const known = matcherNamed(name);
  if (known.kind === 'throws') {
    const code = call.block ?? receiver;
    return [throwing(code ? [code] : [], norm(...args.filter((arg) => !isString(arg))), line)];
  }
  if (known.kind === 'other') return [other(name, norm(receiver, args[0]), norm(...args.slice(1), call.block), line)];
  if (known.implied !== undefined) return assertionsOf({ name, subject: receiver ?? args[0], line });
  if (receiver) args.splice(1, 0, receiver);
  const [expected, subject] = known.matcher === 'contains' && !receiver ? [args[1], args[0]] : args;
  // Minitest's own default.
  const tolerance = known.kind === 'approx' ? numberOf(norm(args[2]) || '0.001') : undefined;
  return assertionsOf({ name, subject, expected: [expected], tolerance, line });
}

function valuesOf({ args, options, block }: Invocation): Syntax[] {
  return [...args, ...[...options.values()].map((value) => value.parent ?? value), ...(block ? [block] : [])];
}
