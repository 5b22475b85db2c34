import { fromCondition, truthOf } from '../matchers.ts';
import type { Assertion } from '../model.ts';
import type { Syntax } from '../syntax.ts';
import { norm } from '../tokens.ts';
import { statementsOf } from './invocation.ts';

// Checks written by hand, as in `if got != want { fail() }`, for the languages that have a call that just fails.

export type Fails = (node: Syntax) => boolean;

const IF = /^if(_statement|_expression|_modifier)?$|^unless(_modifier)?$/;
const WRAPPER = /^(expression_statement|statement_list|block|then|else|else_clause)$/;
const DISTANCE = /^(?:[mM]ath \. )?[aA]bs \( (.+) - (.+?) \)$|^\(? ?(.+) - (.+?)(?: \))? \. abs \( \)$/;

/** What a failing call asserts: that the condition around it does not hold. */
export function failureAt(call: Syntax): Assertion[] {
  let arm = call;
  while (arm.parent && WRAPPER.test(arm.parent.type)) arm = arm.parent;
  const { parent } = arm;
  const condition = parent && IF.test(parent.type) ? parent.field('condition') : undefined;
  if (!parent || !condition) {
    const label =
      parent && /case|arm|when/.test(parent.type) ? norm(parent.named[0] === arm ? undefined : parent.named[0]) : '';
    return [other('fail', label, '', call.line)];
  }
  const isElse = arm.role === 'alternative' || parent.children[parent.children.indexOf(arm) - 1]?.type === 'else';
  return fromCondition(condition, call.line, isElse === parent.type.startsWith('unless')).map(asTolerance);
}

/** The condition of an `if` or a `while`, unless it is that of a check, which `failureAt` reads. */
export function branchOf(node: Syntax, fails: Fails): { condition: Syntax; inverted: boolean } | undefined {
  if (!IF.test(node.type) && !/^(while|elsif|preproc_if)/.test(node.type)) return undefined;
  const condition = node.field('condition');
  if (!condition) return undefined;
  const isCheck = IF.test(node.type) && node.named.some((arm) => arm !== condition && holdsFailure(arm, fails));
  return isCheck && truthOf(condition) === undefined
    ? undefined
    : { condition, inverted: node.type.startsWith('unless') };
}

export function holdsFailure(node: Syntax, fails: Fails): boolean {
  return WRAPPER.test(node.type) ? node.named.some((child) => holdsFailure(child, fails)) : fails(node);
}

/** Whether a `return` comes after the test has failed anyway. */
export function followsFailure(jump: Syntax, fails: Fails): boolean {
  const block = jump.parent?.type === 'expression_statement' ? jump.parent.parent : jump.parent;
  return (block?.named ?? []).some((one) => one.start < jump.start && holdsFailure(one, fails));
}

/** `abs(a - b) < 0.1` as a comparison with a tolerance. */
export function asTolerance(assertion: Assertion): Assertion {
  const sides = DISTANCE.exec(assertion.subject)?.slice(1).filter(Boolean);
  const tolerance = numberOf(assertion.expected);
  if (!sides || tolerance === undefined || !assertion.matcher.startsWith('<')) return assertion;
  const [subject = '', expected = ''] = sides;
  return { ...assertion, kind: 'approx', matcher: 'approx', subject, expected, tolerance };
}

/** The value of a number with any type suffix. */
export function numberOf(text: string): number | undefined {
  const value = Number(text.replace(/_|[fdm]$|f(32|64)$/gi, '') || Number.NaN);
  return Number.isNaN(value) ? undefined : value;
}

export function throwing(code: Syntax[], expected: string, line: number, negated = false): Assertion {
  const subject = norm(...code.flatMap(statementsOf));
  return { subject, kind: 'throws', matcher: 'throws', negated, expected, line };
}

export function other(matcher: string, subject: string, expected: string, line: number): Assertion {
  return { subject, kind: 'other', matcher, negated: false, expected, line };
}
