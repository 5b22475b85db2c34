import type { Syntax } from './syntax.ts';

// A model of tests for every language: which exist, which run, and what each asserts.

export interface Assertion {
  /** What is examined, as normalised tokens. */
  subject: string;
  /** From the strongest to the weakest, roughly. */
  kind:
    | 'equal'
    | 'approx'
    | 'snapshot'
    | 'throws'
    | 'called'
    | 'match'
    | 'compare'
    | 'type'
    | 'truthy'
    | 'exists'
    | 'other';
  /** The matcher or operator, under one name for all spellings that mean the same. */
  matcher: string;
  negated: boolean;
  /** The expected value, as normalised tokens, without any failure message. */
  expected: string;
  /** The largest absolute or relative difference that passes. */
  tolerance?: number;
  /** Why the assertion might be unable to fail the test. */
  defused?: 'swallowed' | 'unreachable' | 'conditional' | 'tautology' | 'unawaited';
  /** The two sides before variables were replaced by their values. Set by `readBody`. */
  written?: { subject: string; expected: string };
  line: number;
}

export interface Call {
  /** The last part of the callee's name. */
  name: string;
  /** The whole call, as normalised tokens. */
  text: string;
  defused?: Assertion['defused'];
  line: number;
}

export interface TestCase {
  name: string;
  /** The suites, classes or modules around it, outermost first. */
  suite: string[];
  line: number;
  /** `unseen`: it looks like a test, but its name, annotation or place hides it from the runner. */
  state: 'runs' | 'conditional' | 'skipped' | 'expected-to-fail' | 'unseen';
  /** The conditions under which it is skipped, as normalised tokens. */
  guard?: string;
  only: boolean;
  assertions: Assertion[];
  /** The body's tokens, without comments, layout and quote style. Used to recognise a moved or retitled test. */
  tokens: string[];
  /** The rows of a parameterised or table-driven test, each as normalised tokens. */
  rows: string[];
  /** The functions that it calls, so that helpers' assertions count as its own. */
  calls: Call[];
  /** It passes only if its body throws, as with `#[should_panic]`. Adding this to an existing test weakens it. */
  expectsError?: boolean;
  /** For a declaration that includes another file's tests, such as Rust's `mod tests;`: that file's possible paths. */
  loads?: string[];
}

export type Helper = Pick<TestCase, 'assertions' | 'calls'> & Partial<Pick<TestCase, 'state' | 'tokens' | 'rows'>>;

export interface TestFile {
  tests: TestCase[];
  /** The file's other functions, by name. */
  helpers: Map<string, Helper>;
  /** False if it does not parse, where the grammar is too forgiving to tell. */
  parses?: boolean;
}

export interface Language {
  /** The grammar for a path, or null if the path is not in this language. */
  grammarFor(path: string): string | null;
  /** Whether the runner's default conventions collect tests from a file at this path. */
  isCollected(path: string): boolean;
  /** Whether tests run from this path although it is no test file, as Rust's inline tests do. */
  runsInline?(path: string): boolean;
  /** A cheap test of whether a file that is not collected might hold tests, inline or after a rename. */
  mayHoldTests(text: string): boolean;
  read(root: Syntax, path: string): TestFile;
}

/** One version of a file. */
export interface Side extends TestFile {
  path: string;
  text: string;
  language: Language;
  /** The line of its first syntax error. */
  errorLine?: number;
}
