import { type Bindings, worstState } from '../body.ts';
import { truthOf } from '../matchers.ts';
import type { TestCase } from '../model.ts';
import type { Syntax } from '../syntax.ts';
import { isString, norm, stringValue, unwrap } from '../tokens.ts';
import type { Names } from './javascript-assertions.ts';
import { chainOf, FUNCTIONS, type Link, propertyOf } from './javascript-chain.ts';
import { elements } from './javascript-dialect.ts';

/** What a suite, a loop or a modifier passes on to the tests within. */
export interface Marks {
  state: TestCase['state'];
  guard: string;
  only: boolean;
  rows: string[];
}

export interface Declaration extends Marks {
  role: 'test' | 'suite' | 'hook';
  name: string;
  /** Its function, or the name of one. */
  callback?: Syntax;
}

type Callee = Marks & Pick<Declaration, 'role'>;

const ROOT = /^([xf]?)(it|test|specify|describe|context|suite)$/;
const HOOK = /^(before(Each|All)?|setup|suiteSetup)$/;
const OWNERS = /^(Deno|QUnit|t|tt|tap|vitest|globalThis|global|Bun|lab)$/;
const MODIFIERS =
  /^(|skip|todo|fixme|ignore|only|fails|failing|fail|each|for|skipIf|todoIf|runIf|if|concurrent|sequential|serial|parallel|shuffle|cb|extend|prop)$/;

export const UNMARKED: Marks = { state: 'runs', guard: '', only: false, rows: [] };

export function combine(a: Marks, b: Partial<Marks>): Marks {
  const [guard, rows] = [b.guard ? `${a.guard}\n${b.guard}` : a.guard, [...a.rows, ...(b.rows ?? [])]];
  return { state: worstState(a.state, b.state), guard, only: a.only || (b.only ?? false), rows };
}

/** The marks of something that is skipped when a condition has the given value. */
export function skippedWhen(condition: Syntax | undefined, value: boolean, scope: Bindings): Partial<Marks> {
  if (!condition) return {};
  const known = scope.get(unwrap(condition).text) ?? condition;
  const truth = truthOf(known);
  if (truth === undefined) return { state: 'conditional', guard: `${value} ${norm(known)}` };
  return truth === value ? { state: 'skipped' } : {};
}

export function rowsOf(table: Syntax | undefined, scope: Bindings): Partial<Marks> {
  if (table?.type === 'template_string') {
    const cells = table.named.filter(({ type }) => type === 'template_substitution');
    const lines = [...new Set(cells.map(({ line }) => line))];
    const rows = lines.map((line) => norm(...cells.filter((cell) => cell.line === line).map((cell) => cell.named[0])));
    return rows.length > 0 ? { rows } : { state: 'skipped' };
  }
  const rows = table && elements(scope.get(table.text) ?? table);
  if (rows?.length === 0 && table && !scope.has(table.text)) return { state: 'skipped' };
  return { rows: rows?.map((row) => norm(row)) };
}

/** The test, suite or hook that a call declares. */
export function declarationOf(call: Syntax, scope: Bindings, names: Names): Declaration | undefined {
  const chain = chainOf(call);
  const args = chain.at(-1)?.args?.map(unwrap) ?? [];
  const [first] = args;
  if (!first || /^(each|for|skipIf|todoIf|runIf|if|extend|prop)$/.test(chain.at(-1)?.name ?? '')) return undefined;
  const callee = calleeOf(chain, scope, names, 0);
  if (!callee) return undefined;
  const options = args.map((arg) => scope.get(arg.text) ?? arg).find(({ type }) => type === 'object');
  const rest = args.slice(1).filter(({ type }) => /^(identifier|call_expression|member_expression)$/.test(type));
  const callback = args.find(({ type }) => FUNCTIONS.includes(type)) ?? propertyOf(options, 'fn') ?? rest[0];
  const title = first === callback ? first.field('name') : first === options ? propertyOf(options, 'name') : first;
  // `test.skip(isSlow, 'why')` marks the tests around it, and declares none.
  const isMark =
    chain.length === 2 &&
    !isString(first) &&
    args.slice(1).every(isString) &&
    first !== options &&
    callee.state !== 'runs';
  if (callee.role !== 'hook' && (isMark || (!callback && !isString(first)))) return undefined;
  let marks = combine(callee, { state: callback ? 'runs' : 'skipped' });
  for (const key of options ? ['skip', 'todo', 'ignore'] : [])
    marks = combine(marks, skippedWhen(propertyOf(options, key), true, scope));
  const isSet = (key: string): boolean => {
    const value = propertyOf(options, key);
    return value !== undefined && truthOf(value) !== false;
  };
  marks = combine(marks, {
    only: isSet('only'),
    state: isSet('fails') || isSet('expectFailure') ? 'expected-to-fail' : 'runs',
  });
  return { ...marks, role: callee.role, name: title ? stringValue(title) : '(unnamed)', callback };
}

function calleeOf(chain: Link[], scope: Bindings, names: Names, depth: number): Callee | undefined {
  const links = OWNERS.test(chain[0]?.name ?? '') && ROOT.test(chain[1]?.name ?? '') ? chain.slice(1) : chain;
  const [head] = links;
  let callee = head && depth < 5 ? rootOf(head, links === chain ? scope : new Map(), names, depth) : undefined;
  for (const { name, args } of links.slice(1)) {
    if (!callee) return undefined;
    let marks: Partial<Marks> = {};
    let { role } = callee;
    if (name === 'describe' || name === 'suite') role = 'suite';
    else if (HOOK.test(name)) role = 'hook';
    else if (!MODIFIERS.test(name)) return undefined;
    else if (/^(skip|todo|fixme|ignore)$/.test(name)) marks = { state: 'skipped' };
    else if (name.startsWith('fail')) marks = { state: 'expected-to-fail' };
    else if (name === 'only') marks = { only: true };
    else if (name === 'each' || name === 'for') marks = rowsOf(args?.[0], scope);
    else if (/if$/i.test(name)) marks = skippedWhen(args?.[0], /^(skip|todo)/.test(name), scope);
    callee = { ...combine(callee, marks), role };
  }
  return callee;
}

function rootOf(head: Link, scope: Bindings, names: Names, depth: number): Callee | undefined {
  const bound = head.head ?? scope.get(head.name);
  const value = bound && unwrap(bound);
  const follow = (node: Syntax | undefined): Callee | undefined => {
    const rest = new Map(scope);
    rest.delete(head.name);
    return node && calleeOf(chainOf(node), rest, names, depth + 1);
  };
  if (value?.type === 'ternary_expression') {
    const [yes, no] = [follow(value.field('consequence')), follow(value.field('alternative'))];
    const live = yes?.state === 'runs' ? yes : (no ?? yes);
    if (!live || (yes?.state === no?.state && yes)) return yes && { ...yes, only: yes.only || (no?.only ?? false) };
    return { ...combine(live, skippedWhen(value.field('condition'), live !== yes, scope)), role: live.role };
  }
  const alias =
    value && /^(identifier|member_expression|call_expression|subscript_expression)$/.test(value.type)
      ? follow(value)
      : undefined;
  if (alias) return alias;
  const name = names.imported.get(head.name) ?? head.name;
  if (HOOK.test(name)) return { ...UNMARKED, role: 'hook' };
  const [, prefix, word = ''] = ROOT.exec(name) ?? ROOT.exec(head.name) ?? [];
  if (!word) return undefined;
  const isInert =
    value &&
    FUNCTIONS.includes(value.type) &&
    !/\w\s*\(/.test(value.field('body')?.text.replace(/console\.\w+/g, '') ?? '');
  const state = isInert ? 'unseen' : prefix === 'x' ? 'skipped' : 'runs';
  return { ...UNMARKED, role: /^(it|test|specify)$/.test(word) ? 'test' : 'suite', state, only: prefix === 'f' };
}
