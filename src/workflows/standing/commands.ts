import { basename } from 'node:path';
import { typedPath } from '../../system/files.ts';
import { shellQuote } from '../../system/text.ts';
import type { RecordedRun } from './runs.ts';

const PROSE_FLAGS = ['--note', '--check', '--agent-command'];
const WORD = /(?:'[^']*'|\\.|[^\s'\\])+/g;

/** A run's command, as it must be typed in the current folder. */
export function resumeCommand({ started, entries, tree }: RecordedRun): string {
  const plan = entries.findLast((entry) => entry.type === 'plan.scheduled')?.schedule;
  const isElsewhere = !tree.here && tree.root !== null && !/ --worktree(?: |$)/.test(started.command);
  const cwd = isElsewhere ? started.root : process.cwd();
  // The journal does not say where the command was typed, so the paths in it are written anew.
  const paths = plan && started.workflow !== 'phase' ? [plan.plan.path, plan.feature?.folder ?? ''] : [];
  const words = (started.command.match(WORD) ?? [])
    .filter((word, at, all) => word !== '-C' && all[at - 1] !== '-C')
    .map((word, at, all) => {
      if (at < 2 || PROSE_FLAGS.includes(all[at - 1] as string)) return word;
      const name = basename(word.replaceAll("'", ''));
      const path = paths.find((one) => one && basename(one) === name && !word.startsWith('-'));
      return path ? typedPath(path, cwd) : word;
    });
  return `${isElsewhere ? `cd ${shellQuote(cwd)} && ` : ''}${words.join(' ')}`;
}
