import { posix } from 'node:path';
import { bindingsOf, readBody, worstState } from '../body.ts';
import type { Language, TestCase, TestFile } from '../model.ts';
import type { Syntax } from '../syntax.ts';
import { norm, tokensOf } from '../tokens.ts';
import { other } from './hand-checks.ts';
import { macroArguments, macroName, rustDialect, withStatements } from './rust-body.ts';

type State = TestCase['state'];

const TEST_MARK = /^(\w+ :: )*(test|rstest|test_case|test_matrix|quickcheck|proptest|\w+_test)( \(|$)/;
const TEST_PATH = /(^|[/_])tests?(\/|\.rs$)/;
const ROW = /^(\w+ :: )*(case|test_case)\b/;
const NO_TESTS = /^(lazy_static|thread_local|include|cfg_if|bitflags|mock|define\w*|impl\w*)$/;
const PLATFORM = /^(unix|windows|miri|debug_assertions|feature|panic|target_\w+)$/;

export const rust: Language = {
  grammarFor: (path) => (path.endsWith('.rs') ? 'rust' : null),
  isCollected: (path) => TEST_PATH.test(path),
  runsInline: (path) => /(^|\/)src\//.test(path),
  mayHoldTests: (text) => /#\[.*test|\bmod \w*tests?;/.test(text),
  read(root, path) {
    const file: TestFile = { tests: [], helpers: new Map() };
    readItems(root, { file, path, suite: [], state: 'runs', isTestCode: TEST_PATH.test(path) });
    return file;
  },
};

interface Scope {
  file: TestFile;
  path: string;
  suite: string[];
  state: State;
  isTestCode: boolean;
}

function readItems(list: Syntax, scope: Scope): void {
  const { file, suite } = scope;
  const outer = bindingsOf(list.named, rustDialect);
  const inner = list.named.filter((node) => node.type === 'inner_attribute_item').map((node) => norm(node.named[0]));
  const first = file.tests.length;
  let marks: string[] = [];
  for (const item of list.named) {
    if (item.type === 'attribute_item') {
      marks.push(norm(item.named[0]));
      continue;
    }
    const node = item.type === 'expression_statement' ? (item.named[0] ?? item) : item;
    const state = worstState(scope.state, ...[...inner, ...marks].map(stateOf));
    const name = node.field('name')?.text ?? '';
    const body = node.field('body');
    const test = {
      name,
      suite,
      line: node.line,
      only: false,
      state,
      guard: marks.filter((mark) => stateOf(mark) === 'conditional').join('\n'),
    };
    if (node.type === 'mod_item') {
      const isTestCode =
        scope.isTestCode || /(^|_)tests?$/.test(name) || marks.some((mark) => /^cfg .*\btest\b/.test(mark));
      if (body) readItems(body, { ...scope, suite: [...suite, name], state, isTestCode });
      else if (isTestCode) {
        const nothing = { assertions: [], rows: [], calls: [], tokens: ['mod', name] };
        file.tests.push({ ...test, ...nothing, name: `mod ${name}`, loads: modulePaths(scope, name) });
      }
    } else if (node.type === 'function_item' && marks.some((mark) => TEST_MARK.test(mark))) {
      const read = readBody(body, rustDialect, outer);
      const panic = marks.find((mark) => mark.startsWith('should_panic'));
      const message = panic?.match(/"\S*"/)?.[0] ?? '';
      if (panic) read.assertions.push({ ...other('throws', '', message, node.line), kind: 'throws' });
      const rows = [...read.rows, ...marks.filter((mark) => ROW.test(mark))];
      file.tests.push({ ...read, ...test, rows, expectsError: panic !== undefined });
    } else if (node.type === 'function_item' && scope.isTestCode) {
      file.helpers.set(name, readBody(body, rustDialect, outer));
    } else if (node.type === 'macro_definition' && scope.isTestCode) {
      file.helpers.set(name, readBody(withStatements(node), rustDialect));
    } else if (node.type === 'macro_invocation') file.tests.push(...madeByMacro(node, test, scope));
    marks = [];
  }
  // A macro of the module's own may take the name of a standard one.
  const shadows = list.named.some(
    (node) => node.type === 'macro_definition' && /^assert(_eq|_ne)?$/.test(node.field('name')?.text ?? ''),
  );
  if (!shadows) return;
  for (const assertion of file.tests.slice(first).flatMap((test) => test.assertions)) assertion.defused = 'swallowed';
}

/** `proptest! { #[test] fn a() {…} }` holds functions; `check!(name, …)` is taken for one test of that name. */
function madeByMacro(
  node: Syntax,
  place: Omit<TestCase, 'assertions' | 'tokens' | 'rows' | 'calls'>,
  scope: Scope,
): TestCase[] {
  const macro = macroName(node) ?? '';
  const tree = node.child('token_tree');
  if (!tree || NO_TESTS.test(macro) || !(scope.isTestCode || /test|quickcheck/.test(macro))) return [];
  const tokens = tree.children;
  const functions = tokens.flatMap((token, at): TestCase[] => {
    const body = token.text === 'fn' && tokens.slice(at).find((one) => one.text.startsWith('{'));
    if (!body) return [];
    const start = tokens.findLastIndex((one, index) => index < at && one.text.startsWith('{'));
    const marks = tokens.slice(start + 1, at).map((one) => stateOf(norm(one).slice(2, -2)));
    const state = worstState(place.state, ...marks);
    return [
      {
        ...readBody(withStatements(body), rustDialect),
        ...place,
        name: tokens[at + 1]?.text ?? '',
        line: token.line,
        state,
      },
    ];
  });
  const [name, ...rest] = macroArguments(node);
  if (!name || !/^\w+$/.test(name.text)) return functions;
  const read = readBody(withStatements(tree), rustDialect);
  if (!tree.text.includes('{') || !tree.text.includes('|'))
    read.assertions.push(other(macro, macro, norm(...rest), node.line));
  return [{ ...read, ...place, name: name.text, tokens: [macro, ...rest.flatMap((one) => tokensOf(one))] }];
}

function stateOf(mark: string): State {
  const [word = '', , ...rest] = mark.split(' ');
  if (word === 'ignore') return 'skipped';
  if (word !== 'cfg' && !(word === 'cfg_attr' && rest.includes('ignore'))) return 'runs';
  const truth = holds(rest);
  if (truth === undefined) return 'conditional';
  return word === 'cfg' ? (truth ? 'runs' : 'unseen') : truth ? 'skipped' : 'runs';
}

/** Takes one cfg predicate off the tokens, and gives its value under `cargo test` if all machines agree. */
function holds(tokens: string[]): boolean | undefined {
  const word = tokens.shift() ?? '';
  if (tokens[0] === '=') tokens.splice(0, 2);
  if (tokens[0] !== '(') return PLATFORM.test(word) ? undefined : word === 'test' || word === 'true';
  const parts: (boolean | undefined)[] = [];
  for (tokens.shift(); tokens.length > 0 && tokens.at(0) !== ')'; ) parts.push(holds(tokens));
  tokens.shift();
  if (word === 'not') return parts[0] === undefined ? undefined : !parts[0];
  if (parts.includes(word === 'any')) return word === 'any';
  return parts.includes(undefined) ? undefined : word !== 'any';
}

function modulePaths({ path, suite }: Scope, name: string): string[] {
  const folders = [posix.dirname(path), path.replace(/\.rs$/, '')];
  return folders.flatMap((folder) => [`${name}.rs`, `${name}/mod.rs`].map((end) => posix.join(folder, ...suite, end)));
}
