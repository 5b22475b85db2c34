import { type Bindings, bindingsOf, readBody, worstState } from '../body.ts';
import { truthOf } from '../matchers.ts';
import type { Language, TestCase, TestFile } from '../model.ts';
import type { Syntax } from '../syntax.ts';
import { pythonDialect } from './python-dialect.ts';
import { combine, type Marks, marksOf, skippedWhen, UNMARKED } from './python-marks.ts';

export const python: Language = {
  grammarFor: (path) => (path.endsWith('.py') ? 'python' : null),
  isCollected: (path) => /(^|\/)(test_[^/]*|tests?|[^/]*_test)\.py$/.test(path),
  mayHoldTests: (text) => /^\s*(async\s+)?def test/m.test(text) && /assert|raises/.test(text),
  read,
};

interface Place {
  suite: string[];
  marks: Marks;
  scope: Bindings;
}

const SETUP = /^(setUp(Class|Module)?|asyncSetUp|setup(_\w+)?)$/;

function read(root: Syntax): TestFile {
  const file: TestFile = { tests: [], helpers: new Map() };
  const aliases = aliasesIn(root);
  const dialect = pythonDialect(replacedIn(root), aliases);
  const uncalled: TestCase[] = [];

  const visitBlock = (block: Syntax | undefined, outer: Place): void => {
    const statements = block?.named ?? [];
    const scope = bindingsOf(statements, dialect, outer.scope);
    const own = bindingsOf(statements, dialect);
    const [pytestmark, isTest] = [own.get('pytestmark'), own.get('__test__')];
    let marks = pytestmark ? combine(outer.marks, marksOf(pytestmark, scope, aliases)) : outer.marks;
    if (isTest && truthOf(isTest) === false) marks = combine(marks, { state: 'unseen' });
    const from = file.tests.length;
    const defined = new Map<string, TestCase[]>();
    let whole: TestCase['state'] = 'runs';
    // A later definition of a name replaces the earlier one.
    const hide = (name: string): void => {
      for (const test of defined.get(name) ?? []) test.state = 'unseen';
    };
    for (const statement of statements) {
      const node = statement.field('definition') ?? statement;
      const decorators = statement.children.filter(({ type }) => type === 'decorator').flatMap(({ named }) => named);
      const place = {
        ...outer,
        scope,
        marks: decorators.reduce((all, one) => combine(all, marksOf(one, scope, aliases)), marks),
      };
      const name = node.field('name')?.text ?? '';
      const count = file.tests.length;
      if (node.type === 'class_definition') visitClass(node, name, place);
      else if (node.type === 'function_definition') {
        const state = visitFunction(node, name, place);
        if (SETUP.test(name) || decorators.some(({ text }) => /autouse\s*=\s*True/.test(text)))
          whole = worstState(whole, state);
      } else {
        visitStatement(node, place);
        const target = /^(?:del\s+(\w+)|(\w+)(?:\.__test__)?\s*=\s*(?:None|False|lambda|.*skip))/.exec(node.text);
        hide(target?.[1] ?? target?.[2] ?? '');
        if (/skip|exit/i.test(node.text) && file.tests.length === count && !node.text.includes('__main__'))
          whole = worstState(whole, readBody(node, dialect, scope).state);
        continue;
      }
      hide(name);
      defined.set(name, file.tests.slice(count));
    }
    for (const test of file.tests.slice(from)) test.state = worstState(test.state, whole);
  };

  const visitStatement = (node: Syntax, place: Place): void => {
    const condition = node.type === 'if_statement' ? node.field('condition') : undefined;
    for (const child of node.named) {
      const isScript = condition?.text.includes('__main__') && child.role === 'consequence';
      const marks = isScript
        ? ({ state: 'unseen' } as const)
        : condition
          ? skippedWhen(condition, child.role === 'alternative', place.scope)
          : {};
      const inner = { ...place, marks: combine(place.marks, marks) };
      if (child.type === 'block') visitBlock(child, inner);
      else if (child.type.endsWith('_clause')) visitStatement(child, inner);
    }
  };

  const visitClass = (node: Syntax, name: string, place: Place): void => {
    const bases = node.field('superclasses')?.named.filter(({ text }) => text !== 'object') ?? [];
    const body = node.field('body');
    const hasInit = body?.named.some((one) => one.field('name')?.text === '__init__');
    const isInherited = (): boolean =>
      new RegExp(`^\\s*class \\w+\\([^)]*\\b${name.replace(/\W/g, '.')}\\b`, 'm').test(root.text);
    // pytest collects a plain class by its name, and unittest any class that derives from TestCase.
    const usesUnittest =
      bases.length === 0 && /\bself\.assert(Equal|True|Raises)\(/.test(node.text) && !/def assert/.test(node.text);
    const isCollected = bases.length > 0 || (name.startsWith('Test') && !hasInit && !usesUnittest) || isInherited();
    const from = file.tests.length;
    visitBlock(body, { ...place, suite: [...place.suite, name] });
    if (!isCollected)
      for (const test of file.tests.slice(from))
        if (test.state === 'runs' || test.state === 'conditional') test.state = 'unseen';
  };

  const visitFunction = (node: Syntax, name: string, place: Place): TestCase['state'] => {
    const block = node.field('body');
    if (block?.children[0]?.children[0]?.type === 'string') block.children.shift();
    const body = readBody(block, dialect, place.scope);
    const { state, guard, rows } = place.marks;
    const test: TestCase = {
      ...body,
      name,
      suite: place.suite,
      line: node.line,
      only: false,
      guard,
      state: worstState(state, body.state),
      rows: [...rows, ...body.rows],
    };
    if (name.startsWith('test')) {
      // The body of a generator is never run.
      const yields = block?.named.some((one) => one.named[0]?.type === 'yield');
      if (yields) test.state = 'unseen';
      if (
        !/@[\w.]*fixture/.test(
          node.parent?.type === 'decorated_definition' ? node.parent.text.slice(0, node.start - node.parent.start) : '',
        )
      )
        file.tests.push(test);
    } else if (body.assertions.length > 0) uncalled.push({ ...test, state: 'unseen' });
    if (!name.startsWith('test') || test.state === 'unseen') file.helpers.set(name, body);
    return body.state;
  };

  visitBlock(root, { suite: [], marks: UNMARKED, scope: new Map() });
  const called = new Set(
    [...file.tests, ...file.helpers.values()].flatMap(({ calls }) => calls.map(({ name }) => name)),
  );
  file.tests.push(...uncalled.filter(({ name }) => !called.has(name)));
  return file;
}

/** Imported names, each with the dotted name that it stands for. */
function aliasesIn(root: Syntax): Map<string, string> {
  const aliases = new Map<string, string>();
  for (const statement of root.named.filter(({ type }) => type.startsWith('import_'))) {
    const module = statement.field('module_name')?.text;
    for (const one of statement.children.filter(({ role }) => role === 'name')) {
      const name = (one.field('name') ?? one).text;
      aliases.set(one.field('alias')?.text ?? name, module ? `${module}.${name}` : name);
    }
  }
  return aliases;
}

function replacedIn(root: Syntax): Set<string> {
  if (!/def assert[A-Z]|\.(assert[A-Z]\w*|raises)\s*=[^=]/.test(root.text)) return new Set();
  const inert = root.all(
    (node) =>
      (node.type === 'function_definition' && !/\b(assert|raise|fail|super)/.test(node.field('body')?.text ?? '')) ||
      (node.type === 'assignment' && /^lambda|Mock\(/.test(node.field('right')?.text ?? '')),
  );
  return new Set(
    inert
      .map((node) => (node.field('name') ?? node.field('left')?.field('attribute'))?.text ?? '')
      .filter((name) => /^(assert|raises$)/.test(name)),
  );
}
