import { shellQuote } from '../system/text.ts';

/** What gives up the wave of `command`. A run with --worktree is started outside its tree, so `folder`, which is in it, is named. */
export function abandonCommand(command: string, folder: string): string {
  return `phase-run abandon${/ --worktree( |$)/.test(command) ? ` -C ${shellQuote(folder)}` : ''}`;
}
