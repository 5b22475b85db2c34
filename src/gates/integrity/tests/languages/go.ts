import { bindingsOf, type Dialect, readBody, worstState } from '../body.ts';
import type { Language, TestCase, TestFile } from '../model.ts';
import type { Syntax } from '../syntax.ts';
import { isString, stringValue } from '../tokens.ts';
import { goDialect, isSubtest } from './go-body.ts';
import { invocationOf, statementsOf } from './invocation.ts';

type State = TestCase['state'];

const PLATFORM =
  'aix|android|darwin|dragonfly|freebsd|illumos|ios|js|linux|netbsd|openbsd|plan9|solaris|wasip1|windows|386|amd64|arm|arm64|riscv64|s390x|wasm';
const PLATFORM_TAG = new RegExp(`^(${PLATFORM}|unix|cgo|race|gc|go1\\.\\d+)$`);
const PLATFORM_FILE = new RegExp(`_(${PLATFORM})_test\\.go$`);
const RUNNABLE = /^(Test|Fuzz|Example)(?!\p{Ll})/u;

export const go: Language = {
  grammarFor: (path) => (path.endsWith('.go') ? 'go' : null),
  isCollected,
  mayHoldTests: (text) => text.includes('*testing.'),
  read,
};

function isCollected(path: string): boolean {
  return path.endsWith('_test.go') && !/(^|\/)([_.]|(testdata|vendor)\/)/.test(path);
}

function read(root: Syntax, path: string): TestFile {
  const functions = root.named.filter((node) => /^(function|method)_declaration$/.test(node.type));
  const nameOf = (node: Syntax): string => node.field('name')?.text ?? '';
  const dialect = goDialect(root);
  const outer = bindingsOf(root.named, dialect);
  const bodies = new Map(functions.map((node) => [node, readBody(node.field('body'), dialect, outer)]));
  const main = functions.find((node) => nameOf(node) === 'TestMain');
  const fileState = worstState(
    isCollected(path) ? 'runs' : 'unseen',
    PLATFORM_FILE.test(path) ? 'conditional' : 'runs',
    constraintState(root),
  );
  const mainState = main && stateUnderMain(main, dialect);
  const file: TestFile = { tests: [], helpers: new Map() };
  for (const [node, body] of bodies) {
    const name = nameOf(node);
    const suite = node.field('receiver')?.text.match(/(\w+)\s*\)$/)?.[1];
    const parameters = node.field('parameters')?.named ?? [];
    const output = name.startsWith('Example') ? /\/\/\s*(?:unordered )?output:([\s\S]*)\}$/i.exec(node.text) : null;
    const takesT = parameters.length === 1 && /\.[TF]$/.test(parameters[0]?.text ?? '') && !node.field('result');
    if (node === main) {
      // A new TestMain that runs nothing also disables the tests in the package's other files.
      if (mainState !== 'runs' && !functions.some((one) => one !== main && RUNNABLE.test(nameOf(one)))) {
        file.tests.push({ ...body, name, suite: [], line: node.line, only: false, state: mainState ?? 'runs' });
      }
      continue;
    }
    if (!RUNNABLE.test(name) || !(suite ? parameters.length <= 1 : takesT || output)) {
      file.helpers.set(name, body);
      continue;
    }
    const setUps = functions.filter(
      (one) => suite && /^Set[uU]p/.test(nameOf(one)) && one.field('receiver')?.text.includes(suite),
    );
    const state = worstState(fileState, mainState, body.state, ...setUps.map((one) => bodies.get(one)?.state));
    const test: TestCase = { ...body, name, suite: suite ? [suite] : [], line: node.line, only: false, state };
    if (output) {
      const expected = JSON.stringify(
        (output[1] ?? '')
          .replace(/\s*\/\/\s*/g, '\n')
          .trim()
          .replaceAll(' ', '_'),
      );
      test.assertions.push({
        subject: 'output',
        kind: 'equal',
        matcher: 'equal',
        negated: false,
        expected,
        line: node.line,
      });
    }
    file.tests.push(test, ...subtests(node, test, dialect, outer));
  }
  return file;
}

/** The subtests with a fixed name. Those of a table are its rows. */
function subtests(node: Syntax, parent: TestCase, dialect: Dialect, outer: ReadonlyMap<string, Syntax>): TestCase[] {
  const known = bindingsOf(statementsOf(node.field('body')), dialect, outer);
  return node.all(isSubtest).flatMap((call) => {
    const [title, run] = invocationOf(call)?.args ?? [];
    const block = run?.field('body');
    if (!title || !block || !isString(title)) return [];
    const own: Dialect = { ...dialect, leaves: goDialect(call).leaves };
    const body = readBody(block, own, known);
    const isCut = parent.calls.some((one) => one.line === call.line && one.defused === 'unreachable');
    const state = worstState(parent.state, body.state, isCut ? 'skipped' : 'runs');
    return [
      { ...body, name: stringValue(title), suite: [...parent.suite, parent.name], line: call.line, only: false, state },
    ];
  });
}

/** A plain `go test` sets no custom build tags, and a platform's tag only on that platform. */
function constraintState(root: Syntax): State {
  const head = root.source.text.slice(0, root.child('package_clause')?.start ?? 0);
  const legacy = /^\/\/ \+build (.*)/m.exec(head)?.[1]?.trim().replace(/\s+/g, '||').replaceAll(',', '&&');
  const constraint = /^\/\/go:build (.*)/m.exec(head)?.[1] ?? legacy;
  if (!constraint) return 'runs';
  const states = constraint.split('||').map((option): State => {
    const tags: string[] = option.match(/!?[\w.]+/g) ?? [];
    if (tags.some((tag) => tags.includes(`!${tag}`))) return 'unseen';
    if (!option.includes('!(') && tags.some((tag) => tag[0] !== '!' && !PLATFORM_TAG.test(tag))) return 'unseen';
    return tags.some((tag) => !tag.startsWith('go1') && PLATFORM_TAG.test(tag.replace('!', '')))
      ? 'conditional'
      : 'runs';
  });
  return (['runs', 'conditional'] as const).find((state) => states.includes(state)) ?? 'unseen';
}

function stateUnderMain(main: Syntax, dialect: Dialect): State {
  const m = main.field('parameters')?.named[0]?.field('name')?.text ?? '_';
  const { calls } = readBody(main.field('body'), dialect);
  const run = calls.find(({ text }) => text.split(' ').includes(m));
  if (!run || run.defused === 'unreachable') return 'skipped';
  const exits = calls.filter(({ text, defused }) => text === 'os . Exit ( 0 )' && defused !== 'unreachable');
  if (exits.some(({ defused }) => !defused) && !calls.some(({ text }) => /^os \. Exit \( [^0]/.test(text))) {
    return 'expected-to-fail';
  }
  return run.defused === 'conditional' ? 'conditional' : 'runs';
}
