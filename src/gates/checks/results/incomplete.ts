import { basename } from 'node:path';
import { oneLine } from '../../../system/text.ts';
import { testsOf, toolOf } from '../../integrity/config/arguments.ts';
import { hasFailure, JUNIT, type Report } from './report.ts';
import type { Step } from './steps.ts';

/** After a runner, these cannot be a failure of their own. */
const HARMLESS = /^(echo|printf|tee|true|:|exit( (\d+|\$\?))?$)( |$)/;
/** These write no JUnit XML. */
const NO_RUNNER =
  /^(cd|set|export|mkdir|rm|cp|echo|tsc|eslint|biome|prettier|ruff|mypy|flake8|rubocop|go (vet|build)|cargo (fmt|clippy|build))( |$)|^$/;
/** These run other commands, and stop at the first that fails. */
const TASK_RUNNER =
  /^(npm|pnpm|yarn|make|just|task|turbo|nx|lerna|wireit|tox|nox|rake|run-[sp]|npm-run-all|concurrently|c8|nyc)$/;
const BAIL = /^(-x|--?(bail|fail-?fast|exitfirst|maxfail|max-failures|stop-on-\w+)(=.*)?)$/;

/**
 * Why the failed tests of a command may not be its whole failure. They are the whole failure only when the command's
 * last step is a runner, which ran to its end and had a failed test.
 */
export function whyIncomplete(allSteps: Step[], reports: Report[]): string | undefined {
  const own = reports.find(({ incomplete }) => incomplete)?.incomplete;
  if (own) return own;
  if (!reports.some(hasFailure)) return 'no test failed';

  const steps = allSteps.filter(({ words }) => !HARMLESS.test(words.join(' ')));
  const hooked = reports.filter(({ runner }) => runner !== JUNIT);
  const runners = steps.filter((step) => runnerOf(step, reports));
  const writer = hooked.length < reports.length ? junitWriter(steps, runners) : undefined;
  const ran = writer ? steps.filter((step) => step === writer || runners.includes(step)) : runners;
  const [last, reached] = [steps.at(-1), ran[reports.length - 1]];
  if (!last) return 'the command could not be read';
  if (!reached || (hooked.length < reports.length && !writer)) {
    const unknown = steps.findLast((step) => !runners.includes(step) && !NO_RUNNER.test(step.words.join(' ')));
    return `${quote((unknown ?? last).calls.at(-1)?.words)} may do more than run these tests`;
  }
  if (reached.calls.some(({ inLoop }) => inLoop)) return 'the tests run in a loop, which may have stopped early';
  const next = steps[steps.indexOf(reached) + 1];
  if (next) return notRun(reached, next);

  const report = last === writer ? reports.at(-1) : hooked.findLast(({ runner }) => runner === runnerOf(last, reports));
  if (!report || !hasFailure(report)) return `${quote(last.words)} had no failed test`;
  // The report may also be that of an earlier step, which ran the same runner out of sight and failed.
  const unseen = steps.find((step) => !ran.includes(step) && mayRunTests(step));
  if (unseen) return `${quote(unseen.words)} may have run these tests and stopped the command`;
  if (report.cwd && last.dir && report.cwd !== last.dir) return `${quote(last.words)} may never have run`;
  if (report.runner === 'cargo test') return stopsEarly(['cargo', ...last.words.slice(1)]);
  return last === writer ? stopsEarly(last.words) : undefined;
}

function mayRunTests({ words }: Step): boolean {
  const [program = ''] = words;
  // A linter or a compiler may well be given a test file.
  const launches =
    TASK_RUNNER.test(program) || /^(node|tsx|python3?|(ba|z)?sh|source|\.|timeout|xargs|dotenv)$/.test(program);
  return /test|spec|jest|mocha/.test(launches ? words.join(' ') : program === 'test' ? '' : program);
}

/** The hooked runner that a step starts. */
function runnerOf({ words }: Step, reports: Report[]): string | undefined {
  const [program = '', ...args] = words;
  const name = basename(program);
  let runner = /^(vitest|jest|mocha|pytest|go test|cargo test)( |$)/.exec([name, ...args].join(' '))?.[1];
  if (name === 'react-scripts' && args[0] === 'test') runner = 'jest';
  if (/^(node|tsx)$/.test(name)) {
    const isScript = (word: string): boolean => reports.some(({ script }) => script?.endsWith(`/${basename(word)}`));
    runner = /node_modules\/(?:\.bin\/)?(vitest|jest|mocha)\b/.exec(args.join(' '))?.[1];
    if (args.includes('--test') || args.some(isScript)) runner = 'node:test';
  }
  // One that could not be hooked may have written the JUnit XML.
  const silent = reports.some((each) => each.runner === JUNIT) && !reports.some((each) => each.runner === runner);
  return silent ? undefined : runner;
}

/** The one step that can have written the JUnit XML, if there is just one. */
function junitWriter(steps: Step[], runners: Step[]): Step | undefined {
  const others = steps.filter((step) => !runners.includes(step) && !NO_RUNNER.test(step.words.join(' ')));
  const known = others.filter(({ words }) => testsOf(toolOf(words)));
  const [writer, second] = known.length > 0 ? known : others;
  return second || TASK_RUNNER.test(writer?.words[0] ?? '') ? undefined : writer;
}

/** Names the next step as the script that holds both of them writes it. */
function notRun(reached: Step, next: Step): string {
  const call = next.calls.find((each, depth) => each !== reached.calls[depth]);
  const certain = !reached.calls.some(({ masked }) => masked);
  return `${quote(call?.words ?? next.words)} ${certain ? 'never ran' : 'may have failed too'}`;
}

function stopsEarly(words: string[]): string | undefined {
  const tool = toolOf(words);
  const bail = words.find((word) => BAIL.test(word));
  if (bail) return `\`${bail}\` stops the run early`;
  if (tool === 'cargo test' && !words.includes('--no-fail-fast'))
    return 'cargo stops at the first failed target without `--no-fail-fast`';
  if (tool === 'gradle' || tool === 'mvn') return `${tool} leaves out the tasks that depend on a failed test`;
  return undefined;
}

function quote(words: string[] = []): string {
  return `\`${oneLine(words.join(' '), 80)}\``;
}
