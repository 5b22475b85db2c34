import { hasAll, type Proof, valuesIn } from './proofs.ts';
import { isConstant, isLiteral, isName } from './tokens.ts';

const STRICTNESS = ['loose-equal', 'equal', 'strict-equal', 'same'];
const FALSY = /^(false|null|undefined|0|""|\[ \]|\{ \})$/;
const WILDCARD = /\b(any|anything|ANY|\w+Containing|stringMatching)\b/;
const CATCH_ALL = /^(Base)?(Error|Exception|Throwable)$/;

/** Whether the position of `now` in the test lets it fail wherever `old` could. */
export function isAsLive(old: Proof, now: Proof): boolean {
  return !now.defused || now.defused === old.defused;
}

/** Whether `now` demands at least what `old` did, if both examine the same thing. */
export function isAsStrong(old: Proof, now: Proof, same = sameExpected(old, now)): boolean {
  if (old.negated !== now.negated) return isFlipTighter(old, now, same);
  if (old.kind === now.kind) return isKindTighter(old, now, same);
  if (old.negated) return old.kind === 'equal' && now.kind === 'truthy' && !FALSY.test(old.expected);
  const isExact = now.kind === 'equal' && !WILDCARD.test(now.expected);
  switch (old.kind) {
    case 'exists':
      return now.matcher !== 'either' && !/^(null|undefined)$/.test(now.expected) && now.kind !== 'throws';
    case 'truthy':
      return isExact
        ? !FALSY.test(now.expected)
        : /^(match|type|approx)$/.test(now.kind) || (now.matcher === '>' && Number(now.expected) >= 0);
    case 'approx':
      return isExact && same;
    case 'compare':
      return isExact && holds(numberOf(now.expected), old.matcher, numberOf(old.expected));
    case 'match':
      return isExact && (old.matcher === 'pattern' || keepsValues(old.expected, now.expected));
    case 'type':
    case 'snapshot':
      return isExact && !/^(null|undefined)$/.test(now.expected);
    default:
      return false;
  }
}

/** Whether both expect the same value, ignoring renamed variables and the order of keys. */
export function sameExpected(old: Proof, now: Proof): boolean {
  if (old.expected === now.expected) return true;
  const [was, is] = [old.written?.expected ?? old.expected, now.written?.expected ?? now.expected];
  if (was === is) {
    // It reads from an object that the test sets up, which is not part of the expected value.
    if (was.includes(' . ') && old.expected.includes('(')) return true;
    if (is === now.expected)
      return valuesIn(old.expected).every((value) =>
        now.owner.side.text.includes(value.replaceAll('"', '').replaceAll('\u2420', ' ')),
      );
  }
  return byKey(old.expected) === byKey(now.expected) || isRenamed(old.expected, now.expected, old, now);
}

/** Whether two texts differ only in names that were changed throughout. */
export function isRenamed(was: string, is: string, old: Proof, now: Proof): boolean {
  const [a, b] = [was, is].map((text) => text.replace(/\$?\{(\w+)\}/g, ' $1 ').split(' ')) as [string[], string[]];
  if (a.length !== b.length) return false;
  const count = (text: string, name: string): number => text.split(/[^\w$]+/).filter((word) => word === name).length;
  const [before, after] = [old.owner, now.owner];
  return a.every((token, at) => {
    const other = b[at] ?? '';
    if (token === other) return true;
    if (!isName(token) || !isName(other) || CATCH_ALL.test(other)) return false;
    const isLocal = a[at - 1] !== '.' && /^[a-z_]/.test(token);
    const isSwapped = isLocal && !after.test.tokens.includes(token) && !before.test.tokens.includes(other);
    if (!isSwapped && (count(after.side.text, token) > 0 || count(before.side.text, other) > 0)) return false;
    return count(before.side.text, token) > 1 && count(after.side.text, other) > 1;
  });
}

function isKindTighter(old: Proof, now: Proof, same: boolean): boolean {
  if (old.kind === 'equal' && old.matcher !== now.matcher) {
    if (old.matcher === 'empty') return !old.negated ? FALSY.test(now.expected) : false;
    if (now.matcher === 'empty') return /^(""|\[ \]|\{ \})$/.test(old.expected);
    const isPrimitive = isLiteral(old.expected.replace(/^- /, '')) && now.matcher !== 'loose-equal';
    return same && (isPrimitive || STRICTNESS.indexOf(now.matcher) > STRICTNESS.indexOf(old.matcher));
  }
  if (old.kind === 'compare') {
    if (old.matcher[0] !== now.matcher[0]) return false;
    if (same) return now.matcher.length <= old.matcher.length;
    const [was, is] = [numberOf(old.expected), numberOf(now.expected)];
    return holds(is, old.matcher, was);
  }
  if (old.kind === 'called' && old.matcher !== now.matcher && !old.negated) {
    if (old.matcher === 'called') return now.expected !== '0';
    return now.matcher === 'called-exactly' && (old.matcher === 'called-with' ? same : old.expected === '1');
  }
  if (old.kind === 'truthy') return now.matcher !== 'either' || old.matcher === 'either';
  if (old.matcher !== now.matcher && !(old.matcher === 'contains' && /^(starts|ends)$/.test(now.matcher))) return false;
  if (old.kind === 'approx') return same && (now.tolerance ?? 0) <= (old.tolerance ?? now.tolerance ?? 0);
  if (same) return true;
  if (old.negated) return now.expected === '' && old.kind === 'throws';
  if (old.kind === 'throws') {
    const names = old.expected.split(' ').filter((token) => isName(token) && !CATCH_ALL.test(token));
    return (
      (now.expected !== '' || old.expected === '') &&
      hasAll(now.expected.split(' '), names) &&
      keepsValues(old.expected, now.expected)
    );
  }
  if (old.kind === 'snapshot') return old.expected === '';
  if (WILDCARD.test(old.expected))
    return wildcards(now.expected) < wildcards(old.expected) && keepsValues(old.expected, now.expected);
  return (
    old.kind === 'match' &&
    isConstant(old.expected) &&
    !WILDCARD.test(now.expected) &&
    keepsValues(old.expected, now.expected)
  );
}

/** `not x` became `is y`, or the other way round. */
function isFlipTighter(old: Proof, now: Proof, same: boolean): boolean {
  if (!old.negated) return old.matcher === 'called-times' && old.expected === '0' && now.matcher === 'called';
  if (old.kind === 'called') return now.matcher === 'called-times' && now.expected === '0';
  if (old.kind === 'throws') return now.kind === 'equal';
  if (now.kind !== 'equal') return false;
  if (old.kind === 'truthy' || old.kind === 'exists') return FALSY.test(now.expected);
  if (old.matcher === 'empty') return now.matcher !== 'empty' && !FALSY.test(now.expected);
  return !same && isConstant(now.expected) && (old.kind === 'equal' || !keepsValues(old.expected, now.expected));
}

/** Whether each value is still there, or within a longer string. */
function keepsValues(was: string, is: string): boolean {
  const values = valuesIn(is);
  return valuesIn(was).every(
    (value) => values.includes(value) || (value.startsWith('"') && is.includes(value.slice(1, -1))),
  );
}

function wildcards(text: string): number {
  return text.split(' ').filter((token) => WILDCARD.test(token)).length;
}

function byKey(text: string): string {
  return text
    .replace(/ \}/g, '')
    .split(/ (?="[^ ]*" :)/)
    .sort()
    .join(' ');
}

function numberOf(text: string): number {
  return text === '' ? Number.NaN : Number(text.replace('- ', '-'));
}

function holds(value: number, operator: string, bound: number): boolean {
  if (value === bound) return operator.length === 2;
  return operator.startsWith('>') ? value > bound : value < bound;
}
