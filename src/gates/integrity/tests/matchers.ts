import type { Assertion } from './model.ts';
import type { Syntax } from './syntax.ts';
import { isConstant, norm, unwrap } from './tokens.ts';

export interface Matcher extends Pick<Assertion, 'kind' | 'matcher' | 'negated'> {
  /** The expected value that the name itself gives, as `null` for `assertNull`. Empty if it takes none. */
  implied?: string;
}

// Each row: kind, canonical name, spellings (lower case, without `assert`, `to be` or `is`), and any implied value.
const VOCABULARY: [Assertion['kind'], string, string, string?][] = [
  [
    'equal',
    'equal',
    '== === eq eql eqls equal equals equalto deepequal deepequals arrayequals iterableequals listequal dictequal tupleequal setequal sequenceequal multilineequal contentequals equalvalues exactly containsexactly',
  ],
  ['equal', 'same', 'be is same sameas sameinstanceas'],
  ['equal', 'strict-equal', 'strictequal deepstrictequal strictsame'],
  [
    'equal',
    'loose-equal',
    'looseequal equivalent equivalentto countequal elementsmatch matcharray containexactly members equalignoringcase equaltoignoringcase',
  ],
  ['equal', 'equal', 'null nil none', 'null'],
  ['equal', 'equal', 'undefined', 'undefined'],
  ['equal', 'equal', 'nan', 'NaN'],
  ['equal', 'equal', 'zero', '0'],
  ['equal', 'empty', 'empty', ''],
  ['equal', 'length', 'length lengthof len size count'],
  ['approx', 'approx', 'approx approximately closeto almostequal almostequals allclose indelta inepsilon within'],
  ['snapshot', 'snapshot', 'snapshot matchsnapshot matchinlinesnapshot matchfilesnapshot screenshot'],
  [
    'throws',
    'throws',
    'throw throws throwerror throwsasync throwsexactly throwsexception thrownby raise raises raiseerror raiseexception raisesregex raisesregexp rejects rejectedwith panics failswith warns warnsregex erroris erroras errorcontains equalerror',
  ],
  ['called', 'called', 'called received', ''],
  ['called', 'called-times', 'calledtimes callcount'],
  ['called', 'called-times', 'calledonce', '1'],
  ['called', 'called-with', 'calledwith anycall'],
  ['called', 'called-exactly', 'calledoncewith calledexactlyoncewith lastcalledwith nthcalledwith'],
  ['match', 'contains', 'in contain contains containequal include includes'],
  ['match', 'subset', 'matchobject like subset partialdeepstrictequal'],
  ['match', 'pattern', 'match matches regex regexp regexpmatches'],
  ['match', 'starts', 'startwith startswith'],
  ['match', 'ends', 'endwith endswith'],
  ['match', 'property', 'property'],
  ['compare', '>', '> gt greater greaterthan above'],
  ['compare', '>=', '>= gte least atleast greaterequal greaterorequal greaterthanorequal greaterthanorequalto'],
  ['compare', '<', '< lt less lessthan below'],
  ['compare', '<=', '<= lte most atmost lessequal lessorequal lessthanorequal lessthanorequalto'],
  ['type', 'type', 'a an type typeof instance instanceof kindof oftype'],
  ['truthy', 'truthy', 'assert ok true truthy', ''],
  ['exists', 'exists', 'defined exist exists present', ''],
];
const OPPOSITES = new Map(
  Object.entries({
    '!=': '==',
    '!==': '===',
    ne: 'eq',
    false: 'true',
    falsy: 'true',
    falsey: 'true',
    refute: 'assert',
    not: 'is',
    isnot: 'is',
  }),
);
const MATCHERS = new Map<string, Matcher>(
  VOCABULARY.flatMap(([kind, matcher, names, implied]) =>
    names.split(' ').map((name): [string, Matcher] => [name, { kind, matcher, negated: false, implied }]),
  ),
);
const FILLER = /^(assert|expect|should|must|to|be(en)?|is|are|have|has|does)/;
const NEGATION = /^(not|refute|wont)/;
const MIRROR: Record<string, string> = { '>': '<', '>=': '<=', '<': '>', '<=': '>=' };
const INVERSE: Record<string, string> = { '>': '<=', '>=': '<', '<': '>=', '<=': '>' };

/** What a matcher's name or an operator means, in any library's spelling. An unknown one is of kind `other`. */
export function matcherNamed(spelling: string): Matcher {
  const whole = spelling.toLowerCase().replace(/[_\s]|(?<=\w)[!?]$/g, '');
  let negated = false;
  for (let name = whole; ; ) {
    const opposite = OPPOSITES.get(name);
    const known = MATCHERS.get(opposite ?? name);
    if (known) return { ...known, negated: negated !== (opposite !== undefined) };
    const rest = name.replace(NEGATION.test(name) ? NEGATION : FILLER, '');
    if (rest === name) return { kind: 'other', matcher: name || whole, negated };
    if (NEGATION.test(name)) negated = !negated;
    name = rest;
  }
}

export interface Written {
  /** The matcher or operator as the source spells it. */
  name: string;
  subject?: Syntax;
  /** Without the failure message. It is ignored where the name implies the value. */
  expected?: (Syntax | undefined)[];
  negated?: boolean;
  tolerance?: number;
  line: number;
}

/** One assertion in the shared vocabulary; several where it holds `a && b` to be true. */
export function assertionsOf(written: Written): Assertion[] {
  const known = matcherNamed(written.name);
  const { line, tolerance } = written;
  let { kind, matcher } = known;
  let negated = known.negated !== (written.negated ?? false);
  let subject = norm(written.subject);
  let expected = known.implied ?? norm(...(written.expected ?? []));
  if (written.subject && kind === 'truthy') return fromCondition(written.subject, line, negated);
  if (written.subject && kind === 'equal' && /^(true|false)$/.test(expected) && operatorOf(unwrap(written.subject))) {
    return fromCondition(written.subject, line, negated !== (expected === 'false'));
  }
  if (matcher === 'length') [subject, matcher] = [`${subject} . length`, 'equal'];
  if (tolerance !== undefined && kind === 'equal') [kind, matcher] = ['approx', 'approx'];
  if (/equal|approx|compare/.test(kind) && isConstant(subject) && expected && !isConstant(expected)) {
    [subject, expected, matcher] = [expected, subject, MIRROR[matcher] ?? matcher];
  }
  if (kind === 'compare' && negated) [matcher, negated] = [INVERSE[matcher] ?? matcher, false];
  if (kind === 'equal' && negated && /^(null|undefined)$/.test(expected)) {
    [kind, matcher, negated, expected] = ['exists', 'exists', false, ''];
  }
  return [{ subject, kind, matcher, negated, expected, tolerance, line }];
}

/** The assertions made by requiring a condition to be true (or false, if negated), such as `a == b` or `x in y`. */
export function fromCondition(condition: Syntax, line: number, negated = false): Assertion[] {
  const node = unwrap(condition);
  const operator = operatorOf(node);
  const [left, right] = node.named;
  if (left && (operator === '!' || operator === 'not')) return fromCondition(left, line, !negated);
  if (left && right && (negated ? /^(\|\||or)$/ : /^(&&|and)$/).test(operator)) {
    return [...fromCondition(left, line, negated), ...fromCondition(right, line, negated)];
  }
  const kind = operator ? matcherNamed(operator).kind : 'other';
  if (left && right && kind !== 'other') {
    const [subject, expected] = kind === 'match' ? [right, left] : [left, right];
    return assertionsOf({ name: operator, subject, expected: [expected], negated, line });
  }
  const plain: Assertion = { subject: norm(node), kind: 'truthy', matcher: 'truthy', negated, expected: '', line };
  if (!negated && /^(\|\||or)$/.test(operator)) {
    plain.matcher = 'either';
    if (node.named.some((side) => truthOf(side) === true)) plain.defused = 'tautology';
  }
  return [plain];
}

/** The value of a condition that is the same on every run. */
export function truthOf(condition: Syntax): boolean | undefined {
  const node = unwrap(condition);
  const operator = operatorOf(node);
  if (!operator) {
    const text = norm(node);
    if (/^(false|0|null|undefined|""|\[ \]|\( \))$/.test(text)) return false;
    return /^(true|[\d.]+|"[^ ]+")$/.test(text) ? true : undefined;
  }
  const sides = node.named.map(truthOf);
  if (operator === '!' || operator === 'not') return sides[0] === undefined ? undefined : !sides[0];
  if (/^(&&|and|\|\||or)$/.test(operator)) {
    const decisive = operator === '||' || operator === 'or';
    if (sides.includes(decisive)) return decisive;
    return sides.includes(undefined) ? undefined : !decisive;
  }
  const [left = '', right = ''] = node.named.map((side) => norm(side));
  if (!isConstant(left) || !isConstant(right)) return undefined;
  if (/^[=!]==?$/.test(operator)) return (left === right) === operator.startsWith('=');
  const gap = Number(left) - Number(right);
  return Number.isNaN(gap) ? undefined : { '>': gap > 0, '>=': gap >= 0, '<': gap < 0, '<=': gap <= 0 }[operator];
}

function operatorOf(node: Syntax): string {
  if (!/binary|unary|_operator$/.test(node.type) || node.named.length > 2) return '';
  return node.children.flatMap((child) => (child.isNamed ? [] : [child.type])).join(' ');
}
