import { type Dialect, readBody, worstState } from '../body.ts';
import { truthOf } from '../matchers.ts';
import type { Language, TestCase, TestFile } from '../model.ts';
import type { Syntax } from '../syntax.ts';
import { norm, stringValue } from '../tokens.ts';
import { type Invocation, statementsOf } from './invocation.ts';
import { callOf, rubyDialect } from './ruby-body.ts';

type State = TestCase['state'];

const GROUP = /^(x|f)?(describe|context|feature|example_group|shared_examples(?:_for)?|shared_context)$/;
const EXAMPLE = /^(x|f)?(it|its|specify|example|scenario|test|should|focus|skip|pending)$/;
const SHARED = /^(x|f)?(it_behaves_like|it_should_behave_like|include_examples)$/;

export const ruby: Language = {
  grammarFor: (path) => (path.endsWith('.rb') ? 'ruby' : null),
  isCollected,
  mayHoldTests: (text) => /^\s*(RSpec\.describe|describe |def test_|test ["'])/m.test(text),
  read(root, path) {
    const names = root.all((node) => node.type === 'method').map((node) => node.field('name')?.text ?? '');
    const file: TestFile = { tests: [], helpers: new Map() };
    const state = isCollected(path) ? 'runs' : 'unseen';
    readScope(root, { file, dialect: rubyDialect(new Set(names)), suite: [], state, only: false, rows: [] });
    return file;
  },
};

interface Scope extends Pick<TestCase, 'suite' | 'state' | 'only' | 'rows'> {
  file: TestFile;
  dialect: Dialect;
}

/** Shared examples count too: they run from the specs that include them. */
function isCollected(path: string): boolean {
  return /_(spec|test)\.rb$|(^|\/)(test|spec)_[^/]*\.rb$|(^|\/)(spec|test)\/(.*\/)?(support|shared\w*)\//.test(path);
}

function readScope(list: Syntax, around: Scope): void {
  const { file, dialect } = around;
  const scope = { ...around, state: worstState(around.state, ...list.named.map((node) => hookState(node, dialect))) };
  const add = (name: string, node: Syntax, body: Syntax | undefined, marks: Pick<TestCase, 'state' | 'only'>): void => {
    const read = readBody(body, dialect);
    const state = worstState(scope.state, marks.state, read.state);
    const rows = [...read.rows, ...scope.rows];
    file.tests.push({
      ...read,
      name,
      suite: scope.suite,
      line: node.line,
      state,
      only: scope.only || marks.only,
      rows,
    });
  };
  let isPrivate = false;
  for (const node of list.named) {
    const call = callOf(node);
    const name = node.field('name')?.text ?? '';
    const branch = dialect.branch(node);
    if (node.type === 'method') {
      if (!name.startsWith('test_')) file.helpers.set(name, readBody(node.field('body'), dialect));
      else
        add(name, node, node.field('body'), {
          state: isPrivate || list.parent?.field('method')?.text === 'private' ? 'unseen' : 'runs',
          only: false,
        });
    } else if (node.type === 'class' || node.type === 'module') {
      const isPlain = node.type === 'class' && !node.field('superclass');
      readScope(node, {
        ...scope,
        suite: [...scope.suite, name],
        state: worstState(scope.state, isPlain && !node.text.includes('\n  class ') ? 'unseen' : 'runs'),
      });
    } else if (branch) {
      const truth = truthOf(branch.condition);
      const state =
        truth === undefined || node.field('alternative')
          ? 'conditional'
          : truth === branch.inverted
            ? 'unseen'
            : 'runs';
      readScope(node, { ...scope, state: worstState(scope.state, state) });
    } else if (call && /^(private|protected|public)$/.test(call.name) && call.args.length === 0) {
      isPrivate = call.name !== 'public';
    } else if (call && (!call.receiver || call.receiver.text === 'RSpec')) {
      const body = call.block?.field('body');
      const title = call.args[0] ? stringValue(call.args[0]) : norm(body);
      const marks = marksOf(call);
      if (GROUP.test(call.name)) {
        const inner = {
          suite: [...scope.suite, title],
          state: worstState(scope.state, marks.state),
          only: scope.only || marks.only,
        };
        if (body) readScope(body, { ...scope, ...inner });
      } else if (SHARED.test(call.name)) add(title, node, node, marks);
      else if (EXAMPLE.test(call.name) && title)
        add(title, node, body, call.block ? marks : { ...marks, state: 'skipped' });
      else if (!/^(let!?|subject|before|after|around|setup|teardown)$/.test(call.name)) readScope(node, scope);
    } else {
      const table = dialect.loopsOver?.(node);
      const rows = (table && dialect.elements?.(table)?.map((row) => norm(row))) ?? [];
      readScope(node, { ...scope, rows: [...scope.rows, ...rows] });
    }
  }
}

/** A skip in a hook skips every test of its group. */
function hookState(node: Syntax, dialect: Dialect): State {
  const call = callOf(node);
  const isHook = /^(before|setup|around)$/.test(
    call?.name ?? (node.type === 'method' ? (node.field('name')?.text ?? '') : ''),
  );
  if (!isHook) return 'runs';
  const { state } = readBody((call?.block ?? node).field('body'), dialect);
  // A hook with a filter, or an `around` that never runs its example.
  if (call?.options.size) return state === 'runs' ? 'runs' : 'conditional';
  const runsNothing =
    call?.name === 'around' &&
    call.block &&
    !/\b(run\w*|call|yield)\b|&/.test(call.block.text) &&
    statementsOf(call.block).length <= 1;
  return runsNothing ? 'conditional' : state;
}

function marksOf({ name, args, options }: Invocation): Pick<TestCase, 'state' | 'only'> {
  const prefix = (GROUP.exec(name) ?? EXAMPLE.exec(name) ?? SHARED.exec(name))?.[1];
  const truth = (key: string): boolean | undefined => {
    const value = options.get(key);
    return value ? truthOf(value) : name === key || args.slice(1).some((arg) => arg.text === `:${key}`);
  };
  const isOff = [truth('skip'), truth('pending'), truth('unless')];
  if (options.has('if')) isOff.push(truth('if') === undefined ? undefined : !truth('if'));
  const state = prefix === 'x' || isOff.includes(true) ? 'skipped' : isOff.includes(undefined) ? 'conditional' : 'runs';
  return { state, only: prefix === 'f' || truth('focus') === true };
}
