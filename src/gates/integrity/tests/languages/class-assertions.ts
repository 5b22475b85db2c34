import { assertionsOf, fromCondition, matcherNamed } from '../matchers.ts';
import type { Assertion } from '../model.ts';
import type { Syntax } from '../syntax.ts';
import { isString, norm, unwrap } from '../tokens.ts';
import { asTolerance, numberOf, other, throwing } from './hand-checks.ts';
import { chainOf, type Invocation, invocationOf } from './invocation.ts';

// The assertion libraries of Java, Kotlin and C#.

const ASSERT_CLASS = /(^|\.)(\w*Assert)$/;
const THROWS = /^(assert|should|expect)?(not|doesnot)?(throw|fails)/i;
const REMARK = /^(as|describedAs|withFailMessage|overridingErrorMessage|withMessage|Because)$/;
const NARROWING = /^(extracting|using|ignoring|filteredOn|comparing|first$|last$|element$|as[A-Z]|has\w+That$)/;
const BOUND = /^(within|offset|withPrecision|byLessThan|isWithin|Within|plusOrMinus)$/;

/** `isOwn` recognises the file's own helpers, which are judged by their bodies and not by their names. */
export function libraryAssertions(node: Syntax, isOwn: (name: string) => boolean): Assertion[] | undefined {
  const chain = chainOf(node);
  const call = chain.at(-1);
  if (!call) return undefined;
  const { line } = node;
  const from = call.receiver?.text ?? '';
  const start = chain.findLastIndex(({ name }) => /^(assertThat\w*|that|Should|expectThat)$/.test(name));
  const root = chain[start];
  if (root && root !== call) return fluent(root, chain.slice(start + 1), line);
  const verify = chain.find(({ name }) => /^((co)?[vV]erify\w*|Received|DidNotReceive)$/.test(name));
  if (verify && !isOwn(verify.name)) {
    const subject = norm(verify.args[0] ?? verify.block ?? verify.receiver);
    const times = norm(...verify.args.slice(1), ...verify.options.values()).replace(
      /^(Mockito \. )?times \( 1 \)$/,
      '',
    );
    const expected = `${verify === call ? '' : `${call.name} ${norm(...call.args)}`} ${times}`.trim();
    return [{ ...other(verify.name, subject, expected, line), kind: 'called' }];
  }
  const isClassic = ASSERT_CLASS.test(from) || /^assert([A-Z]|$)/.test(call.name);
  if (/^(assertAll|assertSoftly|Multiple|assertTimeout\w*)$/.test(call.name) || (!from && isOwn(call.name)))
    return undefined;
  if (/^(Ignore|Pass|Inconclusive|Skip\w*)$/.test(call.name)) return undefined;
  if (THROWS.test(call.name) && (isClassic || /^(should|expect)/i.test(call.name) || from === 'Should'))
    return [thrown(call, node)];
  if (isClassic && /^(assertThat|That)$/.test(call.name)) return constrained(call, line);
  if (isClassic) return classic(call, node);
  return /^[sS]hould[A-Z]/.test(call.name) && call.receiver ? link(call, call.receiver, line) : undefined;
}

function classic(call: Invocation, node: Syntax): Assertion[] {
  const { name, options } = call;
  const { line } = node;
  const known = matcherNamed(name);
  const arity = known.implied !== undefined || call.types ? 1 : 2;
  const args = [...call.args];
  // JUnit 4 takes the message first, and all the others last.
  const isMessageFirst = /import (static )?(org\.junit\.Assert|junit\.framework)/.test(node.source.text);
  if (isMessageFirst && args.length > arity && (arity === 1 || /^"/.test(args[0]?.text ?? ''))) args.shift();
  const expected = options.get('expected') ?? (arity === 2 ? args.shift() : undefined);
  const subject = options.get('actual') ?? args.shift();
  if (known.kind === 'other') return [other(name, norm(expected, subject), call.types || norm(...args), line)];
  if (known.kind === 'truthy' && subject) return fromCondition(subject, line, known.negated).map(asTolerance);
  if (known.kind === 'compare') return assertionsOf({ name, subject: expected, expected: [subject], line });
  const extra =
    ['precision', 'tolerance', 'delta', 'absoluteTolerance'].map((key) => options.get(key)).find(Boolean) ?? args[0];
  const bound = arity === 2 && extra && !/^\$?"|->|=>/.test(extra.text) ? extra : undefined;
  let tolerance = numberOf(norm(bound));
  // xUnit reads a whole number as decimal places.
  if (tolerance !== undefined && name === 'Equal' && /^\d+$/.test(bound?.text ?? '')) tolerance = 10 ** -tolerance;
  const rest = [
    tolerance === undefined ? bound : undefined,
    ...[...options].flatMap(([key, value]) => (key.startsWith('ignore') ? [value] : [])),
  ];
  const made = assertionsOf({ name, subject, expected: [expected, ...rest], tolerance: tolerance || undefined, line });
  return call.types ? made.map((one) => ({ ...one, expected: call.types })) : made;
}

function thrown(call: Invocation, node: Syntax): Assertion {
  const type = call.args.find((arg) => /(\.|::)class(\.java)?$|^typeof/.test(arg.text));
  const code = call.block ?? call.args.find((arg) => arg !== type && !/^\$?"/.test(arg.text)) ?? call.receiver;
  const expected = call.types || (type?.text.replace(/(\.|::)class.*/, '') ?? '');
  const assertion = throwing(code ? [code] : [], expected, node.line, /not/i.test(call.name));
  const isDropped =
    node.parent?.type === 'expression_statement' && /Async$/.test(call.name) && !node.source.text.includes('NUnit');
  return isDropped ? { ...assertion, defused: 'unawaited' } : assertion;
}

/** Hamcrest's `assertThat(x, is(1))` and NUnit's `Assert.That(x, Is.EqualTo(1))`. */
function constrained({ args, name }: Invocation, line: number): Assertion[] | undefined {
  const [subject, constraint] = args.slice(name === 'assertThat' && args.length === 3 ? 1 : 0);
  if (!subject || (!constraint && name === 'assertThat')) return undefined;
  if (!constraint || isString(constraint)) return fromCondition(subject, line);
  let [at, negated] = [constraint, /^\w+\.Not\./.test(constraint.text)];
  for (let call = invocationOf(at); call && /^(is|not)$/.test(call.name) && call.args[0]; call = invocationOf(at)) {
    if (call.name === 'not') negated = !negated;
    at = call.args[0];
  }
  const chain = chainOf(at);
  const [first, second] = chain;
  if (name === 'assertThat' && (!first || first.receiver?.text.match(/^[a-z]/))) {
    return assertionsOf({ name: '==', subject, expected: [at], negated, line });
  }
  const tolerance = second && BOUND.test(second.name) ? numberOf(norm(...second.args)) : undefined;
  const isPlain = /^(\w+\.)?(Not\.)?\w+(\(|$)/.test(at.text) && chain.length <= (tolerance === undefined ? 1 : 2);
  if (!isPlain || at.text.endsWith('Percent')) return [other('that', norm(subject), norm(constraint), line)];
  const call = first ?? { name: at.named.at(-1)?.text ?? '', args: [], options: new Map(), types: '' };
  return link({ ...call, name: call.name.replace(/Value$/, '') }, subject, line, { negated, tolerance });
}

function fluent(root: Invocation, links: Invocation[], line: number): Assertion[] {
  const subject = root.name === 'Should' ? root.receiver : root.args[0];
  const found: Assertion[] = root.name === 'assertThatThrownBy' ? [throwing(root.args, '', line)] : [];
  let path = '';
  let tolerance: number | undefined;
  for (const call of links) {
    if (REMARK.test(call.name) && !root.name.includes('Exception')) continue;
    if (NARROWING.test(call.name)) path += ` . ${call.name} ( ${norm(...call.args)} )`;
    else if (BOUND.test(call.name)) tolerance = numberOf(norm(...call.args));
    else {
      const made = link(call.name === 'of' ? { ...call, name: 'approx' } : call, subject, line, { tolerance });
      found.push(...made.map((one) => ({ ...one, subject: one.subject + path })));
    }
  }
  return found;
}

/** One matcher of a fluent library, such as `isEqualTo(1)`, `Be(1, "why")` or `shouldBe (1.0 plusOrMinus 0.1)`. */
function link(
  call: Invocation,
  subject: Syntax | undefined,
  line: number,
  more: { negated?: boolean; tolerance?: number } = {},
): Assertion[] {
  const name = call.name.replace(/^([sS]hould)?(Not)?Be$/, '$2Equal');
  let args = [...call.args, ...(call.block ? [call.block] : [])];
  let { tolerance } = more;
  const inner = invocationOf(args[0] && unwrap(args[0]));
  const last = args.length > 1 ? args.at(-1) : undefined;
  if (/^[A-Z]/.test(name) && last && isString(last) && /Equal|Than/.test(name)) args = args.slice(0, -1);
  if (inner?.receiver && BOUND.test(inner.name)) [args, tolerance] = [[inner.receiver], numberOf(norm(...inner.args))];
  else if (args[1] && /equal|close|approx/i.test(name)) {
    const bound = invocationOf(args[1]);
    tolerance = numberOf(bound && BOUND.test(bound.name) ? norm(...bound.args) : norm(args[1]));
    if (tolerance !== undefined) args = args.slice(0, 1);
  }
  const made = assertionsOf({ name, subject, expected: args, negated: more.negated, tolerance, line });
  return call.types ? made.map((one) => ({ ...one, expected: call.types })) : made;
}
