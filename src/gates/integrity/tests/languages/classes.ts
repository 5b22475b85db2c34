import { type Bindings, bindingsOf, type Dialect, readBody, worstState } from '../body.ts';
import type { TestCase, TestFile } from '../model.ts';
import type { Syntax } from '../syntax.ts';
import { isString, norm, stringValue } from '../tokens.ts';
import { classDialect, elements } from './class-body.ts';
import { other } from './hand-checks.ts';
import { argumentsOf, type Invocation } from './invocation.ts';

/** An annotation or an attribute. */
export type Mark = Pick<Invocation, 'name' | 'args' | 'options'>;

/** A class or a method. */
export interface Member {
  node: Syntax;
  name: string;
  marks: Mark[];
  modifiers: string[];
}

/** What differs between the test classes of Java, Kotlin and C#. */
export interface Conventions {
  /** The state that a class gives its tests. */
  ofClass(owner: Member, isNested: boolean): TestCase['state'];
  /** The state of a test method; undefined if the method is not a test. */
  ofMethod(method: Member, owner: Member): TestCase['state'] | undefined;
  rowsOf(mark: Mark): string[];
  /** Tests of a class that are not methods. */
  more?(owner: Member, dialect: Dialect, outer: Bindings): TestCase[];
}

const CLASS = /^(class|object|interface|record)_declaration$/;
const METHOD = /^(method|function)_declaration$/;
const SET_UP = /^(Before(Each|All|Class|Method|Test)?|(OneTime)?SetUp|(Test|Class)Initialize)$/;

/** The tests of a file whose tests are the marked methods of classes. */
export function readClasses(root: Syntax, conventions: Conventions): TestFile {
  const methods = root.all((node) => METHOD.test(node.type)).map(memberOf);
  const dialect = classDialect(new Set(methods.map(({ name }) => name)));
  const file: TestFile = { tests: [], helpers: new Map() };
  const visit = (list: Syntax, owners: Member[], state: TestCase['state'], known: Bindings): void => {
    const owner = owners.at(-1);
    const fields = list.named.filter((node) => /^(field|property)_declaration$/.test(node.type));
    const outer = bindingsOf(
      fields.flatMap((node) => [node, ...node.named]),
      dialect,
      known,
    );
    const setUps = methods.filter(
      ({ node, marks }) => node.parent === list && marks.some(({ name }) => SET_UP.test(name)),
    );
    const here = worstState(state, ...setUps.map(({ node }) => readBody(bodyOf(node), dialect).state));
    for (const node of list.named) {
      if (CLASS.test(node.type)) {
        const member = memberOf(node);
        const inner = worstState(here, conventions.ofClass(member, owner !== undefined));
        const more = conventions.more?.(member, dialect, outer) ?? [];
        file.tests.push(...more.map((test) => ({ ...test, state: worstState(test.state, inner) })));
        const body = node.field('body') ?? node.child('class_body');
        if (body) visit(body, [...owners, member], inner, outer);
      } else if (METHOD.test(node.type)) {
        const method = memberOf(node);
        const body = readBody(bodyOf(node), dialect, outer);
        const own = owner && conventions.ofMethod(method, owner);
        const { name, marks } = method;
        if (!own) {
          // Overloads share a name.
          const { assertions = [], calls = [] } = file.helpers.get(name) ?? {};
          file.helpers.set(name, { assertions: [...assertions, ...body.assertions], calls: [...calls, ...body.calls] });
          continue;
        }
        const line = (node.field('name') ?? node).line;
        const error = expectedError(marks);
        if (error) body.assertions.push({ ...other('throws', '', error, line), kind: 'throws' });
        const rows = [
          ...body.rows,
          ...marks.flatMap((mark) => [...conventions.rowsOf(mark), ...providedRows(mark, name, list)]),
        ];
        const fate = worstState(here, own, body.state);
        file.tests.push({
          ...body,
          name,
          suite: owners.map((one) => one.name),
          line,
          only: false,
          rows,
          state: fate,
          expectsError: error !== '',
        });
      } else if (
        /^(namespace_declaration|declaration_list|companion_object|class_body|preproc_(if|elif|else))$/.test(node.type)
      ) {
        visit(node, owners, worstState(here, directiveState(node)), outer);
      }
    }
  };
  visit(root, [], 'runs', new Map());
  return file;
}

function memberOf(node: Syntax): Member {
  const words = node.named.filter((one) => /^(modifiers?|attribute_list)$/.test(one.type));
  const parts = words.flatMap((one) => (one.type === 'modifier' ? [one] : one.children));
  const isMark = (one: Syntax): boolean => /annotation$|^attribute$/.test(one.type);
  return {
    node,
    name: node.field('name')?.text.replaceAll('`', '') ?? '',
    marks: parts.filter(isMark).map(markOf),
    modifiers: parts.filter((one) => !isMark(one)).map((one) => one.text),
  };
}

function markOf(node: Syntax): Mark {
  const list = node.all((one) => /argument_list$|^value_arguments$/.test(one.type))[0];
  const name = /^@?(?:\w+[.:])*(\w+?)(?:Attribute)?\b/.exec(node.text)?.[1] ?? '';
  return { name, ...argumentsOf(list) };
}

function bodyOf(method: Syntax): Syntax | undefined {
  const body = method.field('body') ?? method.child('function_body');
  return body && body.type !== 'block' ? body.named[0] : body;
}

function expectedError(marks: Mark[]): string {
  const errors = marks.map(({ name, args, options }) =>
    name === 'ExpectedException' ? args[0] : (options.get('expected') ?? options.get('expectedExceptions')),
  );
  return norm(...errors);
}

/** The rows that a method or a property of the same class hands to a parameterised test. */
function providedRows(mark: Mark, test: string, list: Syntax): string[] {
  const [given] = mark.options.has('dataProvider') ? [mark.options.get('dataProvider')] : mark.args;
  if (!mark.options.has('dataProvider') && !/^(MethodSource|MemberData|TestCaseSource|DynamicData)$/.test(mark.name))
    return [];
  const name = !given ? test : isString(given) ? stringValue(given) : (/(\w+)\)?$/.exec(given.text)?.[1] ?? '');
  const providers = list.all(
    (node) => /_(declaration|declarator)$/.test(node.type) && node.field('name')?.text === name,
  );
  return providers.flatMap((provider) => {
    const yields = provider.all((node) => node.type === 'yield_statement');
    const table = provider.all((node) => elements(node) !== undefined && !/modifiers|annotation/.test(node.type))[0];
    return (yields.length > 0 ? yields : table && provider.field('name') !== table ? (elements(table) ?? []) : []).map(
      (row) => norm(row),
    );
  });
}

/** C#'s `#if`. What lies under `#else` runs on some builds at most. */
function directiveState(node: Syntax): TestCase['state'] {
  if (!node.type.startsWith('preproc_')) return 'runs';
  const condition = norm(node.field('condition'));
  return /^(false|0|! true)$/.test(condition) ? 'unseen' : condition === 'true' ? 'runs' : 'conditional';
}
