import type { Syntax } from '../syntax.ts';

/** A call in Go, Rust, Java, Kotlin, Ruby or C#, whose grammars each shape it differently. */
export interface Invocation {
  name: string;
  receiver?: Syntax;
  /** The positional arguments. */
  args: Syntax[];
  /** The named ones. */
  options: Map<string, Syntax>;
  /** Explicit type arguments, without their brackets. */
  types: string;
  /** A trailing lambda or block. */
  block?: Syntax;
}

const MEMBER = /^(selector|field|navigation|member_access|conditional_access)_expression$|^scoped_identifier$/;

export function invocationOf(node: Syntax | undefined): Invocation | undefined {
  switch (node?.type) {
    case 'method_invocation':
    case 'call': {
      const name = (node.field('name') ?? node.field('method'))?.text ?? '';
      const receiver = node.field('object') ?? node.field('receiver');
      return { name, receiver, types: '', block: node.field('block'), ...argumentsOf(node.field('arguments')) };
    }
    case 'call_expression':
    case 'invocation_expression': {
      const [callee] = node.named;
      const block = node.child('annotated_lambda')?.child('lambda_literal');
      const list = node.field('arguments') ?? node.child('value_arguments');
      const inner = block && !list ? invocationOf(callee) : undefined;
      if (inner || !callee) return inner && { ...inner, block };
      const named = calleeOf(callee);
      return { ...named, types: named.types || typesOf(node), block, ...argumentsOf(list) };
    }
    case 'infix_expression': {
      const [receiver, name, ...args] = node.named;
      return { name: name?.text ?? '', receiver, args, options: new Map(), types: '' };
    }
    case 'binary_expression': {
      // The Kotlin grammar reads `name<Type> { … }` as two comparisons.
      const [left, block] = node.named;
      const [callee, type] = left?.named ?? [];
      if (block?.type !== 'lambda_literal' || !left?.child('<') || !callee || !type) return undefined;
      return { ...calleeOf(callee), types: type.text, block, args: [], options: new Map() };
    }
    default:
      return undefined;
  }
}

/** The calls of `a().b().c()`, innermost first. Properties between them, as in `.And.`, are passed over. */
export function chainOf(node: Syntax): Invocation[] {
  const chain: Invocation[] = [];
  for (let at: Syntax | undefined = node; at; ) {
    const call = invocationOf(at);
    if (call) chain.unshift(call);
    else if (chain.length === 0) break;
    at = call ? call.receiver : MEMBER.test(at.type) ? at.named[0] : undefined;
  }
  return chain;
}

export function argumentsOf(list: Syntax | undefined): Pick<Invocation, 'args' | 'options'> {
  const args: Syntax[] = [];
  const options = new Map<string, Syntax>();
  for (const item of list?.named ?? []) {
    const isWrapped = /^(value_|attribute_)?argument$/.test(item.type);
    const assignment = item.type === 'attribute_argument' ? item.child('assignment_expression') : undefined;
    const parts = isWrapped || item.type.endsWith('pair') ? (assignment ?? item).named : [item];
    const [first, second] = parts;
    if (first && second) options.set(first.text.replace(/^:/, ''), second);
    else if (first) args.push(first);
  }
  return { args, options };
}

/** The statements of a block or a lambda; any other node stands for itself. */
export function statementsOf(node: Syntax | undefined): Syntax[] {
  if (!node) return [];
  if (/^(lambda_expression|func_literal|lambda|do_block)$/.test(node.type)) return statementsOf(node.field('body'));
  if (!/^(block|block_body|body_statement|statement_list|lambda_literal|then)$/.test(node.type)) return [node];
  return node.named.flatMap((child) => (/^(statement_list|block_body)$/.test(child.type) ? child.named : [child]));
}

function calleeOf(callee: Syntax): Pick<Invocation, 'name' | 'receiver' | 'types'> {
  if (!MEMBER.test(callee.type)) {
    const types = typesOf(callee);
    return { name: (types ? callee.named[0] : callee)?.text ?? '', types };
  }
  const last = callee.named.at(-1) ?? callee;
  const member = last.type === 'member_binding_expression' ? (last.named[0] ?? last) : last;
  const types = typesOf(member);
  return { name: (types ? member.named[0] : member)?.text ?? '', receiver: callee.named[0], types };
}

function typesOf(node: Syntax): string {
  return node.child('type_arguments', 'type_argument_list')?.text.slice(1, -1).replace(/\s/g, '') ?? '';
}
