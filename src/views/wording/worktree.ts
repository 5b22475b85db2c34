import type { Findings } from '../../commands/worktree/findings.ts';
import type { SetupStep } from '../../commands/worktree/prepare.ts';
import type { Problem } from '../../model/problem.ts';
import { oneLine } from '../../system/text.ts';
import type { WorktreeId } from '../../workspace/shared-store.ts';
import type { WorktreeRecord } from '../../workspace/worktree-record.ts';
import { headingOf } from '../../workspace/worktree-record.ts';
import { list } from '../format.ts';

export function stepText(
  { path, branch, startedFrom }: WorktreeRecord,
  step: Exclude<SetupStep, { kind: 'withheld' | 'submodule-failed' }>,
): string {
  const worktree = `the worktree ${path}, on the branch ${branch}.`;
  switch (step.kind) {
    case 'waiting':
      return `Waiting for another set-up in this repository (pid ${step.pid})`;
    case 'made':
      return `Made ${worktree}`;
    case 'found':
      return `Going on in ${worktree}`;
    case 'would-make':
      return `Would make ${worktree}`;
    case 'would-find':
      return `Would go on in ${worktree}`;
    case 'caught-up':
      return `Moved ${branch} on to ${startedFrom}, which has all of its work.`;
    case 'list-changed':
      return `The list has changed on ${startedFrom}. This run does not see that until \`phase-run finish\` has merged the two.`;
    case 'copied':
      return `Copied ${list(step.files)}`;
    case 'submodules':
      return `Checked out submodules: ${list(step.paths)}`;
    case 'install':
      return `Installing: ${step.command}`;
    case 'interrupted':
      return 'The set-up was interrupted. The same command goes on with it.';
  }
}

export function setupWarnings({ dirty, toolConflicts, sharedDatabase }: Findings, id: WorktreeId): Problem[] {
  const uncommitted = {
    message: `${headingOf(id)} will not see the uncommitted work in the main checkout: ${list(dirty)}`,
    hint: 'Commit it first if the work needs it.',
  };
  return [
    ...(dirty.length > 0 ? [uncommitted] : []),
    ...toolConflicts.map(({ file, tool, line }) => ({
      file,
      message: `In the main checkout, ${tool} would pick up the worktree's files too.`,
      hint: `Add to its config: ${line}`,
    })),
    ...sharedDatabase.map((path) => ({
      message: `${headingOf(id)} and the worktree ${path} both involve migrations or a schema, and they share a database.`,
      hint: 'Give one of them a database of its own in its .env, or run them one after the other.',
    })),
  ];
}

export function withheldWarning(files: string[]): Problem {
  return {
    message: `Not copied, because git would not ignore them in the worktree: ${list(files)}`,
    hint: "Add them to the worktree's .gitignore, then run the same command again.",
  };
}

export function submoduleWarning(path: string, said: string): Problem {
  return {
    message: `The submodule ${oneLine(path)} could not be checked out in the worktree: ${oneLine(said, 500)}`,
    hint: 'If the phase needs it, run `git submodule update --init --recursive` in the main checkout, then the same command again.',
  };
}
