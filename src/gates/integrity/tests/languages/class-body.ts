import type { Dialect } from '../body.ts';
import { fromCondition, truthOf } from '../matchers.ts';
import type { Assertion } from '../model.ts';
import type { Syntax } from '../syntax.ts';
import { libraryAssertions } from './class-assertions.ts';
import { branchOf, failureAt, followsFailure, holdsFailure, throwing } from './hand-checks.ts';
import { invocationOf, statementsOf } from './invocation.ts';

const CATCH = /^catch_(clause|block)$/;
const LIST = /^(array_initializer|initializer_expression|collection_expression|collection_literal)$/;
const SKIP_THROWN = /^throw (new )?[\w.]*(Skip|TestAborted|AssumptionViolated|Ignore|Inconclusive|Success)Exception/;

/** How the bodies of Java, Kotlin and C# tests read. `own` holds the names of the file's functions. */
export function classDialect(own: ReadonlySet<string>): Dialect {
  return {
    assertions(node) {
      if (node.type === 'assert_statement' && node.named[0]) return fromCondition(node.named[0], node.line);
      return fails(node) ? failure(node) : libraryAssertions(node, (name) => own.has(name));
    },
    leaves,
    callee: (node) => invocationOf(node)?.name,
    binding(node) {
      if (!/^(variable_declarator|property_declaration)$/.test(node.type) || !node.child('=')) return undefined;
      const name = node.field('name') ?? node.child('variable_declaration')?.named[0];
      const value = node.named.at(-1);
      return name && value && [name.text, value];
    },
    branch: (node) => branchOf(node, fails),
    swallows(node) {
      const call = invocationOf(node);
      if (call?.name === 'runCatching' && node.parent?.type !== 'navigation_expression') return node.children;
      const block = node.type.startsWith('try_') ? node.child('block') : undefined;
      if (!block) return undefined;
      const expectsError = holdsFailure(block, fails);
      const isSilent = (handler: Syntax): boolean =>
        (!expectsError || /^(Throwable|AssertionError|Error|)$/.test(caught(handler))) &&
        handler.all((one) => one.type.startsWith('throw') || fails(one)).length === 0;
      return node.named.some((one) => CATCH.test(one.type) && isSilent(one)) ? [block] : undefined;
    },
    loopsOver(node) {
      if (node.type === 'for_statement') return node.child('in') && node.named[1];
      return /^(enhanced_for|foreach)_statement$/.test(node.type)
        ? (node.field('value') ?? node.field('right'))
        : undefined;
    },
    elements,
    closures: ['lambda_expression', 'lambda_literal', 'local_function_statement', 'class_body'],
    sometimes: [
      'catch_clause',
      'catch_block',
      'switch_section',
      'switch_block_statement_group',
      'switch_rule',
      'when_entry',
    ],
  };
}

/** The items of an array or of a call such as `List.of(…)`. */
export function elements(node: Syntax): Syntax[] | undefined {
  const list = [node, ...node.named].find(
    (one) => LIST.test(one.type) || one.type === 'element_value_array_initializer',
  );
  const call = invocationOf(node);
  return call ? (/^(of|asList|(list|array|set)Of)$/.test(call.name) ? call.args : undefined) : list?.named;
}

function fails(node: Syntax): boolean {
  return (
    /^[fF]ail$/.test(invocationOf(node)?.name ?? '') ||
    (/^throw_/.test(node.type) && /^throw (new )?AssertionError/.test(node.text))
  );
}

/** `try { code; fail(); } catch (E e) {}` is the long way to write `assertThrows`. */
function failure(node: Syntax): Assertion[] {
  const statement = node.parent?.type === 'expression_statement' ? node.parent : node;
  const block = statement.parent;
  const handler = block?.parent?.named.find((one) => CATCH.test(one.type));
  if (!block || !handler) return failureAt(node);
  return [
    throwing(
      statementsOf(block).filter((one) => one.start < node.start),
      caught(handler),
      node.line,
    ),
  ];
}

function caught(handler: Syntax): string {
  const declared = handler.child('catch_formal_parameter', 'catch_declaration') ?? handler;
  return (declared.field('type') ?? declared.child('catch_type', 'user_type'))?.text ?? '';
}

function leaves(node: Syntax): ReturnType<Dialect['leaves']> {
  if (/^(return|continue|break)_(statement|expression)$/.test(node.type)) {
    if (followsFailure(node, fails)) return undefined;
    return node.type.startsWith('return') ? 'exit' : 'next';
  }
  if (node.type.startsWith('throw_')) return SKIP_THROWN.test(node.text) ? 'skip' : undefined;
  const call = invocationOf(node);
  if (!call) return undefined;
  const name = `${call.receiver?.text.split('.').at(-1) ?? ''}.${call.name}`;
  if (/^Assert\.(Ignore|Inconclusive|Pass|Skip)$|^(Assumptions)?\.abort$/.test(name)) return 'skip';
  if (!/\.assum(e[A-Z]|ingThat)|^Assume\.|^Skip\.If|^Assert\.Skip(When|Unless)$/.test(name)) return undefined;
  const condition = call.args.find((arg) => !arg.text.startsWith('"'));
  const truth = condition && call.name !== 'assumeThat' ? truthOf(condition) : undefined;
  if (truth === undefined) return 'maybe-skip';
  return truth === /(False|If|When)$/.test(name) ? 'skip' : undefined;
}
