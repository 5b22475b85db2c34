import { addFilter, addIncludes, type Facts, noFacts, type Style } from './facts.ts';

/** The test files of each family, by their usual names. */
export const TESTS = {
  js: /([._-](test|spec|cy)|(^|\/)__tests__\/.*)\.[cm]?[jt]sx?$/,
  mocha: /([._-](test|spec)|^test\/(?!.*(helper|setup|util|support|common))[^/]*)\.[cm]?[jt]sx?$/,
  python: /(^|\/)(test_[^/]*|[^/]*_test)\.py$/,
  go: /_test\.go$/,
  rust: /\.rs$/,
  jvm: /(^|\/)src\/test\/.*(\/Test\w*|Tests?|TestCase|Spec)\.(java|kt)$/,
  rspec: /_spec\.rb$/,
  ruby: /(_spec|_test|(^|\/)test_(?!helper)\w*)\.rb$/,
  dotnet: /(Tests?|Specs?|Facts)\.cs$/,
};

interface Tool {
  tests: RegExp;
  off?: RegExp;
  exclude?: RegExp;
  include?: RegExp;
  filter?: RegExp;
  /** How it interprets paths and other positional arguments. */
  style?: Style;
  /** Positional arguments that select no tests. Any other selects tests by name. */
  plain?: RegExp;
}

const TOOLS: Record<string, Tool> = {
  jest: {
    tests: TESTS.js,
    off: /^(--(listTests|showConfig|clearCache|onlyChanged|onlyFailures|coverage=false|no-coverage|testFailureExitCode=0)|-o)$/,
    exclude: /^--(test|module)PathIgnorePatterns$/,
    include: /^--(testPathPatterns?|testRegex)$/,
    filter: /^(-t|--testNamePattern|--shard)$/,
    style: 'regex',
  },
  vitest: {
    tests: TESTS.js,
    off: /^(list|--changed|--coverage(\.enabled)?=false)$/,
    exclude: /^--exclude$/,
    include: /^--dir$/,
    filter: /^(-t|--testNamePattern|--shard)$/,
    style: 'regex',
  },
  mocha: {
    tests: TESTS.mocha,
    off: /^--(dry-run|pass-on-failing-test-suite)$/,
    exclude: /^--(ignore|exclude)$/,
    include: /^--spec$/,
    filter: /^(-[gf]|--f?grep)$/,
  },
  playwright: { tests: TESTS.js, off: /^--(list|only-changed)$/, filter: /^(-g|--grep(-invert)?)$/, style: 'regex' },
  ava: { tests: TESTS.mocha, filter: /^(-m|--match)$/ },
  'node --test': { tests: TESTS.mocha, off: /^--test-only$/, filter: /^--test-(name|skip)-pattern$/ },
  pytest: {
    tests: TESTS.python,
    off: /^--(co|collect-?only|setup-(only|plan)|no-cov|fixtures|markers|suppress-tests-failed-exit-code)$/,
    exclude: /^--(ignore|ignore-glob|deselect)$/,
    filter: /^-[km]$/,
  },
  unittest: { tests: TESTS.python, include: /^(-p|--pattern)$/, filter: /^-k$/ },
  'go test': { tests: TESTS.go, off: /^-(list.*|c|n|count=0|exec=true)$/, filter: /^--?(run|skip)$/ },
  'cargo test': {
    tests: TESTS.rust,
    off: /^--(no-run|list|ignored)$/,
    filter: /^--(skip|exclude|test)$/,
    plain: /^[^a-z]|\W/,
  },
  mvn: {
    tests: TESTS.jvm,
    off: /^(-D(skip(Tests|ITs)|maven\.test\.(skip(\.exec)?|failure\.ignore)|testFailureIgnore|\w+\.skip)(=true)?|-fn|--fail-never)$/,
    include: /^-Dtest$/,
    filter: /^-D(excludedG|g)roups$/,
    style: 'class',
  },
  gradle: {
    tests: TESTS.jvm,
    off: /^(-m|--(test-)?dry-run|(-x|--exclude-task)=\S*(test|check))$/i,
    include: /^--tests$/,
    style: 'class',
  },
  rspec: {
    tests: TESTS.rspec,
    off: /^--(dry-run|only-failures|failure-exit-code=0)$/,
    exclude: /^--exclude-pattern$/,
    include: /^(-P|--pattern|--default-path)$/,
    filter: /^(-[te]|--tag|--example)$/,
  },
  'dotnet test': { tests: TESTS.dotnet, off: /^(-t|--list-tests|[-/]p:IsTestProject=false)$/, filter: /^--filter$/ },
};
const OFF = /^--(exit-zero|noCheck|issues-exit-code=0|ignore-errors|check-coverage=false)$/;
const BAR =
  /fail-under|^--(lines|branches|functions|statements|coverage\.thresholds\.\w+|test-coverage-(lines|branches|functions))$|p:Threshold$/;
const SWITCH =
  /^(-[qvxsb]+|-(race|cover|short)|--(test|run|ci|coverage|verbose|silent|quiet|recursive|runInBand|passWithNoTests|bail|exit|release|workspace|all(-\w+)?|locked|experimental-[\w-]+|no-[\w-]+|strict-\w+))?$/;
/** After an option that is not known to take a value, such a word says where the tests are. */
const TEST_PATH = /^(\.\/)?((tests?|specs?|e2e)(\/|$)|\.\.\.$)|[._](test|spec)\.\w+$/;
const VALUED =
  /^(-[rcpI]|--(require|import|config|cov|file|loader|reporter|root[dD]ir|project|mode|setup\w+|global\w+))$/;
const WRAPPER =
  /^(npx|bunx|env|cross-env|time|exec|command|(bundle|pnpm|npm|yarn) exec|(uv|poetry|pipenv|pdm) run|(python[\d.]*|coverage run) -m)( -[-\w]*)* /;

/** A command without its variables and launchers, so that `npx jest` and `jest` are one program. */
export function unwrap(words: string[]): { words: string[]; variables: string[] } {
  const rest = [...words];
  const variables: string[] = [];
  while (rest.length > 0) {
    rest[0] = (rest[0] as string).replace(/^\S*\/\.?bin\/(?=[\w-]+$)|^(\.\/)?(mvn|gradle)w$/, '$2');
    const wrapper = WRAPPER.exec(rest.join(' '))?.[0];
    if (/^\w+=/.test(rest[0])) variables.push(rest.shift() as string);
    else if (wrapper) rest.splice(0, wrapper.split(' ').length - 1);
    else break;
  }
  return { words: rest, variables };
}

/** The test runner that a command starts, or else its program and subcommand. */
export function toolOf(words: string[]): string {
  if (/^(node|tsx)$/.test(words[0] ?? '') && words.includes('--test')) return 'node --test';
  const pair = words.slice(0, 2).join(' ');
  if (Object.hasOwn(TOOLS, pair)) return pair;
  const runner = words.find((word) => Object.hasOwn(TOOLS, word));
  if (runner && !words.includes('install')) return runner;
  const launcher = /^(npm|pnpm|yarn|bun|make|just|go|cargo|dotnet|node|python3?|bash|sh|rake|ruff)$/;
  return launcher.test(words[0] ?? '')
    ? words
        .filter((word) => !/^(-|run$)/.test(word))
        .slice(0, 2)
        .join(' ')
    : (words[0] ?? '');
}

export function testsOf(tool: string): RegExp | undefined {
  return Object.hasOwn(TOOLS, tool) ? TOOLS[tool]?.tests : undefined;
}

/** The facts in a tool's arguments: what they select, exclude or turn off. */
export function argumentFacts(name: string, args: string[], facts: Facts = noFacts()): Facts {
  const tool = testsOf(name) ? TOOLS[name] : undefined;
  const style = tool?.style ?? 'glob';
  const isOff = (text: string): boolean => OFF.test(text) || (tool?.off?.test(text) ?? false);
  for (let at = 0; at < args.length; at++) {
    const word = args[at] as string;
    const [, key = word, joined] = /^([-/][^=]*)=(.*)/s.exec(word) ?? [];
    const next = args[at + 1] ?? '-';
    const known = [VALUED, tool?.exclude, tool?.include, tool?.filter].some((option) => option?.test(word));
    const switched = SWITCH.test(word) || isOff(word) || TEST_PATH.test(next);
    const takes = word.startsWith('-') && /^[^-]/.test(next) && (known || !switched);
    const value = joined ?? (takes ? args[++at] : undefined);
    const text = value === undefined ? word : `${key}=${value}`;
    const list = value?.split(/,(?![^{]*\})/) ?? [];
    if (isOff(text)) facts.off.push(text);
    else if (BAR.test(key) && Number.isFinite(Number(value))) facts.bars.set(key, Number(value));
    else if (value && key === '--deselect' && value.includes('::')) addFilter(facts, key, value.replace(/.*::/, ''));
    else if (value && tool?.exclude?.test(key)) {
      facts.excludes.push(...list.map((each) => ({ text: each, style: name === 'jest' ? style : ('glob' as const) })));
    } else if (value && tool?.include?.test(key)) addIncludes(facts, key, list, style);
    else if (value && tool?.filter?.test(key)) addFilter(facts, key, value);
    else if (
      !tool ||
      word.startsWith('-') ||
      name.split(' ').includes(word) ||
      /^(run|test|watch|discover)$/.test(word)
    ) {
      if (!/^(run|--)$/.test(text) || !tool) facts.rest.push(text);
    } else if (tool.plain && !tool.plain.test(word)) addFilter(facts, '', word);
    else if (/^(mvn|gradle|cargo|dotnet|unittest)/.test(name) || /^(nyc|c8|tsx|yarn|pnpm|react-scripts)$/.test(word))
      facts.rest.push(text);
    else if (word.includes('::')) addFilter(facts, '', word);
    else addIncludes(facts, 'paths', [word], style === 'regex' && !/\*\*|\/\*/.test(word) ? 'regex' : 'glob');
  }
  return facts;
}
