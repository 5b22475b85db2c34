import type { EndingOf } from '../../model/endings.ts';
import { shellQuote } from '../../system/text.ts';
import { list, quoted } from '../format.ts';
import { type Message, passage } from './passage.ts';

const CAUSES = {
  'not-on-branch': 'Its commits are not on this branch.',
  merge: 'One of its commits is a merge.',
  staged: 'Those edits are staged.',
  shared: 'Another unit of its wave changed the same files.',
  dependents: 'Later work depends on it.',
};

export function undoPassage(ending: EndingOf<'undone' | 'undo-refused'>): Message {
  if (ending.kind === 'undo-refused') {
    const heading = `✗ ${list(ending.units)} cannot be taken back, and nothing was changed.`;
    const { cause, paths, others = [] } = ending;
    const amend = `Or have it amended: phase-run redo ${shellQuote(ending.units[0] ?? '')} --note "…"`;
    const first = `Take that back first: phase-run undo ${shellQuote(others.at(-1) ?? '')}`;
    if (cause === 'dependents')
      return passage('bad', heading, [`Later work depends on it: ${list(others, 40)}`, first, amend]);
    if (cause === 'shared')
      return passage('bad', heading, [
        `It shares files with ${list(others)}, of the same wave: ${list(paths, 40)}`,
        '`phase-run undo` takes back a whole wave, the latest first.',
        amend,
      ]);
    return passage('bad', heading, [
      ...(paths.length > 0 ? [`Later edits conflict with it in: ${list(paths, 40)}`] : []),
      ...(others.length > 0 ? [`${list(others)} worked there since. ${first}`] : []),
      ...quoted(undoDetail(ending) ?? ''),
      `${remedy(ending)} the work out by hand: \`phase-run diff ${shellQuote(ending.units[0] ?? '')}\` shows it.`,
    ]);
  }
  const units = list(ending.units);
  const what = ending.redo ? `the redo of ${units}; its earlier work stays` : `${units}, ticks included`;
  if (!ending.reverts && !ending.saved)
    return passage('good', `✓ Took back ${what}.`, [
      'No file that git sees has changed, so there is nothing to get back.',
    ]);
  const git = `git -C ${shellQuote(ending.root)}`;
  const back = !ending.saved
    ? `${git} revert --no-edit ${ending.reverts}`
    : `${git} diff-tree -p --binary ${ending.saved} | ${git} apply --whitespace=nowarn`;
  return passage('good', `✓ ${ending.reverts ? 'Reverted' : 'Took back'} ${what}.`, ['To get it back:', `  ${back}`]);
}

export function undoDetail({ cause, detail }: EndingOf<'undo-refused'>): string | undefined {
  return cause ? CAUSES[cause] : detail;
}

function remedy({ paths, cause }: EndingOf<'undo-refused'>): string {
  if (paths.length > 0) return 'Set those edits aside, or take';
  return cause ? 'Take' : 'Fix that and run `phase-run undo` again, or take';
}
