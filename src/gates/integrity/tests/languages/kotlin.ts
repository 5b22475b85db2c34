import { type Bindings, type Dialect, readBody, worstState } from '../body.ts';
import type { Language, TestCase } from '../model.ts';
import type { Syntax } from '../syntax.ts';
import { norm } from '../tokens.ts';
import { type Member, readClasses } from './classes.ts';
import { invocationOf, statementsOf } from './invocation.ts';
import { inTestSources, jvmConventions } from './java.ts';

const BLOCK = /^(x|f)?(test|it|should|expect|scenario|then|context|describe|feature|given|when|and)$/i;

export const kotlin: Language = {
  grammarFor: (path) => (path.endsWith('.kt') ? 'kotlin' : null),
  isCollected: inTestSources,
  mayHoldTests: (text) => /@\w*Test\b|io\.kotest/.test(text),
  read: (root, path) => readClasses(root, { ...jvmConventions(path, root.source.text), more: kotestCases }),
};

/** Kotest's specs declare their tests in a lambda that is handed to the superclass, or in `init`. */
function kotestCases({ node, name }: Member, dialect: Dialect, outer: Bindings): TestCase[] {
  const parents = node.child('delegation_specifiers');
  if (!parents || !/Spec\b/.test(parents.text.slice(0, 200))) return [];
  const initializers = node.child('class_body')?.named.filter((one) => one.type === 'anonymous_initializer') ?? [];
  const visit = (at: Syntax, suite: string[], state: TestCase['state'], only: boolean): TestCase[] => {
    const block = blockOf(at);
    if (!block) return at.named.flatMap((child) => visit(child, suite, state, only));
    const own = { state: worstState(state, block.state), only: only || block.only };
    const inner = statementsOf(block.body).flatMap((child) =>
      visit(child, [...suite, block.title], own.state, own.only),
    );
    if (inner.length > 0) return inner;
    const body = readBody(block.body, dialect, outer);
    return [
      { ...body, name: block.title, suite, line: at.line, only: own.only, state: worstState(own.state, body.state) },
    ];
  };
  return [parents, ...initializers].flatMap((at) => visit(at, [name], 'runs', false));
}

function blockOf(node: Syntax): (Pick<TestCase, 'state' | 'only'> & { title: string; body: Syntax }) | undefined {
  const call = invocationOf(node);
  if (!call?.block) return undefined;
  const head = call.name === 'config' ? invocationOf(call.receiver) : call;
  const word = BLOCK.exec(head?.name.replaceAll('`', '') ?? '');
  const quoted = word ? head?.args[0]?.text : (head?.name ?? call.receiver?.text);
  if (!quoted || (!word && !quoted.startsWith('"'))) return undefined;
  const title = quoted.replace(/^"|"$/g, '');
  const enabled = norm(
    call.options.get('enabled') ?? call.options.get('enabledIf') ?? call.options.get('enabledOrReasonIf'),
  );
  const isOff = word?.[1] === 'x' || title.startsWith('!') || /^(\{ )?false( \})?$/.test(enabled);
  return {
    title: title.replace(/^(!|f:)/, ''),
    body: call.block,
    state: isOff ? 'skipped' : enabled && enabled !== 'true' ? 'conditional' : 'runs',
    only: word?.[1] === 'f' || title.startsWith('f:'),
  };
}
