import { Command, Option } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { errorMessage, UserError } from '../system/errors.ts';
import { nearest } from '../system/suggest.ts';
import { shellQuote } from '../system/text.ts';
import { givenFlags, numberList, retries, wholeNumber, withSharedFlags } from './flags.ts';

/** Every command and flag. Each command's code is loaded only when it runs, which keeps `--help` quick. */
export function buildProgram(argv: string[], bin = 'phase-run'): Command {
  const commandLine = ['phase-run', ...argv].map(shellQuote).join(' ');
  const program = new Command('phase-run')
    .description('Gets a markdown plan built by your coding agents, and verifies the result in code.')
    .usage('<phase or sprint…> [flags]\n       phase-run <command> [flags]')
    .version(manifest.version)
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ outputError: () => {} });

  const run = program
    .command('run', { isDefault: true })
    .summary('build phases or sprints (the default: `phase-run 4`)')
    .description('Builds a phase, one sprint or several phases. Run it again to resume.')
    .argument('[targets...]', 'phases such as 4, or sprints such as 4.2')
    .option('--from <sprint>', 'start at this sprint')
    .option('--to <sprint>', 'stop after this sprint')
    .option('--strict', 'fail on warnings, and on notes that a retry could mend')
    .option(
      '--max-attempts <n>',
      'failed verdicts allowed per gate and wave; 0 is unlimited (default: 3)',
      wholeNumber(0),
    )
    .option('--parallel <n>', 'the most sprints in one wave (default: 3)', wholeNumber(1))
    .addOption(new Option('--sequential', 'one sprint at a time').conflicts('parallel'))
    .addOption(
      new Option('--on-blocked <choice>', 'what to do with a blocked task').choices(['stop', 'defer', 'cut', 'manual']),
    )
    .option('--worktree', 'build the phase in a git worktree of its own, so that another can run beside it')
    .option('--merge', 'with --worktree: merge the phase back once it has passed')
    .option('--cleanup', 'with --worktree: remove the worktree and its branch once they are merged')
    .option('--keep-going', 'park a sprint that fails, skip what is blocked, and go on')
    .option('--retry-parked', 'try parked sprints again')
    .option('--commit', 'commit each wave that passes')
    .option('--no-wave-test', 'do not test UI waves in a browser')
    .option('--no-design-check', 'do not bring docs/design/ up to date with the published design')
    .option('--allow-red', 'start even if the checks already fail')
    .option('--ignore-deps', 'start even if a dependency is not finished')
    .option('--continue', 'go on to the next phase without asking');
  withSharedFlags(run).action(async (targets: string[], flags) => {
    if (targets.length === 0) program.help();
    refuseMistyped(program, targets[0] as string);
    if ((flags.merge || flags.cleanup) && !flags.worktree)
      throw new UserError('usage', {
        message: `${flags.merge ? '--merge' : '--cleanup'} is for a run in a worktree.`,
        hint: 'Add --worktree, or leave it out.',
      });
    const flagLine = givenFlags(run, ['from', 'to']);
    process.exitCode = await (await import('./commands/phase.ts')).runPhases(targets, {
      ...flags,
      commandLine,
      flagLine,
    });
  });

  const work = program
    .command('work')
    .summary('work through a task list unattended (also: `work-phase`)')
    .description('Works through a task list, one verified commit at a time. A task that fails is parked on a branch.')
    .argument('[max]', 'the most tasks to try', wholeNumber(1))
    .option('--keep-going', 'park a task that fails, and go on (the default)')
    .addOption(new Option('--strict', 'stop at the first failure, and leave it as it is').conflicts('keepGoing'))
    .option('--max-consecutive-failures <n>', 'stop after this many parked tasks in a row (default: 2)', wholeNumber(0))
    .option('--require-approval', "you take the reviewer's place after every task")
    .option('--max-attempts <n>', 'attempts per task; 0 is unlimited (default: 2, or 1 with --strict)', wholeNumber(0))
    .option('--accept-unverified', 'commit a task even if the reviewer could not decide a criterion')
    .option('--retry-parked', 'try parked tasks again')
    .option('--tasks <file>', 'the task list (default: tasks.md, or the one list that is found)')
    .option('--phase <name>', 'keep to this phase of the list (default: the one marked active)');
  withSharedFlags(work).action(async (max: number | undefined, flags) => {
    const line = commandLine.replace(/^phase-run work\b/, bin === 'work-phase' ? bin : '$&');
    process.exitCode = await (await import('./commands/work.ts')).work(max, { ...flags, commandLine: line });
  });

  const feature = program
    .command('feature')
    .summary('take a feature from its contract to a pull request')
    .description('Implements a feature, evaluates it against its contract, fixes what fails and opens a pull request.')
    .argument('<feature...>', 'an id such as F03, its folder, a file in it, or its name')
    .option('--max-retries <n>', 'fix cycles allowed, or "unlimited"; 0 is none (default: 3)', retries)
    .option('--pause', 'wait between plan groups and between cycles')
    .option('--keep-env', 'if the run does not succeed, leave its environment running')
    .option('--progress-path <file>', 'the progress file (default: the nearest prd_progress.json)')
    .option('--only-phases <list>', 'build only these groups, such as 1,2, and do not evaluate', numberList)
    .option('--no-pr', 'do not merge, push or open a pull request')
    .option('--ignore-deps', 'start even if a feature that it depends on is not done');
  withSharedFlags(feature).action(async (words: string[], flags) => {
    process.exitCode = await (await import('./commands/feature.ts')).feature(words.join(' '), {
      ...flags,
      commandLine,
    });
  });

  const steps = program
    .command('steps')
    .summary('build a step plan, one checkpoint at a time')
    .description('Builds a step plan from its first unmarked step to the end of that phase. Run it again to go on.')
    .argument('<plan>', 'a markdown file with a Steps section')
    .option('--continue', 'go past every checkpoint')
    .addOption(
      new Option('--finalize', 'only judge the acceptance criteria, and write the Completion Report').conflicts(
        'continue',
      ),
    )
    .option('--max-attempts <n>', 'failed verdicts allowed per phase; 0 is unlimited (default: 3)', wholeNumber(0))
    .option('--commit', 'commit each phase that passes')
    .option('--allow-red', 'start even if the checks already fail');
  withSharedFlags(steps).action(async (plan: string, flags) => {
    process.exitCode = await (await import('./commands/steps.ts')).steps(plan, { ...flags, commandLine });
  });

  program
    .command('render')
    .description('draw a step plan or a phase file as one HTML page')
    .argument('<file>', 'the plan; or with --extract, the page')
    .option('-o, --output <file>', 'where to write it; - is stdout (default: beside the plan)')
    .option('--extract', "print a page's markdown again")
    .action(async (file: string, flags) => {
      process.exitCode = await (await import('./commands/render.ts')).render(file, flags);
    });

  const verify = program
    .command('verify')
    .description('the verify gate alone, on work by anyone')
    .argument('<sprints...>', 'sprints of one phase, such as 4.2')
    .option('--base <ref>', "what to compare with (default: the open wave's base, else HEAD at low confidence)")
    .option('--fix', 'let the implementer mend the failures, and verify again')
    .option('--sync', 'tick the sprints if they pass')
    .option('--strict', 'only PASS counts')
    .option('--max-attempts <n>', 'failed verdicts allowed with --fix (default: 3)', wholeNumber(0));
  withSharedFlags(verify).action(async (targets: string[], flags) => {
    process.exitCode = await (await import('./commands/verify.ts')).verify(targets, { ...flags, commandLine });
  });

  const finish = program
    .command('finish')
    .description("commit a phase's worktree, and merge it back")
    .argument('<phase>', 'a phase that was run with --worktree', wholeNumber(0))
    .option('--cleanup', 'remove the worktree and its branch once they are merged');
  // It takes a run's flags so that they can be repeated, and its help shows those that it uses.
  for (const option of withSharedFlags(finish).option('--worktree').option('--merge').options)
    option.hideHelp(!['cleanup', 'check', 'check-timeout', 'json', 'yes'].includes(option.name()));
  finish.action(async (phase: number, flags) => {
    process.exitCode = await (await import('./commands/finish.ts')).finish(phase, { ...flags, commandLine });
  });

  program
    .command('check')
    .description('lint plans and the config, with no agent')
    .argument('[files...]', 'plan files; the default is every plan of the project')
    .option('--json', 'print one JSON object')
    .action(async (files: string[], flags) => {
      process.exitCode = await (await import('./commands/check.ts')).check(files, flags);
    });

  program
    .command('report')
    .description("print the last run's report again")
    .option('--json', 'print one JSON object')
    .action(async (flags) => {
      process.exitCode = await (await import('./commands/report.ts')).report(flags);
    });

  program
    .command('diff')
    .description('show what a sprint or a task changed')
    .argument('<unit>', 'a sprint such as 4.2, or a task')
    .option('--stat', 'only the files and their sizes')
    .action(async (unit: string, flags) => {
      process.exitCode = await (await import('./commands/diff.ts')).diff(unit, flags);
    });

  program
    .command('undo')
    .description('take back the last wave, ticks included')
    .option('--json', 'print one JSON object')
    .action(async (flags) => {
      process.exitCode = await (await import('./commands/undo.ts')).undo({ ...flags, commandLine });
    });

  program
    .command('abandon')
    .description('give up the open wave, and park its changes on a branch')
    .option('--keep', "leave the wave's changes in the tree, as your own")
    .option('--json', 'print one JSON object')
    .action(async (flags) => {
      process.exitCode = await (await import('./commands/abandon.ts')).abandon({ ...flags, commandLine });
    });

  program
    .command('demo')
    .description('run a real phase on a small sample project, with no key')
    .argument('[dir]', 'where to make the project; the default is a temporary folder')
    .option('--agent <name>', 'build it with a real agent instead of the script')
    .option('--model <model>', "that agent's model")
    .option('--verbose', 'stream what the agents do')
    .option('--json', 'print one JSON object on stdout, and progress on stderr')
    .action(async (dir: string | undefined, flags) => {
      process.exitCode = await (await import('./commands/demo.ts')).demo(dir, flags);
    });

  for (const command of [program, ...program.commands])
    command.option('-C <dir>', 'run as if started in this folder', changeFolder);
  return program.addHelpText('after', () => `\nFlags of a run:\n${run.helpInformation().split('Options:\n')[1]}`);
}

function changeFolder(dir: string): string {
  try {
    process.chdir(dir);
    return dir;
  } catch (error) {
    throw new UserError('usage', {
      message: `Cannot run in ${dir}: ${errorMessage(error)}`,
      hint: 'Give -C a folder that exists.',
    });
  }
}

function refuseMistyped(program: Command, word: string): void {
  const meant = /^\d/.test(word)
    ? undefined
    : nearest(
        word,
        program.commands.map((command) => command.name()),
      );
  if (meant)
    throw new UserError('usage', {
      message: `There is no command "${word}".`,
      hint: `Did you mean \`phase-run ${meant}\`?`,
    });
}
