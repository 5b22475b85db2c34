import type { Notice, Warning } from '../../model/notices.ts';
import type { Problem } from '../../model/problem.ts';
import { oneLine, shellQuote } from '../../system/text.ts';
import { list } from '../format.ts';

const WARNINGS: { [K in Warning['kind']]: (warning: Extract<Warning, { kind: K }>) => Problem } = {
  warning: ({ problem }) => problem,
  'commits-stay': () => ({
    message: 'Commits were made during this wave. They stay on your branch, although the work did not pass.',
    hint: 'Look at `git log`.',
  }),
  'server-not-connected': ({ name }) => ({
    message: `The MCP server "${oneLine(name)}" is not connected.`,
    hint: 'The run goes on without it, and a task that needs it may end BLOCKED.',
  }),
  'config-differs': ({ file }) => ({
    file,
    message: 'The config differs from the base, and this verify uses the new one.',
  }),
  'plan-differs': ({ file, units }) => ({
    file,
    message: `The text of ${units.join(', ')} differs from the base, and this verify uses the new criteria and checks.`,
  }),
  'no-wave-test': ({ units }) => ({
    message: `${units.join(', ')} will be ticked without a test in the browser, which only a run does.`,
  }),
  'plan-not-committed': ({ what, file, refusal }) => ({
    file,
    message: `The ${what} was not committed: ${refusal || 'a git hook refused'}`,
    hint: 'Commit it by hand.',
  }),
  'folder-lock-taken-over': ({ file, pid }) => ({
    file,
    message: `Took over this stale lock from process ${pid}, which is gone.`,
  }),
  'keep-env-ignored': () => ({ message: '--keep-env is ignored, since the run succeeded.' }),
  'several-issues': ({ feature, numbers }) => {
    const all = numbers.map((number) => `#${number}`).join(', ');
    return {
      message: `Several open issues have [${feature}] in their titles (${all}). The pull request closes #${numbers[0]}.`,
    };
  },
  'journal-not-pushed': ({ refusal }) => ({
    message: `The last lines of the journal were not pushed: ${refusal}`,
    hint: 'Commit and push them by hand.',
  }),
  'draft-mending': ({ problem, more, round }) => ({
    ...problem,
    message: problem.message + (more > 0 ? ` (and ${more} more)` : ''),
    hint: `The planner is asked to fix it (round ${round}).`,
  }),
  'stray-put-back': (warning) => putBack(warning, 'the planner'),
  'record-put-back': (warning) => putBack(warning, 'an agent'),
  'env-file-changed': ({ file, deleted, copy }) => ({
    file,
    message: `This file was ${deleted ? 'deleted' : 'changed'} while an agent worked. It is in no diff, so no gate has seen that.`,
    hint: copy ? `To restore it: cp ${shellQuote(copy)} ${shellQuote(file)}` : 'None of its lines are gone.',
  }),
  'files-saved': ({ root, paths, ref }) => ({
    message: `Saved before being overwritten or removed: ${list(paths)}`,
    hint: `To get them back: git -C ${shellQuote(root)} restore --overlay --source=${ref} .`,
  }),
  'store-lost': ({ file }) => ({
    file,
    message: 'The journal was deleted or replaced while a wave was open. The wave was recovered from its backup.',
    hint: 'Its calls are made again, and all that changed since it began is judged. Earlier runs are forgotten.',
  }),
  'changed-since-gate': ({ paths }) => ({
    message: `The work changed after it had passed, so the gates run again: ${list(paths)}`,
  }),
  'merge-taken-back': ({ ref, saved }) => ({
    message: `The last run was killed while it merged ${ref}. That unfinished merge was aborted.`,
    hint: `What was staged is kept as ${saved}.`,
  }),
  'strays-left': ({ by, names, count, snapshot }) => {
    const when = by === 'planner' ? 'beside the draft while the planner worked' : 'since an earlier planner was killed';
    const more = count > names.length ? ` and ${count - names.length} more` : '';
    const undo = snapshot
      ? `\nTo put one back: git restore --source=${snapshot.slice(0, 12)} -- FILE (or delete it, if it is new)`
      : '';
    return {
      message: `Changed ${when}, and not put back: ${names.join(', ')}${more}.`,
      hint: `Look at them before you build.${undo}`,
    };
  },
};

export function isWarning(notice: Notice): notice is Warning {
  return Object.hasOwn(WARNINGS, notice.kind);
}

export function warningProblem(warning: Warning): Problem {
  return (WARNINGS[warning.kind] as (warning: Warning) => Problem)(warning);
}

function putBack({ file, copy }: { file: string; copy?: string }, who: string): Problem {
  return {
    file,
    message: `This file was ${copy ? 'changed' : 'deleted'} while ${who} worked, and has been put back.`,
    hint: copy
      ? `To apply the change after all: cp ${shellQuote(copy)} ${shellQuote(file)}`
      : 'Delete it again if that was you.',
  };
}
