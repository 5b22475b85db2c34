import { testsOf, toolOf, unwrap } from '../integrity/config/arguments.ts';

/** The part of a check that runs tests. */
export interface TestCommand {
  /** The check without its lint and type checks, which could fail first and keep the tests from running. */
  command: string;
  /** The steps of `command` that come before its tests, such as a build. */
  setup: string;
}

type Scripts = Record<string, string>;

const STEP = /(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|(?<!&)&(?!&)|[^&])+/gs;
/** Shell syntax under which the steps of `a && b` cannot be taken apart. */
const COMPOUND = /[;\n(){}`]|\|\|/;
const QUOTED = /'[^']*'|"(?:\\.|[^"\\])*"/g;
const RUNS_SCRIPT = /^(?:(?:npm|pnpm|yarn) (?:run )?|bun run )([\w:.-]+)$/;
const LINTER =
  /^(eslint|biome|oxlint|prettier|stylelint|xo|standard|tsd|ruff|flake8|pylint|mypy|pyright|black|isort|rubocop|golangci-lint|go vet|cargo (clippy|fmt|check))( |$)|^(vue-)?tsc .*--noEmit/;
const LINT_TASK =
  /^((npm|pnpm|yarn|bun)( run)?|make|just) (test:)?(lint|format|fmt|types|type-?check|check[:-]types)([:-]\S+)?$/;
const TEST_WORD = /(^|[^a-z])(py|unit|c|next|vi)?(tests?|specs?)([^a-z]|$)|^(ava|tap|uvu|jasmine|bats|tox|phpunit)\b/i;
const NO_TESTS = /^(cd|test|\[|echo|rm|cp|mkdir|cat|grep|ls|export|tsc)( |$)/;

/**
 * Null for a check that runs no tests. `scripts` are those of the app's package.json, and `hasResults` says that the check
 * has reported single tests.
 */
export function testCommand(check: string, scripts: Scripts, hasResults: boolean): TestCommand | null {
  const steps = stepsOf(check, scripts, []);
  const wanted = steps.filter((step) => !isLint(step));
  const first = wanted.findIndex(runsTests);
  if (first < 0 && !hasResults) return null;
  const kept = hasResults ? wanted : wanted.slice(0, wanted.findLastIndex(runsTests) + 1);
  const setup = kept.slice(0, Math.max(first, 0));
  return {
    command: kept.length === steps.length || kept.length === 0 ? check : kept.join(' && '),
    setup: setup.every((step) => step.startsWith('cd ')) ? '' : setup.join(' && '),
  };
}

/** The operands of `&&`. A package script that has several stands for them. */
function stepsOf(command: string, scripts: Scripts, within: string[]): string[] {
  if (COMPOUND.test(command.replace(QUOTED, ''))) return [command];
  const steps = (command.match(STEP) ?? []).map((step) => step.trim());
  // In another folder, a script's name means another script.
  if (steps.some((step) => step.startsWith('cd '))) return within.length > 0 ? [command] : steps;
  return steps.flatMap((step) => {
    const name = RUNS_SCRIPT.exec(step)?.[1];
    if (!name || isLint(step) || within.includes(name) || !Object.hasOwn(scripts, name)) return step;
    const bodies = [`pre${name}`, name, `post${name}`].flatMap((script) => scripts[script] ?? []);
    const inner = bodies.flatMap((body) => stepsOf(body, scripts, [...within, name]));
    if (inner.every(isLint)) return inner;
    return inner.length > 1 && (inner.some(runsTests) || !runsTests(step)) ? inner : step;
  });
}

function wordsOf(step: string): string[] {
  return unwrap(step.split(/\s+/)).words;
}

function isLint(step: string): boolean {
  const text = wordsOf(step).join(' ');
  return !COMPOUND.test(step.replace(QUOTED, '')) && (LINTER.test(text) || LINT_TASK.test(text));
}

function runsTests(step: string): boolean {
  const words = wordsOf(step);
  const text = words.join(' ');
  return !isLint(step) && !NO_TESTS.test(text) && (testsOf(toolOf(words)) !== undefined || TEST_WORD.test(text));
}
