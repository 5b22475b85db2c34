import type { EndingOf } from '../../model/endings.ts';
import { type Finding, isFailure, needsPerson, type Parked, reasonForPerson } from '../../model/records.ts';
import { oneLine, shellQuote } from '../../system/text.ts';
import { indent, list, quoted } from '../format.ts';
import { escalationLines, FAILURE_WORDS } from './causes.ts';
import { ROLE_NAMES } from './names.ts';
import { type Message, passage } from './passage.ts';

export const RETRY_PARKED =
  'Later runs skip parked work until its text changes, its branch is gone, or you add --retry-parked.';

const CHECK_REASONS: Record<Finding['check'], string> = {
  command: 'tests failed',
  criterion: 'criteria not met',
  integrity: 'tests weakened',
  scope: 'changes out of scope',
  secret: 'a secret in the diff',
  browser: 'browser test failed',
  leak: 'changes outside the worktree',
};

const KIND_REASONS = new Map([
  ['no-change', 'nothing changed'],
  ['blocked', 'blocked'],
  ['not-approved', 'not accepted'],
  ['manual', 'needs a person'],
  ['unaccounted', 'left unfinished'],
  ['unverified', 'criteria not shown'],
]);

const PARK_FAILURES: Record<EndingOf<'park-failed'>['why'], [cause: string, fix: string]> = {
  'nested-repository': ['a branch cannot hold a nested git repository', 'Move it out of the tree, or remove its .git.'],
  private: [
    'the work changed files that are marked assume-unchanged or skip-worktree, and may hold private edits of yours',
    'Take your own lines out, then clear the mark with `git update-index --no-assume-unchanged FILE` or `--no-skip-worktree FILE`.',
  ],
  unreadable: ['some files cannot be read', 'Make them readable, or move them out of the tree.'],
  'not-clean': ['the tree was not clean afterwards', 'Look at `git status`, and keep or remove what is left.'],
  'not-saved': ['the branch does not hold all of the work', 'Look at `git status`, and save what you want to keep.'],
};

export function parkedLine(parked: Parked): string {
  const fate = needsPerson(parked.cause) || !parked.branch ? 'set aside' : 'parked';
  const recover = parked.branch && ` — recover: ${oneLine(parked.branch, 500)}`;
  return `⚠ ${list(Object.keys(parked.units))} — ${fate} (${parkReason(parked)})${recover}`;
}

export function parkReason({ cause }: Parked): string {
  if (cause.kind === 'user') return cause.skipped ? 'you skipped it' : 'by you';
  if (cause.kind === 'agent') return `the ${ROLE_NAMES[cause.role]} ${FAILURE_WORDS[cause.failure.kind]}`;
  if (cause.gate === 'commit') return 'commit failed';
  if (cause.gate === 'merge') return 'merge failed';
  if (cause.gate === 'wave_test') return 'browser test failed';
  const first = cause.failures.find(isFailure) ?? cause.failures[0];
  if (!first) return 'verify failed';
  const noTest = /\b(lint|typecheck|tsc|build)\b/.test(first.message) && !/test/.test(first.message);
  return (
    KIND_REASONS.get(first.kind) ?? (first.check === 'command' && noTest ? 'checks failed' : CHECK_REASONS[first.check])
  );
}

/** A phase run leaves its work uncommitted, and a merge refuses a dirty tree. */
export function recoverCommand({ branch, from, ref }: Parked, queue: boolean): string {
  if (queue && !ref) return `git merge --squash ${shellQuote(branch)}`;
  const start = from === null ? '"$(git hash-object -t tree /dev/null)"' : shellQuote(from);
  return `git diff-tree -p --binary ${start} ${shellQuote(ref ?? branch)} | git apply`;
}

/** What failed, every file that left the tree, and the command that brings the work back. */
export function parkedDetail(parked: Parked, queue: boolean, root: string, isolated = false): string[] {
  const { cause, files = [] } = parked;
  if (!parked.branch) return [oneLine(reasonForPerson(cause), 1000)];
  return [
    ...(cause.kind === 'gate' ? escalationLines({ ...cause, units: [], history: [] }, [], root) : []),
    ...(cause.kind === 'agent' ? quoted(cause.failure.detail) : []),
    ...(files.length > 0 ? [`${isolated ? 'It changed' : 'Taken out of the tree'}: ${list(files, files.length)}`] : []),
    ...(parked.ref
      ? [`It builds on uncommitted files, so the branch may lack some of it. All of it is in ${parked.ref}.`]
      : []),
    `To get the work back${queue && !parked.ref ? '' : ", in the repository's root"}:`,
    `  ${recoverCommand(parked, queue)}`,
    ...(isolated && !queue
      ? ['If the same lines have changed since, add --reject: what does not fit goes into .rej files.']
      : []),
  ];
}

export function parkedLines(all: Parked[], queue: boolean, root: string, isolated = false): string[] {
  return all.flatMap((parked) => [parkedLine(parked), ...indent(parkedDetail(parked, queue, root, isolated))]);
}

export function parkFailedPassage({ units, branch, paths, why }: EndingOf<'park-failed'>): Message {
  const [cause, fix] = PARK_FAILURES[why];
  return passage('bad', `✗ ${list(units)} could not be parked: ${cause}.`, [
    ...(paths.length ? [`Paths: ${list(paths, 40)}`] : []),
    branch ? `Nothing was removed that is not on the branch ${oneLine(branch, 500)}.` : 'Nothing was removed.',
    fix,
  ]);
}
