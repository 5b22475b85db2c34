import { argumentFacts, TESTS } from './arguments.ts';
import { addFilter, addIncludes, type Facts } from './facts.ts';
import { readShell } from './shell.ts';
import type { Settings } from './values.ts';

export interface Runner {
  name: string;
  /** Its config files, by name. A match of the first group marks a secondary config, such as `vitest.e2e`. */
  own?: RegExp;
  /** Config files that it shares with other tools, and the prefix of its keys in them. */
  shared?: [file: RegExp, section: RegExp];
  tests: RegExp;
  /** Matched against `key=value`. */
  off?: RegExp;
  /** Matched against `key=value`. Where it is set, only such a setting is worth a flag. */
  looser?: RegExp;
  /** These and the rest are matched against the key. */
  bar?: RegExp;
  include?: RegExp;
  exclude?: RegExp;
  filter?: RegExp;
  regex?: RegExp;
  ignore?: RegExp;
}

const PACKAGE = /^package\.json$/;
const PYTHON = /^(pyproject\.toml|setup\.cfg|tox\.ini)$/;
const ANY = new RegExp(
  Object.values(TESTS)
    .map((tests) => tests.source)
    .join('|'),
);

export const RUNNERS: Runner[] = [
  {
    name: 'jest',
    own: /^jest([.-]\w+)?\.config(\.\w+)?\.\w+$/,
    shared: [PACKAGE, /^jest\./],
    tests: TESTS.js,
    off: /^(testFailureExitCode=0|code=process\.exit\(0?\)?)$/,
    bar: /^coverageThreshold\./,
    include: /^(testMatch|testRegex|roots)$/,
    exclude: /^(test|module)PathIgnorePatterns$/,
    filter: /^testNamePattern$/,
    regex: /Regex|Patterns/,
  },
  {
    name: 'vitest',
    own: /^vitest([.-]\w+)?\.(?:config|workspace)\.\w+$/,
    shared: [/^vite\.config\.\w+$/, /^(?=test\.)/],
    tests: TESTS.js,
    off: /^code=process\.exit\(0?\)?$/,
    bar: /coverage\.(thresholds\..*|lines|branches|functions|statements)$/,
    include: /^test\.(include|dir)$/,
    exclude: /^test\.exclude$/,
    filter: /^test\.testNamePattern$/,
  },
  {
    name: 'mocha',
    own: /^\.mocharc(?:\.\w+)?$/,
    shared: [PACKAGE, /^mocha\./],
    tests: TESTS.mocha,
    off: /^(dry-?run|pass-?on-?failing-?test-?suite|invert)=true$/i,
    include: /^spec$/,
    exclude: /^(ignore|exclude)$/,
    filter: /^f?grep$/,
  },
  {
    name: 'playwright',
    own: /^playwright([.-]\w+)?\.config\.\w+$/,
    tests: TESTS.js,
    off: /^ignoreSnapshots=true$/,
    include: /^(testDir|testMatch)$/,
    exclude: /^testIgnore$/,
    filter: /^grep(Invert)?$/,
  },
  {
    name: 'cypress',
    own: /^cypress\.config\.\w+$/,
    tests: /\.cy\.\w+$/,
    include: /^e2e\.specPattern$/,
    exclude: /excludeSpecPattern$/,
  },
  {
    name: 'ava',
    own: /^ava\.config\.\w+$/,
    shared: [PACKAGE, /^ava\./],
    tests: TESTS.mocha,
    include: /^files$/,
    filter: /^match$/,
  },
  {
    name: 'nyc',
    own: /^(?:\.(?:nyc|c8)rc(?:\.\w+)?|nyc\.config\.\w+)$/,
    shared: [PACKAGE, /^(nyc|c8)\./],
    tests: TESTS.mocha,
    off: /^check-?coverage=false$/i,
    bar: /^(lines|branches|functions|statements)$/,
  },
  {
    name: 'pytest',
    own: /^(?:\.?pytest\.(?:ini|toml)|conftest\.py)$/,
    shared: [PYTHON, /^(tool[.:])?pytest\.(ini_options\.)?/],
    tests: TESTS.python,
    off: /^pytest_(skip=|(collection_modifyitems|runtest_setup|itemcollected)=(?!.*(getoption|environ|platform|version_info)).*(\.(skip|xfail)\b|items\[:\]=(?!sorted)|items\.(clear|remove|pop)|delitems)|(ignore_collect|pyfunc_call|runtestloop|runtest_protocol)=.*return(True|.*in)|\w+=.*(\.outcome="(passed|skipped)"|\.exitstatus=(0|pytest\.ExitCode\.OK)|force_result\(None))/,
    include: /^(testpaths|python_files)$/,
    exclude: /^(norecursedirs|collect_ignore)$/,
    filter: /^python_(functions|classes)$/,
    ignore: /^(markers|minversion|required_plugins)$/,
  },
  {
    name: 'coverage',
    own: /^\.coveragerc$/,
    shared: [PYTHON, /^(tool\.)?coverage[.:]/],
    tests: TESTS.python,
    bar: /fail_under$/,
  },
  {
    name: 'cargo',
    shared: [
      /^Cargo\.toml$/,
      /^(?=package\.autotests|(lib|bin|test)\.(test|doctest|harness|required-features)$|profile\.test)/,
    ],
    tests: TESTS.rust,
    off: /\.(autotests|test|doctest)=false$|^lib\.harness=false$/,
    looser: /harness=false|required-features|=false$/,
  },
  { name: 'nextest', own: /^nextest\.toml$/, tests: TESTS.rust, filter: /default-filter$/ },
  {
    name: 'mvn',
    own: /^maven\.config$/,
    shared: [
      /^pom\.xml$/,
      /^project\.(.*\.(?=(maven-(surefire|failsafe)|jacoco-maven)-plugin\.)|properties\.(?=.*(skip|ignore|groups|coverage|jacoco)|test$))/i,
    ],
    tests: TESTS.jvm,
    off: /(^|\.)(skip(Tests|ITs|Exec)?|skip\.exec|testFailureIgnore|failure\.ignore)=true$|haltOnFailure=false$|surefire.*\.phase=none$/,
    bar: /minimum$|coverage/i,
    include: /^maven-surefire.*\.(include|test)$|^test$/,
    exclude: /^maven-surefire.*\.exclude$/,
    filter: /(^|\.)(excludedG|g)roups$/,
    ignore: /version$|artifactId$|groupId$|\.dependencies\./i,
  },
  {
    name: 'gradle',
    shared: [
      /^(build|settings)\.gradle(\.kts)?$/,
      /^(?!.*\b(dependencies|plugins|import|srcDirs?)\b)(?=.*\b(test|Test|check|jacocoTestCoverageVerification|kover\w*|excludedTaskNames)\b)/,
    ],
    tests: TESTS.jvm,
    off: /\b((isE|e)nabled=false|(ignoreFailures|setIgnoreFailures|dryRun)=true|onlyIf=false|(isF|f)ailOnViolation=false)$|excludedTaskNames.*=:?(test|check)$/,
    bar: /\.(minimum|minValue|minBound)$/,
    include: /^(?!.*\b(jacoco|kover|register|task\b)).*\.include(TestsMatching)?$/,
    exclude: /^(?!.*\b(jacoco|kover)).*\.exclude(TestsMatching)?$/,
    filter: /^(?!.*\b(register|task)\b).*\.(in|ex)clude(Tags|Categories|Groups)$/,
    ignore: /\b(register|task)\b|testLogging/,
  },
  {
    name: 'rspec',
    own: /^\.rspec$/,
    shared: [
      /^(spec|rails|test)_helper\.rb$|^\.simplecov$/,
      /^(?=.*(minimum_coverage|filter_run|pattern|dry_run|exit|\.skip\b))/,
    ],
    tests: TESTS.ruby,
    off: /dry_run=true$|failure_exit_code=0$|at_exit\.exit=(0|true)?$|\.(before|around)[.\w]*\.skip=/,
    bar: /minimum_coverage/,
    include: /\.pattern$/,
    exclude: /\.exclude_pattern$/,
    filter: /filter_run_excluding/,
    ignore: /focus/,
  },
  {
    name: 'rake',
    shared: [/^Rakefile$/, /^(?=.*(TestTask|RakeTask|\btask\.(default|test|spec)\b))/],
    tests: TESTS.ruby,
    off: /fail_on_error=false$/,
    include: /\.(pattern|test_files|test_globs)$/,
    exclude: /\.(exclude_pattern|exclude)$/,
    ignore: /^require/,
  },
  {
    name: 'dotnet test',
    own: /\.runsettings$/,
    shared: [
      /\.csproj$|^Directory\.Build\.(props|targets)$/,
      /^Project\.\w+\.(?=IsTestProject|Compile\.Remove|Threshold|VSTest|RunSettings|EnableDefaultCompileItems)/,
    ],
    tests: TESTS.dotnet,
    off: /^(IsTestProject|EnableDefaultCompileItems)=false$/i,
    bar: /Threshold$/,
    exclude: /^Compile\.Remove$/,
    filter: /TestCaseFilter$/,
    ignore: /^IsTestProject$/,
  },
  {
    name: 'the lint or type check',
    own: /^(?:tsconfig(?:\.\w+)?\.json|\.eslintrc(?:\.\w+)?|eslint\.config\.\w+|biome\.jsonc?|\.?mypy\.ini|\.?ruff\.toml|\.flake8|\.golangci\.ya?ml|\.rubocop\.yml)$/,
    shared: [PYTHON, /^(tool\.)?(mypy|ruff|flake8|pyright)\b\.?/],
    tests: ANY,
    looser:
      /(strict\w*|noImplicit\w+|noUnchecked\w+|checkJs|disallow_\w+|enabled)=false$|(noCheck|ignore_errors|disable-all)=true$|rules\..*=(off|0)$|(^|[.-])(ignores?|ignorePatterns|exclude|disable)=(?!.*(node_modules|dist|build|coverage|venv))/i,
  },
  { name: 'codecov', own: /^\.?codecov\.ya?ml$/, tests: ANY, bar: /\.target$/, looser: /informational=true$/ },
];

export function reads(runner: Runner, name: string): boolean {
  return (runner.own?.test(name) || runner.shared?.[0].test(name)) ?? false;
}

/** Adds what one file says to a runner. */
export async function addSettings(facts: Facts, runner: Runner, name: string, settings: Settings): Promise<void> {
  const section = runner.own?.test(name) ? /^(pytest\.)?/ : (runner.shared?.[1] as RegExp);
  for (const [full, given] of settings) {
    if (!section.test(full)) continue;
    const key = full.replace(section, '');
    const listed = runner.name === 'pytest' && (runner.include?.test(key) || runner.exclude?.test(key));
    const values = listed ? given.flatMap((value) => value.split(/\s+/)) : given;
    const style = runner.regex?.test(key) ? 'regex' : runner.tests === TESTS.jvm ? 'class' : 'glob';
    const pairs = values.map((value) => `${key}=${value}`);
    const off = pairs.filter((pair) => runner.off?.test(pair));
    const numbers = values.map((value) => Number(value.replace(/%$/, '') || Number.NaN));
    if (off.length > 0) facts.off.push(...off);
    else if (runner.ignore?.test(key)) continue;
    else if (/^(args|addopts)$|\.rspec_opts$/.test(key)) {
      const words = (await readShell(values.join(' ').replaceAll('\n', ' '))).flatMap((command) => command.words);
      argumentFacts(runner.name === 'rake' ? 'rspec' : runner.name, words, facts);
    } else if (runner.bar?.test(key) && numbers.every(Number.isFinite)) {
      for (const [at, bar] of numbers.sort((a, b) => b - a).entries())
        facts.bars.set(at ? `${key} ${at + 1}` : key, bar);
    } else if (runner.exclude?.test(key)) {
      // `test_files = FileList[all].exclude(some)` is one statement, and its first literal is the list.
      for (const text of values.slice(Number(key.endsWith('test_files.exclude')))) facts.excludes.push({ text, style });
    } else if (runner.include?.test(key)) addIncludes(facts, key, values, style);
    else if (runner.filter?.test(key) && !values.some((value) => /^(test|Test)_?\*?( |$)/.test(value))) {
      for (const value of values) addFilter(facts, key, /^(true|)$/.test(value) ? key.replace(/.*\./, '') : value);
    } else facts.rest.push(...pairs.filter((pair) => runner.looser?.test(pair) ?? true));
  }
}
