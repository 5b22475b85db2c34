import type { CommitRefusal } from '../../model/commits.ts';
import { oneLine, shellQuote } from '../../system/text.ts';
import { list, quoted, shownPath } from '../format.ts';

/** Why a commit was refused, then what git said and what to do. */
export function refusalWords(refusal: CommitRefusal, root: string): { headline: string; lines: string[] } {
  const { paths = [], subjects = [] } = refusal;
  const words = (headline: string, ...advice: string[]): { headline: string; lines: string[] } => ({
    headline,
    lines: [...quoted(refusal.said), ...advice],
  });
  switch (refusal.cause) {
    case 'files':
      return words('the pre-commit hook refused the commit');
    case 'hook':
      return words('a git hook could not run a program', 'Install the program, or put it on the PATH of this shell.');
    case 'message':
      return words(
        'a git hook refused the commit message',
        ...subjects.map((subject) => `Tried: ${oneLine(subject)}`),
        'Set a subject that it accepts in phase-run.yaml, such as commit: { subject: "feat({id}): {title}" }, and commit that file.',
      );
    case 'signer':
      return words(
        'git could not sign the commit',
        'Unlock the signing key, or fix the signing settings in git config.',
      );
    case 'identity':
      return words(
        'git has no identity to commit with',
        'Set one with `git config user.name NAME` and `git config user.email ADDRESS`.',
      );
    case 'lock':
      return words(
        "git's index is locked",
        `If no git command is running, delete ${shownPath(paths[0] ?? 'index.lock', root)}.`,
      );
    case 'private':
      return words(`the work changed ${list(paths)}, which may hold private edits of yours`, ...privateAdvice(paths));
    case 'git':
      return words('git could not make the commit');
  }
}

function privateAdvice(paths: string[]): string[] {
  const files = paths.map((path) => oneLine(shellQuote(path), Infinity)).join(' ');
  return [
    'A file that is marked assume-unchanged or skip-worktree is never committed.',
    'Take your own lines out of it, then clear the mark from the repository root:',
    `git update-index --no-assume-unchanged -- ${files} && git update-index --no-skip-worktree -- ${files}`,
  ];
}
