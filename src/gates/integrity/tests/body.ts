import { truthOf } from './matchers.ts';
import type { Assertion, Call, TestCase } from './model.ts';
import type { Syntax } from './syntax.ts';
import { isConstant, norm, tokensOf } from './tokens.ts';

/** What `readBody` must know of a language. Callbacks are asked about every named node, so test the type first. */
export interface Dialect {
  /** The assertions that this node makes, if it is one. Asked before anything else, so an `if` may be one. */
  assertions(node: Syntax): Assertion[] | undefined;
  /** `skip` skips the test; `maybe-skip` does so on a condition of its own; `exit` ends it as passed (`return`). */
  leaves(node: Syntax): 'skip' | 'maybe-skip' | 'exit' | 'next' | undefined;
  /** The last part of the name that this node calls. */
  callee(node: Syntax): string | undefined;
  /** The variable that this node declares or sets, and its value. */
  binding(node: Syntax): [name: string, value: Syntax] | undefined;
  /** The condition, if this node is an `if`, `while` or the like. Its other children depend on it. */
  branch(node: Syntax): { condition: Syntax; inverted?: boolean } | undefined;
  /** The children whose failure this node swallows: a `try` block whose handler neither throws nor fails. */
  swallows(node: Syntax): Syntax[] | undefined;
  /** What this node loops over. */
  loopsOver?(node: Syntax): Syntax | undefined;
  /** The rows, if this node is a literal list. */
  elements?(node: Syntax): Syntax[] | undefined;
  /** Types of nested functions. One that is named and never mentioned again does not run. */
  closures: string[];
  /** Types of nodes that run only sometimes, such as `catch` and `case` clauses. */
  sometimes?: string[];
}

export interface Body extends Pick<TestCase, 'assertions' | 'tokens' | 'rows' | 'calls'> {
  /** The test's state, judged from its body alone. */
  state: 'runs' | 'conditional' | 'skipped';
}

/** Variables by name, with the nodes that give their values. */
export type Bindings = ReadonlyMap<string, Syntax>;

type Defused = Assertion['defused'];

const ELSE = /^(else|elif|elsif)(_clause)?$/;
const MAX_VALUE = 20_000;

/** What a test's or a helper's body asserts and calls, and which of that can really fail. */
export function readBody(body: Syntax | undefined, dialect: Dialect, outer: Bindings = new Map()): Body {
  const read: Body = { assertions: [], tokens: tokensOf(body), rows: [], calls: [], state: 'runs' };
  const nodes = new Map<string, Syntax>();
  const values = new Map<string, string>();
  // The effect of an earlier `return` on the statements after it.
  let after: Defused;

  const resolve = (text: string): string =>
    text
      .split(' ')
      .map((token, at, all) => {
        if (all[at - 1] === '.' || all[at + 1] === '=') return token;
        const shared = values.has(token) ? undefined : outer.get(token);
        const value = shared && !dialect.closures.includes(shared.type) ? norm(shared) : values.get(token);
        return value && value.length + text.length < MAX_VALUE ? value : token;
      })
      .join(' ');

  const visit = (node: Syntax, around: Defused): void => {
    if (!node.isNamed) return;
    let here = worse(around, after);
    const found = dialect.assertions(node);
    if (found?.length) {
      for (const assertion of found) read.assertions.push(settle(assertion, resolve, here));
      // Code that is expected to throw does not count towards the test's assertions.
      if (found[0]?.kind === 'throws') return;
      for (const child of node.children) visitInside(child, here);
      return;
    }
    noteCall(node, here);
    const leaves = dialect.leaves(node);
    if (leaves?.endsWith('skip') && here !== 'unreachable' && read.state !== 'skipped') {
      read.state = leaves === 'skip' && here !== 'conditional' ? 'skipped' : 'conditional';
    }
    const branch = dialect.branch(node);
    if (branch) {
      const value = nodes.get(branch.condition.text.replace(/^\(|\)$/g, '')) ?? branch.condition;
      const truth = truthOf(
        value === branch.condition || isSetOnce(branch.condition, read.tokens) ? value : branch.condition,
      );
      let otherwise = false;
      for (const child of node.children) {
        otherwise ||= child.role === 'alternative' || ELSE.test(child.type);
        const taken = (truth !== (branch.inverted ?? false)) !== otherwise;
        const fate = truth === undefined ? 'conditional' : taken ? undefined : 'unreachable';
        visit(child, child === branch.condition ? around : worse(around, fate));
      }
      return;
    }
    const list = dialect.loopsOver?.(node);
    const rows = list && dialect.elements?.(nodes.get(list.text) ?? outer.get(list.text) ?? list);
    const isClosure = node !== body && dialect.closures.includes(node.type);
    if (isClosure && isNeverCalled(node, dialect, read.tokens)) here = 'unreachable';
    if (rows?.length === 0 && !nodes.has(list?.text ?? '')) here = 'unreachable';
    if (dialect.sometimes?.includes(node.type)) here = worse(here, 'conditional');
    const swallowed = dialect.swallows(node);
    const [earlier, asserted] = [after, read.assertions.length + read.calls.length];
    for (const child of node.children) visit(child, swallowed?.includes(child) ? worse(here, 'swallowed') : here);
    if (rows && read.assertions.length + read.calls.length > asserted)
      for (const row of rows) read.rows.push(norm(row));
    if (isClosure || (list && jumpsOnly(node, dialect))) after = earlier;
    if ((leaves === 'exit' || leaves === 'next') && around !== 'unreachable') {
      after = worse(after, around === 'conditional' ? 'conditional' : 'unreachable');
    }
    const [name, value] = dialect.binding(node) ?? [];
    if (name && value) {
      nodes.set(name, value);
      // An empty list or a counter is filled later, so its first value says nothing.
      const text = dialect.closures.includes(value.type) ? name : resolve(norm(value));
      const isFilled = isConstant(text) && isChanged(name, read.tokens);
      values.set(name, isFilled ? name : text);
    }
  };

  const visitInside = (node: Syntax, around: Defused): void => {
    if (dialect.closures.includes(node.type)) visit(node, around);
    else if (node.isNamed) {
      noteCall(node, around);
      for (const child of node.children) visitInside(child, around);
    }
  };

  const noteCall = (node: Syntax, defused: Defused): void => {
    const name = dialect.callee(node);
    if (name) read.calls.push(callOf(name, node, defused));
  };

  if (body) visit(body, undefined);
  return read;
}

/** The variables that these statements set, for `readBody` to look up. */
export function bindingsOf(statements: Syntax[], dialect: Dialect, outer: Bindings = new Map()): Bindings {
  const found = new Map(outer);
  for (const node of statements.flatMap((statement) => [statement, ...statement.named])) {
    const [name, value] = dialect.binding(node) ?? [];
    if (name && value) found.set(name, value);
  }
  return found;
}

const STATES: TestCase['state'][] = ['runs', 'conditional', 'expected-to-fail', 'skipped', 'unseen'];

/** A test's state, combined from those of its file, its suites, its marks and its body. */
export function worstState(...states: (TestCase['state'] | undefined)[]): TestCase['state'] {
  return STATES.findLast((state) => states.includes(state)) ?? 'runs';
}

function callOf(name: string, node: Syntax, defused: Defused): Call {
  let text: string | undefined;
  return {
    name,
    defused,
    line: node.line,
    get text() {
      text ??= norm(node);
      return text;
    },
  };
}

function settle(assertion: Assertion, resolve: (text: string) => string, around: Defused): Assertion {
  const written = { subject: assertion.subject, expected: assertion.expected };
  const [subject, expected] = [resolve(written.subject), resolve(written.expected)];
  const mirrors = written.subject === written.expected || (subject === expected && !subject.includes('('));
  const isFixed = isConstant(written.subject) || (isConstant(subject) && /^[^[{(]/.test(subject));
  const isIdle =
    assertion.kind !== 'throws' &&
    subject !== '' &&
    ((mirrors && !assertion.negated) || (isFixed && (expected === '' || isConstant(expected))));
  const defused = worse(around, assertion.defused ?? (isIdle ? 'tautology' : undefined));
  return { ...assertion, subject, expected, written, defused };
}

function worse(a: Defused, b: Defused): Defused {
  if (a === 'unreachable' || b === 'unreachable') return 'unreachable';
  return a === undefined || a === 'conditional' ? (b ?? a) : a;
}

function isNeverCalled(closure: Syntax, dialect: Dialect, tokens: string[]): boolean {
  const { parent } = closure;
  if (!parent || parent.type === 'decorated_definition') return false;
  const isDeclared = /declaration|definition|statement|item/.test(closure.type) && !/^method/.test(closure.type);
  const name = dialect.binding(parent)?.[0] ?? (isDeclared ? closure.field('name')?.text : undefined);
  if (name) return tokens.indexOf(name) === tokens.lastIndexOf(name) && parent.parent?.type !== 'class_definition';
  return (parent.type === 'parenthesized_expression' ? parent.parent : parent)?.type === 'expression_statement';
}

/** Whether a loop's only early exits are `break` and `continue`, so that the code after it still runs. */
function jumpsOnly(loop: Syntax, dialect: Dialect): boolean {
  return loop.all((node) => node.isNamed && dialect.leaves(node) === 'exit').length === 0;
}

function isSetOnce(condition: Syntax, tokens: string[]): boolean {
  return !isChanged(norm(condition), tokens);
}

function isChanged(name: string, tokens: string[]): boolean {
  let sets = 0;
  for (let at = tokens.indexOf(name); at >= 0; at = tokens.indexOf(name, at + 1)) {
    const next = tokens[at + 1] ?? '';
    if (/^(\+\+|--|[-+*|]=|<<)$/.test(next) || /^(\+\+|--|&|mut|out|ref)$/.test(tokens[at - 1] ?? '')) return true;
    if (next === '=' || next === ':=') sets++;
  }
  return sets > 1;
}
