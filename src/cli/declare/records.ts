import { type Command, Option } from 'commander';
import { port } from '../flags.ts';
import { lazyAction } from './action.ts';

/** The commands that show what runs did, or take it back. */
export function declareRecords(program: Command): void {
  program.commandsGroup('Inspect and undo:');
  program
    .command('status')
    .summary('where things stand (also: `phase-run` alone)')
    .description('Shows how far each plan is, what is running in any worktree, what is parked, and what needs you.')
    .option('--json', 'print one JSON object')
    .action(lazyAction(async () => (await import('../commands/status.ts')).status));

  program
    .command('watch')
    .summary('follow runs in a browser')
    .description('Serves a live, read-only page on this machine, and prints its address. Ctrl-C stops it.')
    .argument('[log]', "a run log to open instead of this project's records, such as phase-4.jsonl")
    .option('--port <n>', 'the port (default: a free one)', port)
    .action(lazyAction(async () => (await import('../commands/watch.ts')).watch));

  program
    .command('log')
    .summary("the last run's timeline, or what a unit's agents did")
    .description("Shows the last run's timeline; or, for a unit, what its agents were told and did.")
    .argument('[unit]', 'a sprint such as 4.2, a task, a group or a phase of a step plan')
    .option('-f, --follow', 'keep printing until the run ends')
    .option('--prompt', 'print the prompts in full')
    .action(lazyAction(async () => (await import('../commands/log.ts')).log));

  program
    .command('report')
    .description("the last run's report, with time, tokens and cost")
    .addOption(
      new Option(
        '--markdown',
        "print markdown; for a phase or a task list, it starts with the pull request's body",
      ).conflicts(['html', 'json']),
    )
    .addOption(new Option('--html <file>', 'write it as one page, with a timeline and screenshots').conflicts('json'))
    .option('--json', 'print one JSON object')
    .action(lazyAction(async () => (await import('../commands/report.ts')).report));

  program
    .command('diff')
    .description('show what a sprint, a task or a phase changed')
    .argument('<unit>', 'a sprint such as 4.2, a task, or a phase such as 4')
    .option('--stat', 'only the files and their sizes')
    .action(lazyAction(async () => (await import('../commands/diff.ts')).diff));

  program
    .command('undo')
    .description('undo the last wave or one unit, and untick its tasks')
    .argument('[unit]', 'a sprint such as 4.2, or a task (default: the work that landed last)')
    .option('--json', 'print one JSON object')
    .action(lazyAction(async () => (await import('../commands/undo.ts')).undo));

  program
    .command('abandon')
    .description('give up unfinished work, and park it on a branch')
    .option('--keep', 'keep the changes in your checkout, as your own')
    .option('--json', 'print one JSON object')
    .action(lazyAction(async () => (await import('../commands/abandon.ts')).abandon));

  program
    .command('clean')
    .summary('remove idle workspaces')
    .description('Removes the workspaces that --isolate keeps for reuse. Those that hold unfinished work stay.')
    .option('--json', 'print one JSON object')
    .action(lazyAction(async () => (await import('../commands/clean.ts')).clean));
}
