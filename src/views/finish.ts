import type { Failure, Outcome, Removal, Step, TasksLeft } from '../commands/finish/state.ts';
import { oneLine, shellQuote } from '../system/text.ts';
import type { WorktreeRecord } from '../workspace/worktree-record.ts';
import { headingOf, idOf, labelOf } from '../workspace/worktree-record.ts';
import { count, indent, list, quoted, shownPath } from './format.ts';
import { refusalWords } from './wording/commit-refusal.ts';
import { INSTALL_NEEDED, installFailureLines, installLine } from './wording/install.ts';
import { noticePassage } from './wording/notices.ts';

/** `again` is the command that finishes the phase, without --cleanup. */
export function outcomeText(record: WorktreeRecord, outcome: Outcome, again: string, cleanup: boolean): string {
  const { branch, startedFrom } = record;
  const label = labelOf(idOf(record));
  if (outcome.status !== 'MERGED') {
    const [headline, ...rest] = failureLines(record, outcome);
    const whole = `Nothing was merged into ${startedFrom}. The ${record.list ? 'list' : 'phase'}'s work is safe in ${shown(record)}.`;
    return text(`${outcome.status}: ${headline}`, [...rest, `Then run: ${again}${cleanup ? ' --cleanup' : ''}`, whole]);
  }
  const headline = outcome.already
    ? `${label} is already finished: ${startedFrom} has every commit of ${branch}.`
    : `${label} is in ${startedFrom}, at ${outcome.commit.slice(0, 8)}.`;
  const installs = outcome.installs ? [INSTALL_NEEDED, ...indent(outcome.installs.map(installLine))] : [];
  return text(`MERGED: ${headline}`, [
    ...leftLines(outcome.left),
    ...removalLines(record, outcome.cleanup, again),
    ...installs,
  ]);
}

export function keptText(record: WorktreeRecord, again: string): string {
  return text(`${headingOf(idOf(record))} is kept in ${shown(record)}, and is not merged.`, [
    `Merge it into ${record.startedFrom} with: ${again}`,
    `A ${record.list ? 'run' : 'phase'} that starts before then will not see its work.`,
  ]);
}

export function nothingToMergeText(record: WorktreeRecord, cleanup: string): string {
  return text(`The worktree ${shown(record)} has nothing that ${record.startedFrom} lacks.`, [
    `To clean up: ${cleanup}`,
  ]);
}

export function stepText(record: WorktreeRecord, step: Step): string {
  switch (step.kind) {
    case 'waiting':
      return `Waiting for another finish in this repository (pid ${step.pid})`;
    case 'committed':
      return `Committed ${count(step.files.length, 'file')} on ${record.branch}`;
    case 'merge-redone':
      return `Aborted the merge that an interrupted finish left open. Its files are saved in ${shown(record, step.saved)}`;
    case 'merge-taken-back':
      return `Aborted the unfinished merge. Its files are saved in ${step.saved}`;
    case 'regenerating':
      return `Regenerating a lockfile that conflicts: ${oneLine(step.command)}`;
    case 'left-out':
      return `Not committed, since they appeared while checks ran: ${list(step.files)}`;
    case 'rewritten':
      return 'A git hook changed files, so the checks must pass on them';
    case 'updated':
      return `Merged ${record.startedFrom} into ${record.branch}`;
    case 'submodules':
      return `Checked out submodules: ${list(step.paths)}`;
    case 'notice': {
      const { head, body } = noticePassage(step.notice, record.path);
      return text(head, body).trimEnd();
    }
    case 'check':
      return `Checking: ${oneLine(step.command)}`;
  }
}

/** A question with two answers, on the terminal. Escape and Ctrl-C give the safe one. */
export async function decide(message: string, yes: string, safe: string): Promise<boolean> {
  const { select } = await import('@clack/prompts');
  const options = [
    { value: false, label: safe },
    { value: true, label: yes },
  ];
  return (await select<boolean>({ message, options, output: process.stderr })) === true;
}

function failureLines(record: WorktreeRecord, failure: Failure): string[] {
  const { branch, startedFrom, mainRoot } = record;
  const place = (folder: string): string => (folder === mainRoot ? 'the main checkout' : 'the worktree');
  const files = (paths: string[]): string[] => indent(paths.map((path) => oneLine(path, 4096)));
  switch (failure.reason) {
    case 'conflict':
      return [
        `${startedFrom} and ${branch} disagree in ${count(failure.files.length, 'file')}, so the merge was aborted.`,
        ...files(failure.files),
        ...(failure.install
          ? ['A lockfile could not be regenerated.', ...installFailureLines(failure.install, mainRoot)]
          : []),
        ...(failure.said ? [`Not resolved: ${oneLine(failure.said, 2000)}`] : []),
        ...(failure.saved ? [`To see the agent's attempt: git diff ${shellQuote(branch)} ${failure.saved}`] : []),
        `Merge by hand, resolve them and commit: git -C ${shellQuote(record.path)} merge ${shellQuote(startedFrom)}`,
        ...(failure.said ? [] : ['Or add --resolve, to have an agent do that.']),
      ];
    case 'resolver':
      return [
        `the run that resolves the conflicts ${failure.paused ? 'paused' : 'stopped'}, and the merge is still open in the worktree.`,
        'Fix the cause that is shown above. Or finish without --resolve, which aborts the merge.',
      ];
    case 'checks':
      return [
        `${branch} fails ${count(failure.checks.length, 'check')} when combined with ${startedFrom}.`,
        ...failure.checks.flatMap(({ command, timedOut, excerpt, log }) => [
          `${oneLine(command)} ${timedOut ? 'timed out' : 'failed'}; all of its output is in ${shown(record, log)}`,
          ...quoted(excerpt),
        ]),
        'Fix that in the worktree.',
      ];
    case 'hook':
      return [
        `a git hook refused the commit on ${branch}${failure.said ? '' : ', and gave no reason'}.`,
        ...quoted(failure.said),
        'Fix that in the worktree.',
      ];
    case 'uncommitted':
      return [
        'the main checkout has uncommitted changes to files that the merge touches.',
        ...files(failure.files),
        'Commit them, or set them aside with `git stash -u`.',
      ];
    case 'other-branch':
      return [
        `${place(failure.folder)} is on ${failure.on ?? 'a detached HEAD'}, and not on ${failure.wanted}.`,
        `Switch back: git -C ${shellQuote(failure.folder)} switch ${shellQuote(failure.wanted)}`,
      ];
    case 'operation':
      return [
        `a ${failure.operation} is under way in ${place(failure.folder)}.`,
        'Conclude or abort it; `git status` there says how.',
      ];
    case 'git':
      return [`git would not merge in ${place(failure.folder)}.`, ...quoted(failure.said), 'Fix that.'];
    case 'commit': {
      const { headline, lines } = refusalWords(failure.refusal, record.path);
      return [`${headline}.`, ...lines];
    }
    case 'submodule':
      return [
        `the submodule ${oneLine(failure.path)} could not be moved to the commit that the merge brought.`,
        ...quoted(failure.said),
        `Update it: git -C ${shellQuote(record.path)} submodule update --init --recursive`,
      ];
    case 'install':
      return [
        'the dependencies could not be installed in the worktree.',
        ...installFailureLines(failure.install, mainRoot),
      ];
    case 'live-run':
      return [`a run is working in the main checkout (pid ${failure.pid}).`, 'Wait until it ends.'];
    case 'no-base':
      return [
        `the branch ${startedFrom}, from which the worktree was made, is gone.`,
        `Make it again where the work should go: git branch ${shellQuote(startedFrom)} COMMIT`,
      ];
    case 'moving':
      return [`${startedFrom} kept getting new commits while the checks ran.`, 'Wait until the commits stop.'];
  }
}

function leftLines(left: TasksLeft | undefined): string[] {
  if (!left) return [];
  return [
    ...left.parked.map(({ id, branch }) => oneLine(`${id} is parked, and not merged: its work is on ${branch}.`, 500)),
    ...(left.open.length > 0 ? [`Still open: ${list(left.open)}.`] : []),
  ];
}

function removalLines(record: WorktreeRecord, removal: Removal, again: string): string[] {
  if (removal.removed)
    return [
      `Removed ${shown(record)} and the branch ${record.branch}.`,
      ...(removal.logs ? [`The journal and transcripts are kept in ${shown(record, removal.logs)}`] : []),
      ...(removal.saved.length > 0
        ? [`Saved files that only the worktree had: ${list(removal.saved.map((path) => shown(record, path)))}`]
        : []),
    ];
  const files = 'files' in removal ? list(removal.files) : '';
  const why = {
    'not-asked': `The worktree ${shown(record)} and its branch are kept.`,
    locked: `The worktree is kept, as it is locked. Unlock it: git worktree unlock ${shellQuote(record.path)}`,
    unmerged: 'The worktree is kept, as it got a new commit meanwhile.',
    uncommitted: `The worktree is kept, as it has uncommitted files: ${files}.`,
    workspaces: `The worktree is kept, as these of its workspaces are locked or have a stash in a submodule: ${files}.`,
    nested: `The worktree is kept, as these submodules have edits or commits that exist nowhere else: ${files}. Commit and push them.`,
    stray: `${shown(record)} is no longer a worktree, so it is left alone. Look through it, and delete it.`,
    'in-use': `The branch ${record.branch} is kept, as it is checked out elsewhere. Switch that checkout to another.`,
  }[removal.why];
  return [why, `To clean up: ${again} --cleanup`];
}

function shown(record: WorktreeRecord, path = record.path): string {
  return shownPath(path, record.mainRoot);
}

function text(headline: string, lines: string[]): string {
  return `${[headline, ...indent(lines)].join('\n')}\n`;
}
