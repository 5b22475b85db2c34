import { type Bindings, bindingsOf, readBody, worstState } from '../body.ts';
import type { Language, TestCase, TestFile } from '../model.ts';
import type { Syntax } from '../syntax.ts';
import { norm } from '../tokens.ts';
import { FUNCTIONS } from './javascript-chain.ts';
import { combine, declarationOf, type Marks, rowsOf, skippedWhen, UNMARKED } from './javascript-declarations.ts';
import { binding, javascriptDialect, leaves, loopsOver, namesIn } from './javascript-dialect.ts';

export const javascript: Language = {
  grammarFor: (path) => (/\.[cm]?ts$/.test(path) ? 'typescript' : /\.([cm]?js|[jt]sx)$/.test(path) ? 'tsx' : null),
  isCollected: (path) => /(^|[/._-])(test|spec|cy)\.\w+$|(^|\/)__tests__\//.test(path),
  mayHoldTests: (text) => /(^|[\s;{(])(Deno\.)?[xf]?(it|test|describe)(\.\w+)*\s*\(\s*['"`]/.test(text),
  read,
};

interface Place {
  suite: string[];
  marks: Marks;
  scope: Bindings;
  inTest: boolean;
}

function read(root: Syntax): TestFile {
  const file: TestFile = { tests: [], helpers: new Map() };
  const names = namesIn(root);
  const dialect = javascriptDialect(names);
  const marked = (place: Place, marks: Partial<Marks>): Place => ({ ...place, marks: combine(place.marks, marks) });
  /** Marks the tests of one block that were read so far. */
  const stop = (from: number, state: TestCase['state']): void => {
    for (const test of file.tests.slice(from)) test.state = worstState(test.state, state);
  };

  const visitBlock = (block: Syntax, outer: Place): void => {
    const statements = block.named;
    const scope = new Map(
      bindingsOf(
        statements.flatMap((one) => one.field('declaration') ?? one),
        dialect,
        outer.scope,
      ),
    );
    for (const one of statements)
      if (one.type === 'function_declaration') scope.set(one.field('name')?.text ?? '', one);
    let place: Place = { ...outer, scope };
    const from = file.tests.length;
    let whole: TestCase['state'] = 'runs';
    for (const statement of statements) {
      const count = file.tests.length;
      const hook =
        statement.named[0]?.type === 'call_expression' && /^[\w.]*(before|setup)/i.test(statement.text)
          ? declarationOf(statement.named[0], scope, names)
          : undefined;
      if (hook?.role === 'hook') {
        const body = readBody(hook.callback?.field('body'), dialect, scope);
        whole = worstState(whole, body.state);
        continue;
      }
      visit(statement, place);
      if (place.inTest || file.tests.length > count) continue;
      const condition = statement.type === 'if_statement' ? statement.field('condition') : undefined;
      const inner = condition && statement.field('consequence');
      const last = inner?.type === 'statement_block' ? inner.named.at(-1) : (inner ?? statement);
      const how = last && leaves(last.type === 'expression_statement' ? (last.named[0] ?? last) : last);
      if (!how) continue;
      const marks = condition
        ? skippedWhen(condition, true, scope)
        : ({ state: how === 'maybe-skip' ? 'conditional' : 'skipped' } as const);
      if (how === 'exit' || how === 'next') place = marked(place, marks);
      else if (!/\.exit\(\s*[^0)\s]/.test(last.text) && (condition === undefined || from === count))
        whole = worstState(whole, marks.state);
    }
    stop(from, whole);
  };

  const visit = (node: Syntax, place: Place): void => {
    if (node.children.length === 0) return;
    if (node.type === 'statement_block' || node.type === 'program') {
      visitBlock(node, place);
      return;
    }
    const declared = node.type === 'call_expression' ? declarationOf(node, place.scope, names) : undefined;
    if (declared && declared.role !== 'hook') {
      const { name, callback } = declared;
      const inner = { ...marked(place, declared), suite: [...place.suite, name], inTest: declared.role === 'test' };
      const isInline = callback !== undefined && FUNCTIONS.includes(callback.type);
      const body = isInline
        ? callback.field('body')
        : callback && (place.scope.get(callback.text)?.field('body') ?? node.field('arguments'));
      if (body && isInline && (!inner.inTest || /\b(it|test)\b/.test(body.text))) visit(body, inner);
      if (declared.role === 'suite') return;
      const { state, guard, only, rows } = inner.marks;
      const found = readBody(body, dialect, place.scope);
      if (callback && body?.type === 'arguments')
        found.calls.push({ name: callback.text, text: norm(...body.named.slice(1)), line: node.line });
      file.tests.push({
        ...found,
        name,
        suite: place.suite,
        line: node.line,
        state: worstState(state, found.state),
        guard,
        only,
        rows: [...rows, ...found.rows],
      });
      // A subtest counts as a separate test, not as part of its parent.
      if (place.inTest) {
        node.children.length = 0;
        node.end = node.start + 1;
      }
      return;
    }
    const branch = dialect.branch(node);
    const list = loopsOver(node);
    let inner = list ? marked(place, rowsOf(list, place.scope)) : place;
    if (FUNCTIONS.includes(node.type) && !place.inTest) {
      const name =
        (node.parent && binding(node.parent)?.[0]) ?? (node.field('name') ?? node.parent?.field('key'))?.text;
      const isLocal = node.type !== 'method_definition' && node.parent?.type !== 'pair';
      const holdsTests = javascript.mayHoldTests(node.text);
      if (name && !holdsTests) file.helpers.set(name, readBody(node.field('body'), dialect, place.scope));
      else if (name && isLocal && !isUsed(name, node, root)) inner = marked(place, { state: 'unseen' });
    }
    for (const child of node.children) {
      const skips = (child.role === 'alternative') !== (branch?.inverted ?? false);
      visit(
        child,
        branch && child !== branch.condition ? marked(inner, skippedWhen(branch.condition, skips, place.scope)) : inner,
      );
    }
  };

  visit(root, { suite: [], marks: UNMARKED, scope: new Map(), inTest: false });
  return file;
}

function isUsed(name: string, declared: Syntax, root: Syntax): boolean {
  for (let node: Syntax | null = declared; node; node = node.parent) if (node.type === 'export_statement') return true;
  return root.all((node) => /identifier$/.test(node.type) && node.text === name).length > 1;
}
