import type { Command, Option } from 'commander';
import { withoutRepoPassword } from '../../git/remotes/url.ts';
import { givenFlags } from '../flags.ts';
import { lazyAction } from './action.ts';

const SHOWN = /^(commit|pr|(no-)?isolate|tasks|max-attempts|check|no-review|agent|model|json)$/;
/** These choose other work than the one unit, or another place for it. */
const LEFT_OUT =
  /^(note|from|to|phase|continue|dry-run|on-blocked|worktree|merge|resolve|cleanup|parallel|sequential|require-approval)$/;

/** `redo` takes the flags of the two commands whose work it amends, so it is declared after them. */
export function declareRedo(program: Command): void {
  const redo = program
    .command('redo')
    .summary('have an agent change a finished sprint or task')
    .description(
      'Has an agent change a finished sprint or task. It builds on the existing work, and must pass the same gates.',
    )
    .argument('<unit>', 'a sprint such as 4.2, or a task')
    .option('--note <text>', 'what should change; repeatable', (text, all: string[] = []) => [...all, text]);
  const builders = program.commands.filter((command) => ['run', 'work'].includes(command.name()));
  for (const option of builders.flatMap(({ options }) => options)) {
    if (LEFT_OUT.test(option.name()) || redo.options.some(({ long }) => long === option.long)) continue;
    const copy: Option = Object.create(option);
    redo.addOption(copy.hideHelp(!SHOWN.test(option.name())));
  }
  // The hint to the next phase repeats the flags that a phase run takes too.
  const ofRun = builders.find((command) => command.name() === 'run')?.options.map(({ long }) => long) ?? [];
  const notRepeated = redo.options.filter(({ long }) => !ofRun.includes(long)).map((option) => option.attributeName());
  redo.hook('preAction', () => {
    redo.setOptionValue('flagArgs', withoutRepoPassword(givenFlags(redo, [...notRepeated, 'note', 'retryParked'])));
  });
  redo.action(lazyAction(async () => (await import('../commands/redo.ts')).redo));
}
