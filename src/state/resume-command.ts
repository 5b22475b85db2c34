import { basename, dirname, resolve } from 'node:path';
import type { Invocation } from '../model/events.ts';
import type { Problem } from '../model/problem.ts';
import { pathArgument } from '../system/files.ts';
import { shellJoin, shellQuote } from '../system/text.ts';
import type { JobState } from './job-state.ts';

// Command lines that act on an earlier run's work.

/** A command to suggest. With `cd`, it must be run in that folder. */
export interface CommandLine {
  argv: string[];
  cd?: string;
}

/** Their values are free text, and never a flag or a plan's path. */
const TEXT_FLAGS = ['--note', '--check', '--agent-command'];

export function commandText({ argv, cd }: CommandLine): string {
  return `${cd ? `cd ${shellQuote(cd)} && ` : ''}${shellJoin(argv)}`;
}

export function hasFlag(argv: string[], flag: string): boolean {
  return argv.some((_, at) => isFlagAt(argv, at, flag));
}

/** `command` without this flag, and without its value if it takes one. */
export function withoutFlag({ argv, cd }: CommandLine, flag: string, hasValue = false): CommandLine {
  return { cd, argv: argv.filter((_, at) => !isFlagAt(argv, at, flag) && !(hasValue && argv[at - 1] === flag)) };
}

/** Matches `--flag`, `--flag=value`, `-F` and `-Fvalue`. */
function isFlagAt(argv: string[], at: number, flag: string): boolean {
  const word = argv[at] as string;
  const withValue = flag.startsWith('--') ? `${flag}=` : flag;
  return (word === flag || word.startsWith(withValue)) && !TEXT_FLAGS.includes(argv[at - 1] as string);
}

/** The arguments that repeat a run from `folder`: with no -C, and with each of the `plans` that they name relative to it. */
export function argvFrom(folder: string, { argv, cwd }: Invocation, plans: string[]): string[] {
  return withoutFlag({ argv }, '-C', true).argv.map((word, at, all) => {
    if (at < 2 || word.startsWith('-') || TEXT_FLAGS.includes(all[at - 1] as string)) return word;
    // Matched by name, since a feature may be given by its name alone, and format 1 did not store the exact `cwd`.
    const plan = plans.find((path) => path && basename(path) === basename(resolve(cwd, word)));
    return plan ? pathArgument(plan, folder) : word;
  });
}

/** The command that gives up the job of `command`. A run with --worktree starts outside its tree, so -C names `folder`, which is inside. */
export function abandonCommand({ argv, cd }: CommandLine, folder: string): string {
  return commandText({ cd, argv: ['phase-run', 'abandon', ...(hasFlag(argv, '--worktree') ? ['-C', folder] : [])] });
}

export function openJobProblem({ plan: { path }, command, workflow, units, placement }: JobState): Problem {
  const abandon = abandonCommand(command, dirname(path));
  const plans = { steps: [path], queue: [path], feature: [dirname(path)] }[workflow as string];
  const argv = plans && !hasFlag(command.argv, '-C') ? argvFrom(process.cwd(), command, plans) : command.argv;
  const why = placement
    ? `has not landed: it is in its workspace, ${placement.root}`
    : 'in this tree is not finished, so nothing else can run here';
  return {
    message: `The work on ${[...units.keys()].join(', ')} ${why}.`,
    hint: `Go on with it: ${shellJoin(argv)}\nOr give it up, and park its changes on a branch: ${abandon}\nOr give it up and keep its changes as your own: ${abandon} --keep`,
  };
}
