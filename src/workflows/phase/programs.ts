import { Halt, knownServers, type Run } from '../../engine/index.ts';
import { findBrowser } from '../../gates/browser/find.ts';
import type { Schedule } from '../../model/plan-reports.ts';
import type { Problem } from '../../model/problem.ts';
import type { Project } from '../../project/project.ts';
import type { Env } from '../../system/process/spec.ts';
import { findProgram } from '../../system/programs.ts';
import { unique } from '../../system/text.ts';
import type { PhaseOptions } from './options.ts';

const SHELL_WORDS = new Set(
  `alias bg break case cd command continue declare echo eval exec exit export false fg for function getopts hash if
  jobs kill let local popd printf pushd pwd read readonly return select set shift shopt source test time times trap
  true type typeset ulimit umask unalias unset until wait while`.split(/\s+/),
);
/** A bare name or an absolute path. A relative path may be something that the sprint is to write. */
const FIRST_WORD = /^\s*(\w[\w.+-]*|\/[\w./+-]+)(?:\s+(?![\s(])|\s*$)/;

/** Settles, before anything is spent, what becomes of UI waves without a browser. Going on without turns off `options.waveTest`. */
export async function requireBrowser(run: Run, schedules: Schedule[], options: PhaseOptions): Promise<void> {
  for (;;) {
    const problem = missingBrowser(run.project, schedules, options, run.env);
    if (!problem) return;
    const answer = await run.ask({ kind: 'no-browser', problem });
    if (answer === 'stop') throw new Halt({ kind: 'error', error: 'config', problems: [problem] });
    if (answer === 'skip') options.waveTest = false;
  }
}

export function missingBrowser(
  { config }: Project,
  schedules: Schedule[],
  options: PhaseOptions,
  env?: Env,
): Problem | null {
  const ids = schedules.flatMap(({ units, waves }) =>
    units.filter(({ id, ui }) => ui && waves.flat().includes(id)).map(({ id }) => id),
  );
  const configured = config.ui?.browser;
  if (!options.waveTest || options.onWorkers || ids.length === 0 || findBrowser(configured, env)) return null;
  const cause = configured ? `ui.browser (${configured}) cannot be run` : 'no Chrome or Chromium was found';
  return {
    message: `The wave test of ${ids.join(', ')} needs a browser, and ${cause}.`,
    hint: [
      'Install one: `apt-get install chromium`, or `brew install --cask google-chrome`.',
      'Or give its path as ui.browser in phase-run.yaml.',
      'Or go without the test: --no-wave-test',
    ].join('\n'),
  };
}

/** A warning for each program that a check begins with and that is not installed. */
export function missingPrograms(commands: string[], env?: Env): Problem[] {
  if (process.platform === 'win32') return [];
  return unique(commands.flatMap((command) => FIRST_WORD.exec(command)?.[1] ?? []))
    .filter((name) => !SHELL_WORDS.has(name) && !findProgram(name, env))
    .map((name) => ({
      message: `A check needs the program ${name}, which was not found.`,
      hint: 'Install it, or that check will fail.',
    }));
}

export async function warnOfServers(run: Run): Promise<void> {
  for (const { name } of (await knownServers(run)).filter(({ connected }) => !connected)) {
    run.emit({ type: 'notice', notice: { kind: 'server-not-connected', name } });
  }
}
