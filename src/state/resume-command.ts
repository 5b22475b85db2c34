import { basename, dirname } from 'node:path';
import type { Problem } from '../model/problem.ts';
import { typedPath } from '../system/files.ts';
import { shellQuote } from '../system/text.ts';
import type { JobState } from './job-state.ts';

// Command lines that act on an earlier run's work.

const PROSE_FLAGS = ['--note', '--check', '--agent-command'];
const WORD = /(?:'[^']*'|\\.|[^\s'\\])+/g;

/** What gives up the job of `command`. A run with --worktree is started outside its tree, so `folder`, which is in it, is named. */
export function abandonCommand(command: string, folder: string): string {
  const words = wordsIn(command);
  const there = words[0] === 'cd' ? `${words.slice(0, 3).join(' ')} ` : '';
  return `${there}phase-run abandon${hasFlag(command, '--worktree') ? ` -C ${shellQuote(folder)}` : ''}`;
}

/** `command` as it must be typed in `cwd`. The journal does not say where it was typed, so each of `paths` in it is written anew. */
export function retyped(command: string, paths: string[], cwd: string): string {
  return wordsIn(withoutFlag(command, '-C', true))
    .map((word, at, all) => {
      if (at < 2 || PROSE_FLAGS.includes(all[at - 1] as string)) return word;
      const name = basename(word.replaceAll("'", ''));
      const path = paths.find((one) => one && basename(one) === name && !word.startsWith('-'));
      return path ? typedPath(path, cwd) : word;
    })
    .join(' ');
}

export function hasFlag(command: string, flag: string): boolean {
  return wordsIn(command).includes(flag);
}

/** `command` less this flag, and less its value if it takes one. */
export function withoutFlag(command: string, flag: string, hasValue = false): string {
  return wordsIn(command)
    .filter((word, at, all) => word !== flag && !word.startsWith(`${flag}=`) && !(hasValue && all[at - 1] === flag))
    .join(' ');
}

function wordsIn(command: string): string[] {
  return command.match(WORD) ?? [];
}

export function openJobProblem(job: JobState): Problem {
  const { path } = job.plan;
  const abandon = abandonCommand(job.command, dirname(path));
  const paths = { steps: [path], queue: [path], feature: [dirname(path)] }[job.workflow as string];
  const command = paths && !hasFlag(job.command, '-C') ? retyped(job.command, paths, process.cwd()) : job.command;
  return {
    message: `The work on ${[...job.units.keys()].join(', ')} in this tree is not finished, so nothing else can run here.`,
    hint: `Go on with it: ${command}\nOr give it up, and park its changes on a branch: ${abandon}\nOr give it up and keep its changes as your own: ${abandon} --keep`,
  };
}
