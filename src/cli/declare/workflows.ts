import { type Command, Option } from 'commander';
import {
  numberList,
  retries,
  wholeNumber,
  withSharedFlags,
  withTemporalFlags,
  withVerifyFlags,
  withWorkerFlags,
} from '../flags.ts';
import { lazyAction } from './action.ts';

/** The commands that build task lists, features and step plans. */
export function declareWorkflows(program: Command): void {
  const work = program
    .command('work')
    .summary('work through a task list unattended (also: `work-phase`)')
    .description('Works through a task list, one verified commit at a time. A task that fails is parked on a branch.')
    .argument('[max]', 'the most tasks to try', wholeNumber(1))
    .option('--keep-going', 'park a task that fails, and go on (the default)')
    .addOption(
      new Option('--strict', 'stop at the first task that fails, and leave its work in place').conflicts('keepGoing'),
    )
    .option('--max-consecutive-failures <n>', 'stop after this many parked tasks in a row (default: 2)', wholeNumber(0))
    .option('--require-approval', 'review each task yourself, in place of an agent')
    .option('--max-attempts <n>', 'attempts per task; 0 is unlimited (default: 2, or 1 with --strict)', wholeNumber(0))
    .option('--accept-unverified', 'commit a task even if the reviewer could not decide a criterion')
    .option('--retry-parked', 'try parked tasks again')
    .option('--allow-red', 'start even if the checks already fail; only new failures count')
    .option('--isolate', 'build each task in a workspace of its own, and land it through a merge queue')
    .option('--no-isolate', 'build in the checkout, whatever the config says')
    .option(
      '--parallel <n>',
      'the most tasks that run at once; more than 1 implies --isolate (default: 1)',
      wholeNumber(1),
    )
    .option('--worktree', 'work on a branch in a git worktree of its own, which `finish` merges')
    .option('--pr', 'work on a branch, push it, and open or update a pull request')
    .option('--tasks <file>', 'the task list (default: tasks.md, or the one list that is found)')
    .option('--phase <name>', 'build only this phase of the list (default: the one marked active)');
  withVerifyFlags(withWorkerFlags(work)).action(lazyAction(async () => (await import('../commands/work.ts')).work));

  const worker = program
    .command('worker')
    .summary('build units on this machine for runs with --temporal')
    .description(
      'Builds the units of runs with --temporal, with the agents and logins of this machine. Anyone who can reach its task queue and push to its repository can run commands on this machine.',
    );
  withTemporalFlags(worker, 'the Temporal server, as HOST:PORT')
    .option('--slots <n>', 'the most new units that it builds at once (default: 2)', wholeNumber(1))
    .action(lazyAction(async () => (await import('../commands/worker.ts')).worker));

  const feature = program
    .command('feature')
    .summary('take a feature from its contract to a pull request')
    .description('Implements a feature, evaluates it against its contract, fixes what fails and opens a pull request.')
    .argument('<feature...>', 'an id such as F03, its folder, a file in it, or its name')
    .option('--max-retries <n>', 'how many times to fix and evaluate again, or "unlimited" (default: 3)', retries)
    .option('--pause', 'wait for you between the groups of the plan, and between fix cycles')
    .option('--keep-env', 'if the run does not succeed, leave the app running for you to inspect')
    .option('--progress-path <file>', 'the progress file (default: the nearest prd_progress.json)')
    .option('--only-phases <list>', 'build only these groups, such as 1,2, and do not evaluate', numberList)
    .option('--no-pr', 'do not merge, push or open a pull request')
    .option('--ignore-deps', 'start even if a feature that it depends on is not done');
  withSharedFlags(feature).action(lazyAction(async () => (await import('../commands/feature.ts')).feature));

  const steps = program
    .command('steps')
    .summary('build a step plan, one phase at a time')
    .description('Builds a step plan from its first unmarked step to the end of that phase. Run it again to go on.')
    .argument('<plan>', 'a markdown file with a Steps section')
    .option('--continue', 'build every phase, without stopping after each')
    .addOption(
      new Option('--finalize', 'only judge the acceptance criteria, and write the Completion Report').conflicts(
        'continue',
      ),
    )
    .option('--max-attempts <n>', 'how many times a phase may fail; 0 is unlimited (default: 3)', wholeNumber(0))
    .option('--commit', 'commit each phase that passes')
    .option('--allow-red', 'start even if the checks already fail; only new failures count');
  withVerifyFlags(steps).action(lazyAction(async () => (await import('../commands/steps.ts')).steps));
}
