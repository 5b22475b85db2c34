import { basename } from 'node:path';
import { typedPath } from '../system/files.ts';
import { shellQuote } from '../system/text.ts';

// Command lines that act on an earlier run's work.

const PROSE_FLAGS = ['--note', '--check', '--agent-command'];
const WORD = /(?:'[^']*'|\\.|[^\s'\\])+/g;

/** What gives up the wave of `command`. A run with --worktree is started outside its tree, so `folder`, which is in it, is named. */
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
