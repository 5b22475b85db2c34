import { type Bindings, worstState } from '../body.ts';
import { truthOf } from '../matchers.ts';
import type { TestCase } from '../model.ts';
import type { Syntax } from '../syntax.ts';
import { norm, unwrap } from '../tokens.ts';
import { argumentsOf, calleeOf, elements } from './python-dialect.ts';

/** The effect on a test of its decorators, `pytestmark` and the surrounding code. */
export interface Marks {
  state: TestCase['state'];
  guard: string;
  rows: string[];
}

export const UNMARKED: Marks = { state: 'runs', guard: '', rows: [] };

export function combine(a: Marks, b: Partial<Marks>): Marks {
  return {
    state: worstState(a.state, b.state),
    guard: b.guard ? `${a.guard}\n${b.guard}` : a.guard,
    rows: [...a.rows, ...(b.rows ?? [])],
  };
}

export function skippedWhen(
  condition: Syntax | undefined,
  value: boolean,
  scope: Bindings,
  state: Marks['state'] = 'skipped',
): Partial<Marks> {
  const known = condition && (scope.get(condition.text) ?? condition);
  // pytest evaluates a condition that is given as a string.
  const truth = known && (known.type === 'string' && !/^.True.$/.test(known.text) ? undefined : truthOf(known));
  if (known && truth === undefined) return { state: 'conditional', guard: `${value} ${norm(known)}` };
  return !known || truth === value ? { state } : {};
}

/** The marks of a decorator, or of a value of `pytestmark` or `marks=`. */
export function marksOf(written: Syntax, scope: Bindings, aliases: Map<string, string>): Marks {
  const node = unwrap(scope.get(written.text) ?? written);
  const list = elements(node);
  if (list)
    return list.reduce(
      (marks, one) =>
        one.text === written.text
          ? marks
          : combine(marks, marksOf(one, new Map([...scope].filter(([name]) => name !== written.text)), aliases)),
      UNMARKED,
    );
  const callee = node.field('function') ?? node;
  const target = scope.get(callee.text) ?? callee;
  const name = (aliases.get(target.text) ?? target.text).split('.').at(-1) ?? '';
  const { args, keyword } = argumentsOf(node);
  const condition = args[0] ?? keyword('condition');
  const as = (marks: Partial<Marks>): Marks => combine(UNMARKED, marks);
  if (name === 'skip') return as({ state: 'skipped' });
  if (name === 'expectedFailure') return as({ state: 'expected-to-fail' });
  if (name === 'fixture' || name === 'nottest' || name === 'property') return as({ state: 'unseen' });
  if (name === 'xfail')
    return as(skippedWhen(condition?.type === 'string' ? undefined : condition, true, scope, 'expected-to-fail'));
  if (/^skip(if|unless)$/i.test(name)) return as(skippedWhen(condition, !/unless/i.test(name), scope));
  if (/^skip|^xfail/i.test(name)) return as({ state: 'conditional', guard: name });
  if (name !== 'parametrize' && name !== 'expand') return UNMARKED;
  const table = args[name === 'expand' ? 0 : 1] ?? keyword('argvalues');
  const rows = table && elements(scope.get(table.text) ?? table);
  if (!rows) return UNMARKED;
  const live = rows.flatMap((row) => {
    if (calleeOf(row) !== 'param') return [norm(row)];
    const param = argumentsOf(row);
    const marks = param.keyword('marks');
    const state = marks ? marksOf(marks, scope, aliases).state : 'runs';
    const text = param.args.length > 1 ? `( ${norm(...param.args)} )` : norm(...param.args);
    return state === 'runs' || state === 'conditional' ? [text] : [];
  });
  return as(live.length > 0 || (rows.length === 0 && scope.has(table.text)) ? { rows: live } : { state: 'skipped' });
}
