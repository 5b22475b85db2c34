import type { Notice } from '../../model/notices.ts';
import { oneLine, shellQuote } from '../../system/text.ts';
import { list, quoted, shownPath } from '../format.ts';
import { problemText } from '../problems.ts';
import { FAILURE_WORDS } from './causes.ts';
import { installPassage } from './install.ts';
import { ROLE_NAMES } from './names.ts';
import { type Message, passage } from './passage.ts';
import { remotePassage } from './remote.ts';
import { isWarning, warningProblem } from './warnings.ts';
import { workspacePassage } from './workspaces.ts';

const OVERWRITTEN = {
  checks: 'The checks changed or deleted uncommitted work',
  'killed-checks': 'The last run was killed during its checks, and uncommitted work has changed since they began',
  agent: "Uncommitted files in a build folder were changed or deleted during an agent's call",
};

export function noticePassage(notice: Notice, root: string): Message {
  const paths = (all: string[]): string => list(all.map((path) => shownPath(path, root)));
  if (isWarning(notice)) {
    const [head = '', ...body] = problemText(warningProblem(notice), 'warning', root).split('\n');
    return warning(
      head,
      body.map((line) => line.slice(2)),
    );
  }
  switch (notice.kind) {
    case 'remote-sending':
    case 'remote-following':
    case 'remote-queued':
    case 'remote-unreachable':
    case 'remote-red':
      return remotePassage(notice);
    case 'lock-taken-over':
      return note(`An earlier run (pid ${notice.pid}) ended without releasing its lock; this run took it over.`);
    case 'outside-git':
      return passage('bad', '! NOT A GIT REPOSITORY: the test integrity and scope checks are SKIPPED.', [
        'Nothing that an agent changes or deletes can be seen or put back. Run `git init` first to make that possible.',
      ]);
    case 'low-confidence':
      return warning(
        `${list(notice.units)} will be judged against HEAD, so the diff may hold other changes or miss committed ones (low confidence).`,
        [notice.cause ? oneLine(notice.cause, 500) : 'The work was begun elsewhere, so there is no earlier snapshot.'],
      );
    case 'installing':
    case 'install-needed':
      return installPassage(notice);
    case 'workspace-installing':
    case 'workspace-saved':
    case 'workspace-submodule-failed':
    case 'workspace-lacks-edits':
    case 'workspace-red':
      return workspacePassage(notice);
    case 'no-checks':
      return passage('bad', `! NO CHECK COMMAND for ${list(notice.units)}: nothing builds or tests this work.`, [
        'Work can pass with no test run. Name one with --check "CMD", or `check:` in phase-run.yaml.',
      ]);
    case 'checks-found':
      return note(
        'The project now has these checks:',
        notice.checks.map(({ command, why }) => `${oneLine(command, 500)} (${oneLine(why)})`),
      );
    case 'user-edits':
      return note(`Changed since the last run, and taken as your own edits: ${paths(notice.paths)}`);
    case 'user-commits':
      return note(
        `You moved the branch to ${oneLine(notice.head).slice(0, 10)}, and the work goes on from there.`,
        notice.paths.length > 0 ? [`Taken as your own changes: ${paths(notice.paths)}`] : [],
      );
    case 'work-gone':
      return warning(`The work on ${list(notice.units)} is no longer in the tree, so it is implemented again.`, [
        `Gone: ${paths(notice.paths)}`,
        'If you stashed it, it is still in `git stash list`.',
      ]);
    case 'request-unreadable':
      return passage(
        'warn',
        '! A stop, note or skip request is ignored: it is damaged, or comes from a newer phase-run.',
        [`Remove ${oneLine(notice.file, 4096)}, and send it again.`],
      );
    case 'note-too-late':
      return passage('warn', `! Your note came too late: ${oneLine(notice.unit)} was being ticked.`, [
        `To have it acted on: phase-run redo ${shellQuote(oneLine(notice.unit))} --note ${shellQuote(oneLine(notice.text, 4096))}`,
      ]);
    case 'work-kept': {
      const ref = oneLine(notice.ref);
      const why = notice.why === 'skipped' ? 'was skipped' : 'is no longer open in the plan';
      return warning(`${list(notice.units)} ${why}, so its work does not land. It is kept at ${ref}`, [
        `To get it back, in the repository's root: git diff-tree -p --binary ${ref}~ ${ref} | git apply`,
      ]);
    }
    case 'check-leftovers':
      return note(`The checks left files behind: ${paths(notice.paths)}`, [
        'They do not count as changes by an agent. Consider adding them to .gitignore.',
      ]);
    case 'work-overwritten':
      return warning(`${OVERWRITTEN[notice.by]}: ${paths(notice.paths)}`, [
        `To bring back what was there: ${restoreCommand(notice.ref, notice.root ?? root)}`,
      ]);
    case 'submodule-stashed':
      return warning(`Parked work inside a submodule was stashed there: ${paths(notice.paths)}`, [
        `To get it back: git -C ${oneLine(shellQuote(notice.root))} stash apply ${oneLine(notice.commit)}`,
      ]);
    case 'baseline-undone':
      return note(
        `Files changed while the baseline's checks ran, and were put back as they were: ${paths(notice.paths)}`,
        notice.ref ? [`To get the changed versions: ${restoreCommand(notice.ref, root)}`] : [],
      );
    case 'marks-restored': {
      const marks = list(notice.marks.map(({ unit, n }) => `${unit} task ${n}`));
      return warning(`A Status changed during an agent's call and was put back: ${marks}`, [
        'Tasks are ticked only once every gate has passed.',
      ]);
    }
    case 'unassigned-tasks':
      return warning(
        `The implementer of ${oneLine(notice.unit)} reported tasks it was not given; ignored: ${list(notice.numbers)}`,
      );
    case 'tools-refused':
      return warning(
        `The ${ROLE_NAMES[notice.role]}${notice.units.length > 0 ? ` of ${list(notice.units)}` : ''} was refused:`,
        notice.refused.map(({ tool, target, remedy }) => oneLine(`${tool} ${oneLine(target, 200)}. ${remedy}`, 600)),
      );
    case 'history-rewritten':
      return passage(
        'bad',
        `! The commit ${oneLine(notice.was).slice(0, 10)} was taken off this branch during an agent's call.`,
        [`If that was not you, keep it with: git branch kept ${oneLine(notice.was)}`],
      );
    case 'agent-committed':
      return note(`An agent made a commit (HEAD is ${oneLine(notice.head).slice(0, 10)}). Its work is still verified.`);
    case 'call-repeated': {
      const next = notice.how === 'block-only' ? 'asking for just the result block' : 'calling it again from the start';
      const who = `The ${ROLE_NAMES[notice.role]} of ${list(notice.units)}`;
      return passage(
        'warn',
        `↻ ${who} ${FAILURE_WORDS[notice.failure.kind]}; ${next}`,
        quoted(notice.failure.detail, 4),
      );
    }
    case 'handed-over':
      return warning(
        `${oneLine(notice.from)} is at its usage limit, so ${oneLine(notice.to)} takes over as the ${ROLE_NAMES[notice.role]} of ${list(notice.units)}.`,
      );
    case 'version-unknown':
      return warning(`The version of the agent "${oneLine(notice.agent)}" could not be read.`, [
        'If it fails on a flag, upgrade it.',
      ]);
    case 'tokens-unknown':
      return warning(
        `The agent "${oneLine(notice.agent)}" reports no tokens, so the token budget cannot count its calls.`,
        ['Use --max-time to limit it.'],
      );
    case 'verdicts-asked-again':
      return passage(
        'warn',
        "↻ Some of the reviewer's verdicts are missing, or cite a place that does not exist; asking once more",
        notice.problems.slice(0, 8).map((problem) => oneLine(problem)),
      );
    case 'review-void':
      return warning(`Files changed during the review, so its verdict is void: ${paths(notice.paths)}`);
  }
}

function restoreCommand(ref: string, root: string): string {
  return oneLine(`git -C ${shellQuote(root)} restore --overlay --ignore-skip-worktree-bits --source=${ref} :/`, 2000);
}

function note(head: string, body: string[] = []): Message {
  return passage('plain', `• ${head}`, body);
}

function warning(head: string, body: string[] = []): Message {
  return passage('warn', `! ${head}`, body);
}
