import type { Dialect } from '../body.ts';
import { assertionsOf, fromCondition, matcherNamed } from '../matchers.ts';
import type { Assertion } from '../model.ts';
import type { Syntax } from '../syntax.ts';
import { norm, unwrap } from '../tokens.ts';

const RAISES = /^(raises|warns|assertRaises\w*|assertWarns\w*)$/;
const CATCHES_ASSERTIONS = /\b(AssertionError|Exception|BaseException)\b/;

/** `replaced` holds the assertion methods that the file overrides with ones that cannot fail. */
export function pythonDialect(replaced: Set<string>, aliases: Map<string, string>): Dialect {
  return {
    assertions: (node) => {
      const found = assertionsIn(node);
      if (found && replaced.has(calleeOf(node) ?? '')) for (const one of found) one.defused = 'tautology';
      return found;
    },
    leaves: (node) => {
      if (node.type === 'return_statement') return 'exit';
      if (node.type === 'continue_statement' || node.type === 'break_statement') return 'next';
      if (node.type === 'raise_statement')
        return /^raise\s+[\w.]*(SkipTest|skip\.Exception|SystemExit)/.test(node.text) ? 'skip' : undefined;
      const written = node.type === 'call' ? (node.field('function')?.text ?? '') : '';
      const callee = written.replace(/^\w+/, (head) => aliases.get(head) ?? head);
      if (/^(pytest\.(skip|xfail|exit)|\w+\.skipTest|os\._exit|sys\.exit)$/.test(callee)) return 'skip';
      return callee === 'pytest.importorskip' ||
        (/\.(add_marker|applymarker)$/.test(callee) && /skip|xfail/.test(node.text))
        ? 'maybe-skip'
        : undefined;
    },
    callee: calleeOf,
    binding: (node) => {
      const [name, value] = node.type === 'assignment' ? [node.field('left'), node.field('right')] : [];
      return name?.type === 'identifier' && value ? [name.text, value] : undefined;
    },
    branch: (node) => {
      const condition = /^(if_statement|elif_clause|while_statement)$/.test(node.type) && node.field('condition');
      return condition ? { condition } : undefined;
    },
    swallows,
    loopsOver: (node) => (node.type === 'for_statement' ? node.field('right') : undefined),
    elements,
    closures: ['function_definition', 'lambda'],
    sometimes: ['except_clause', 'case_clause'],
  };
}

export function calleeOf(node: Syntax): string | undefined {
  const callee = node.type === 'call' ? node.field('function') : undefined;
  return (callee?.field('attribute') ?? callee)?.text;
}

export function elements(node: Syntax): Syntax[] | undefined {
  const list = unwrap(node);
  return /^(list|tuple|set|expression_list)$/.test(list.type) ? list.named : undefined;
}

export function argumentsOf(call: Syntax): { args: Syntax[]; keyword(name: string): Syntax | undefined } {
  const all = call.field('arguments')?.named ?? [];
  return {
    args: all.filter(({ type }) => type !== 'keyword_argument'),
    keyword: (name) =>
      all.find((one) => one.type === 'keyword_argument' && one.field('name')?.text === name)?.field('value'),
  };
}

function assertionsIn(node: Syntax): Assertion[] | undefined {
  if (node.type === 'assert_statement') return node.named[0] && conditionIn(node.named[0], node.line, false);
  if (node.type === 'if_statement') {
    const [condition, first] = [node.field('condition'), node.field('consequence')?.named[0]];
    const fails = /^(raise AssertionError|(self|pytest)\.fail\()/.test(first?.text ?? '') && !node.field('alternative');
    return condition && fails ? conditionIn(condition, node.line, true) : undefined;
  }
  const name = calleeOf(node);
  if (!name || !/^(assert|raises$|warns$|fail$)/.test(name)) return undefined;
  const { args, keyword } = argumentsOf(node);
  const { line } = node;
  const [first, second] = args;
  const owner = node.field('function')?.field('object');
  if (name === 'fail')
    return /^(self|pytest)$/.test(owner?.text ?? '')
      ? [{ subject: '', kind: 'other', matcher: 'fail', negated: false, expected: '', line }]
      : undefined;
  if (RAISES.test(name)) {
    const hasPattern = name.includes('Regex') || name.includes('Message');
    const block = node.parent?.type === 'as_pattern' ? node.parent.parent?.parent?.parent : node.parent?.parent?.parent;
    const called = args.slice(hasPattern ? 2 : 1);
    const subject =
      block?.type === 'with_statement'
        ? norm(block.field('body'))
        : `${norm(called[0])} ( ${norm(...called.slice(1))} )`;
    const expected = norm(first, hasPattern ? second : keyword('match'));
    return [{ subject, kind: 'throws', matcher: 'throws', negated: false, expected, line }];
  }
  const known = matcherNamed(name.replace('awaited', 'called'));
  if (known.kind === 'called') {
    return assertionsOf({
      name: name.replace('awaited', 'called'),
      subject: owner,
      expected: node.field('arguments')?.named,
      line,
    });
  }
  // Any other is a helper: the file's own, or an imported one that is known by its name.
  if (known.kind === 'other' || !first || (!owner && name.includes('_') && !/equal|close/.test(name))) return undefined;
  if (known.kind === 'truthy') return conditionIn(first, line, known.negated);
  if (known.matcher === 'contains' && /In$/.test(name))
    return assertionsOf({ name, subject: second, expected: [first], line });
  if (known.kind !== 'approx') return assertionsOf({ name, subject: first, expected: [second], line }).map(withLength);
  const digits = Number((keyword('places') ?? keyword('decimal') ?? args[2])?.text ?? 7);
  const tolerance =
    toleranceOf([keyword('delta'), keyword('rtol'), keyword('atol'), name.includes('close') ? args[2] : undefined]) ??
    10 ** -digits / 2;
  return assertionsOf({ name, subject: first, expected: [second], tolerance, line });
}

function conditionIn(condition: Syntax, line: number, negated: boolean): Assertion[] {
  const node = unwrap(condition);
  const [left, right] = node.named;
  if (node.type === 'not_operator' && left) return conditionIn(left, line, !negated);
  if (node.field('operator')?.type === 'and' && !negated)
    return node.named.flatMap((side) => conditionIn(side, line, false));
  const approx =
    node.type === 'comparison_operator' ? node.named.find((side) => calleeOf(side) === 'approx') : undefined;
  if (approx) {
    const { args, keyword } = argumentsOf(approx);
    const tolerance = toleranceOf([keyword('rel'), keyword('abs'), ...args.slice(1)]) ?? 1e-6;
    const subject = approx === left ? right : left;
    return assertionsOf({
      name: 'approx',
      subject,
      expected: [args[0]],
      negated: negated !== (node.child('!=') !== undefined),
      tolerance,
      line,
    });
  }
  const name = calleeOf(node);
  if (name === 'isinstance' || name === 'isclose' || name === 'allclose') {
    const { args, keyword } = argumentsOf(node);
    const tolerance =
      name === 'isinstance' ? undefined : (toleranceOf(['rel_tol', 'abs_tol', 'rtol', 'atol'].map(keyword)) ?? 1e-9);
    return assertionsOf({
      name: tolerance === undefined ? 'type' : 'approx',
      subject: args[0],
      expected: [args[1]],
      negated,
      tolerance,
      line,
    });
  }
  const found = fromCondition(node, line, negated).map(withLength);
  // A tuple is true whatever it holds.
  return node.type === 'tuple' && !negated ? found.map((one) => ({ ...one, defused: 'tautology' })) : found;
}

function withLength(assertion: Assertion): Assertion {
  return { ...assertion, subject: assertion.subject.replace(/^len \( ([^()]*) \)$/, '$1 . length') };
}

function toleranceOf(bounds: (Syntax | undefined)[]): number | undefined {
  const given = bounds.filter((bound) => bound !== undefined);
  if (given.length === 0) return undefined;
  const sizeOf = (bound: Syntax): number => {
    const set = new RegExp(`\\b${bound.text.replace(/\W/g, '.')}\\s*=\\s*([\\d.e-]+)`).exec(bound.source.text);
    return Number(bound.type === 'identifier' ? set?.[1] : bound.text);
  };
  return given.reduce((sum, bound) => sum + (Number.isNaN(sizeOf(bound)) ? 1 : sizeOf(bound)), 0);
}

function swallows(node: Syntax): Syntax[] | undefined {
  if (node.type !== 'with_statement' && node.type !== 'try_statement') return undefined;
  const body = node.field('body');
  const head = node.child('with_clause')?.text ?? '';
  const isQuiet = (clause: Syntax): boolean => {
    const caught = clause.field('value');
    return (
      (!caught || CATCHES_ASSERTIONS.test(caught.text)) &&
      !/^\s*(raise\b|assert False|\w+\.fail\()/m.test(clause.child('block')?.text ?? '')
    );
  };
  const isSwallowed =
    (/\b(suppress|raises|assertRaises)\(/.test(head) && CATCHES_ASSERTIONS.test(head)) ||
    node.children.some((clause) => clause.type === 'except_clause' && isQuiet(clause)) ||
    node.child('finally_clause')?.child('block')?.child('return_statement');
  return body && isSwallowed ? [body] : undefined;
}
