import type { EndingOf } from '../../model/endings.ts';
import { shellQuote } from '../../system/text.ts';
import { list, quoted } from '../format.ts';
import { type Message, passage } from './passage.ts';

const CAUSES = {
  'not-on-branch': 'Its commits are not on this branch.',
  merge: 'One of its commits is a merge.',
  staged: 'Those edits are staged.',
};

export function undoPassage(ending: EndingOf<'undone' | 'undo-refused'>): Message {
  if (ending.kind === 'undo-refused') {
    return passage('bad', `✗ ${list(ending.units)} cannot be taken back, and nothing was changed.`, [
      ...(ending.paths.length > 0 ? [`Later edits collide with it in: ${list(ending.paths, 40)}`] : []),
      ...quoted(undoDetail(ending) ?? ''),
      `${remedy(ending)} the work out by hand: \`phase-run diff ${shellQuote(ending.units[0] ?? '')}\` shows it.`,
    ]);
  }
  if (!ending.reverts && !ending.saved)
    return passage('good', `✓ Took back ${list(ending.units)}, ticks included.`, [
      'No file that git sees has changed, so there is nothing to get back.',
    ]);
  const git = `git -C ${shellQuote(ending.root)}`;
  const back = ending.reverts
    ? `${git} revert --no-edit ${ending.reverts}`
    : `${git} diff-tree -p --binary ${ending.saved} | ${git} apply --whitespace=nowarn`;
  return passage('good', `✓ ${ending.reverts ? 'Reverted' : 'Took back'} ${list(ending.units)}, ticks included.`, [
    'To get it back:',
    `  ${back}`,
  ]);
}

export function undoDetail({ cause, detail }: EndingOf<'undo-refused'>): string | undefined {
  return cause ? CAUSES[cause] : detail;
}

function remedy({ paths, cause }: EndingOf<'undo-refused'>): string {
  if (paths.length > 0) return 'Set those edits aside, or take';
  return cause ? 'Take' : 'Mend that and run `phase-run undo` again, or take';
}
