import { createCommand } from '../git/remotes/github.ts';
import type { PullRequest } from '../model/feature.ts';
import { shellJoin } from '../system/text.ts';

export type ByHand = Extract<PullRequest, { status: 'by-hand' }>;

/** What is known of the pull request at the point where the run gave it up. */
export interface Remaining {
  title: string;
  /** The paths still to commit. */
  records: string[];
  branch: string;
  remote?: string;
  base?: string;
  /** The arguments that point gh at the remote's repository. */
  select?: string[];
  bodyFile?: string;
  draft?: boolean;
  /** A command that must come before the others. */
  first?: string[];
}

/** The shell lines that do what is left after `cause`, from the repository's root. */
export function byHand(cause: ByHand['cause'], detail: string, wanted: Remaining): ByHand {
  const { title, records, branch, remote = 'origin', base, select = [], bodyFile, first } = wanted;
  const commands = [...(first ? [first] : []), ...committing(title, records)];
  const where = remote.startsWith('-') ? ['--', remote] : [remote];
  if (cause === 'fetch' && base) commands.push(['git', 'pull', '--no-rebase', '--no-edit', ...where, asRef(base)]);
  if (cause !== 'no-gh' && cause !== 'create') commands.push(['git', 'push', '-u', ...where, asRef(branch)]);
  const body = bodyFile ? { file: bodyFile } : { line: 'Verified against its contract. See the evaluation report.' };
  commands.push(createCommand(select, { head: branch, base, title, body, draft: wanted.draft }));
  return { status: 'by-hand', cause, detail, commands: commands.map(shellJoin) };
}

/** The shell lines that commit the records, and no more. */
export function commitByHand(title: string, records: string[]): string[] {
  return committing(title, records).map(shellJoin);
}

function committing(title: string, records: string[]): string[][] {
  if (records.length === 0) return [];
  const paths = ['--', ...records.map((path) => (/^:|[*?[\\]/.test(path) ? `:(literal)${path}` : path))];
  const subject = `docs${/^\w+(\(.+?\)):/.exec(title)?.[1] ?? ''}: record the evaluation`;
  return [
    ['git', 'add', ...paths],
    ['git', 'commit', '-m', subject, ...paths],
  ];
}

/** A leading `+` would force a push, and a `-` would be an option. */
function asRef(branch: string): string {
  return /^[+-]/.test(branch) ? `refs/heads/${branch}` : branch;
}
