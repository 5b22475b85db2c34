import { basename } from 'node:path';
import type { SavedWork, WorkspaceNotice } from '../../model/workspaces.ts';
import { oneLine, shellQuote } from '../../system/text.ts';
import type { Cleaning } from '../../workspace/pool/remove.ts';
import { list, quoted } from '../format.ts';
import { type Message, passage, section } from './passage.ts';

const MAX_MISSING = 20;

const KEPT_BECAUSE = {
  open: 'it holds unfinished work; resume that, or run `phase-run abandon`',
  locked: 'it is locked; see `git worktree unlock`',
  stash: 'one of its submodules has a stash',
};

export function workspacePassage(notice: WorkspaceNotice): Message {
  switch (notice.kind) {
    case 'workspace-installing':
      return passage('plain', `• ${installName(notice.root)}: ${oneLine(notice.install.command, 500)}`);
    case 'workspace-saved':
      return savedPassage(notice);
    case 'workspace-submodule-failed':
      return passage('warn', `! A submodule could not be checked out: ${path(notice.folder)}`, quoted(notice.said));
    case 'workspace-lacks-edits':
      return passage(
        'warn',
        `! Uncommitted edits inside a submodule are not copied to workspaces: ${list(notice.paths)}`,
        ['Agents and checks do not see them. If they should, commit them in the submodule, or use --no-isolate.'],
      );
    case 'workspace-red':
      return passage('warn', `! The checks failed in a workspace, ${path(notice.root)}`, missingLines(notice.missing));
  }
}

export function installName(root: string): string {
  return `Installing dependencies in workspace ${basename(root)}`;
}

/** What `phase-run clean` did. */
export function cleaningPassages({ removed, kept, saved }: Cleaning): Message[] {
  const count = removed.length === 1 ? '1 idle workspace' : `${removed.length} idle workspaces`;
  const keptLines = kept.map(({ root, why }) => `${path(root)}: ${KEPT_BECAUSE[why]}`);
  return [
    ...saved.map(savedPassage),
    removed.length > 0
      ? passage('good', `✓ Removed ${count}.`, removed.map(path))
      : passage('plain', 'There is no idle workspace to remove.'),
    ...section('plain', 'Kept:', keptLines),
  ];
}

function savedPassage({ root, ref, paths }: SavedWork): Message {
  return passage('warn', `! Work that was left in a workspace has been saved: ${list(paths)}`, [
    path(`To see a file: git -C ${shellQuote(root)} show ${shellQuote(`${ref}:${paths[0]}`)}`),
  ]);
}

function missingLines(missing: string[]): string[] {
  if (missing.length === 0) return ['It has every file that the checkout has.'];
  const more = missing.length > MAX_MISSING ? ` and ${missing.length - MAX_MISSING} more` : '';
  return [
    `The checkout has these, and the workspace lacks them: ${path(missing.slice(0, MAX_MISSING).join(', '))}${more}`,
    'If the checks need some, name them in phase-run.yaml, as in: worktree: { copy: ["certs/**", "local.json"] }',
    'For what a command generates or installs, set worktree.install instead.',
  ];
}

function path(text: string): string {
  return oneLine(text, 4096);
}
