import type { Dialect } from '../body.ts';
import { assertionsOf, matcherNamed } from '../matchers.ts';
import type { Assertion } from '../model.ts';
import type { Syntax } from '../syntax.ts';
import { isString, norm } from '../tokens.ts';
import { branchOf, failureAt, followsFailure, numberOf, other, throwing } from './hand-checks.ts';
import { type Invocation, invocationOf } from './invocation.ts';

const FAILURE = /^(Errorf?|Fatalf?|Fail|FailNow)$/;
const EXPECTED_FIRST = /^(Not)?(Equal|EqualValues|Exactly|Same|JSONEq|YAMLEq|IsType|Regexp|InDelta|InEpsilon)$/;
const ONE_ARGUMENT = /^(Not?)?(Error|Nil|Empty|Zero|True|False|Panics|Positive|Negative|FileExists|DirExists)$/;
const HANDLE_DECLARATION = /(\w+) +\*?testing\.[TBF]/g;

/** How the bodies of Go tests read. A skip inside a subtest below `scope` belongs to that subtest alone. */
export function goDialect(scope: Syntax): Dialect {
  return {
    assertions: (node) => (fails(node) ? failureAt(node).map(asLength) : libraryAssertions(node)),
    leaves(node) {
      if (/^(return|continue|break)_statement$/.test(node.type)) {
        if (followsFailure(node, fails)) return undefined;
        return node.type === 'return_statement' ? 'exit' : 'next';
      }
      const call = invocationOf(node);
      if (call?.name === 'Exit' && norm(node) === 'os . Exit ( 0 )') return 'exit';
      if (!call || !/^Skip(f|Now)?$/.test(call.name) || !isHandle(call.receiver)) return undefined;
      for (let at = node.parent; at && at !== scope; at = at.parent) {
        const title = isSubtest(at) ? invocationOf(at)?.args[0] : undefined;
        if (title && isString(title)) return undefined;
      }
      return 'skip';
    },
    callee: (node) => invocationOf(node)?.name,
    binding(node) {
      const isValue = node.type === 'expression_list' && node.role === 'right' && node.parent?.type !== 'range_clause';
      const name = isValue
        ? node.parent?.field('left')?.named[0]
        : /^(var|const)_spec$/.test(node.type) && node.field('name');
      const value = (isValue ? node : node.field('value'))?.named[0];
      return name && name.type === 'identifier' && name.text !== '_' && value ? [name.text, value] : undefined;
    },
    branch: (node) => branchOf(node, fails),
    swallows(node) {
      const at = node.type === 'statement_list' ? node.children.findIndex(recoversSilently) : -1;
      return at < 0 ? undefined : node.children.slice(at + 1);
    },
    loopsOver: (node) => (node.type === 'for_statement' ? node.child('range_clause')?.field('right') : undefined),
    elements: (node) => (node.type === 'composite_literal' ? node.field('body')?.named : undefined),
    closures: ['func_literal'],
    sometimes: ['expression_case', 'type_case', 'communication_case', 'default_case'],
  };
}

export function isSubtest(node: Syntax): boolean {
  const call = invocationOf(node);
  return call?.name === 'Run' && call.args.length === 2 && isHandle(call.receiver);
}

function fails(node: Syntax): boolean {
  const call = invocationOf(node);
  if (!call) return false;
  return call.name === 'panic' || (FAILURE.test(call.name) && isHandle(call.receiver) && !isSuite(call.receiver));
}

/** Whether this is a `*testing.T` or a suite, by the parameters and receivers that the file declares. */
function isHandle(node: Syntax | undefined): boolean {
  if (!node) return false;
  const names = node.source.captures(HANDLE_DECLARATION);
  return names.has(node.text) || /\.(T\(\)|t)$/.test(node.text) || isSuite(node);
}

function isSuite(node: Syntax | undefined): boolean {
  let method = node?.parent;
  while (method && method.type !== 'method_declaration') method = method.parent;
  const receiver = method?.field('receiver')?.named[0];
  return (
    !!receiver &&
    receiver.field('name')?.text === node?.text &&
    /Suite|^Test/.test(`${method?.field('name')?.text} ${receiver.text}`)
  );
}

function libraryAssertions(node: Syntax): Assertion[] | undefined {
  const call = invocationOf(node);
  const from = call?.receiver?.text ?? '';
  if (!call?.receiver) return undefined;
  if (/^Assert(Called|NotCalled|NumberOfCalls|Expectations)$/.test(call.name)) {
    return [other(call.name, norm(call.receiver), norm(...call.args.slice(1)), node.line)];
  }
  const gomega = invocationOf(call.receiver);
  if (gomega && /^(Expect|Eventually|Ω)$/.test(gomega.name)) {
    const matcher = invocationOf(call.args[0]);
    const negated = call.name.includes('Not');
    return assertionsOf({
      name: matcher?.name ?? '',
      subject: gomega.args[0],
      expected: matcher?.args,
      negated,
      line: node.line,
    });
  }
  const name = call.name.replace(/(?<!O)f$/, '');
  const isKnown = matcherNamed(name).kind !== 'other' || ONE_ARGUMENT.test(name);
  if (!/^(assert|require|is|must)$|\.(Require|Assert)\(\)$/.test(from) && !(isKnown && isSuite(call.receiver)))
    return undefined;
  return name === 'New' ? undefined : testify(name, call, node.line);
}

function testify(name: string, call: Invocation, line: number): Assertion[] {
  const [first, second, third] = call.args.slice(isHandle(call.args[0]) ? 1 : 0);
  if (/^(No|Nil)?Error$/.test(name))
    return assertionsOf({ name: 'nil', subject: first, negated: name === 'Error', line });
  if (/^(Not)?Panics$/.test(name)) return [throwing(first ? [first] : [], '', line, name !== 'Panics')];
  if (name.startsWith('PanicsWith')) return [throwing(second ? [second] : [], norm(first), line)];
  if (ONE_ARGUMENT.test(name)) return assertionsOf({ name, subject: first, line }).map(asLength);
  const [subject, expected] = EXPECTED_FIRST.test(name) ? [second, first] : [first, second];
  const bound = /^(InDelta|InEpsilon|WithinDuration)/.test(name) ? third : undefined;
  const tolerance = numberOf(norm(bound));
  return assertionsOf({
    name,
    subject,
    expected: [expected, tolerance === undefined ? bound : undefined],
    tolerance,
    line,
  }).map(asLength);
}

/** `len(x) == n` in the form that `Len(x, n)` has. */
function asLength(assertion: Assertion): Assertion {
  const length = /^len \( (.*) \)$/.exec(assertion.subject)?.[1];
  return length && assertion.kind === 'equal' ? { ...assertion, subject: `${length} . length` } : assertion;
}

function recoversSilently(node: Syntax): boolean {
  if (node.type !== 'defer_statement' || !node.text.includes('recover()')) return false;
  return node.all((one) => fails(one) || libraryAssertions(one) !== undefined).length === 0;
}
