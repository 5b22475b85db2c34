import { type Command, Option } from 'commander';
import { withoutRepoPassword } from '../../git/remotes/url.ts';
import { UserError } from '../../system/errors.ts';
import { nearest } from '../../system/suggest.ts';
import { shellJoin } from '../../system/text.ts';
import { givenFlags, wholeNumber, withVerifyFlags, withWorkerFlags } from '../flags.ts';
import { lazyAction } from './action.ts';

const AGENT_FLAGS = [
  'agent',
  'model',
  'agentCommand',
  'note',
  'maxCost',
  'maxTokens',
  'maxTime',
  'wait',
  'timeout',
  'idleTimeout',
  'verbose',
];

/** The commands that work on phase files. */
export function declarePhases(program: Command): void {
  program.commandsGroup('Build a plan:');
  const run = program
    .command('run', { isDefault: true })
    .summary('build phases or sprints (the default: `phase-run 4`)')
    .description('Builds a phase, one sprint or several phases. Run it again to resume.')
    .argument('[targets...]', 'phases such as 4, or sprints such as 4.2')
    .option('--from <sprint>', 'start at this sprint')
    .option('--to <sprint>', 'stop after this sprint')
    .option('--strict', 'treat warnings, and minor findings that a retry could fix, as failures')
    .option(
      '--max-attempts <n>',
      'how many times a wave may fail each gate; 0 is unlimited (default: 3)',
      wholeNumber(0),
    )
    .option('--isolate', 'build each sprint in a workspace of its own, and land it through a merge queue')
    .option('--no-isolate', 'build in the checkout, in waves, whatever the config says')
    .option('--parallel <n>', 'the most sprints that run at once (default: 3)', wholeNumber(1))
    .addOption(new Option('--sequential', 'one sprint at a time').conflicts('parallel'))
    .addOption(
      new Option(
        '--on-blocked <choice>',
        'when a task is BLOCKED, stop, or mark it DEFERRED, CUT or MANUAL and go on',
      ).choices(['stop', 'defer', 'cut', 'manual']),
    )
    .option('--worktree', 'build the phase in a git worktree of its own, so that another can run beside it')
    .option('--merge', 'with --worktree: merge the phase back once it has passed')
    .option('--resolve', 'with --worktree: have an agent resolve the conflicts of that merge')
    .option('--cleanup', 'with --worktree: remove the worktree and its branch once they are merged')
    .option('--keep-going', 'move the work of a failed sprint to a branch (park it), skip what is blocked, and go on')
    .option('--retry-parked', 'try parked sprints again')
    .option('--commit', 'commit each wave, or each isolated sprint, that passes')
    .addOption(
      new Option('--pr', 'commit on a branch, push it, and open or update a pull request')
        .implies({ commit: true })
        .conflicts('merge'),
    )
    .option('--require-approval', 'show each sprint that has passed, for you to accept or send back with a note')
    .option('--no-wave-test', 'do not test UI waves in a browser')
    .option('--no-design-check', 'do not bring docs/design/ up to date with the published design')
    .option('--allow-red', 'start even if the checks already fail; only new failures count')
    .option('--ignore-deps', 'start even if a dependency is not finished')
    .option('--continue', 'go on to the next phase without asking');
  // This comes before the flags are read, since those of the command that was meant are unknown to a run.
  program.hook('preSubcommand', (_, command) => {
    const [word = 'run'] = program.args;
    if (command === run && word !== 'run') refuseCommandWord(program, word);
  });
  withVerifyFlags(withWorkerFlags(run)).action(async (targets: string[], flags) => {
    if (targets.length === 0) {
      refuseBareFlags(run);
      process.exitCode = await (await import('../commands/status.ts')).status(flags);
      return;
    }
    for (const target of targets) refuseCommandWord(program, target);
    const forWorktree = ['merge', 'resolve', 'cleanup'].find((name) => flags[name]);
    if (forWorktree && !flags.worktree)
      throw new UserError('usage', {
        message: `--${forWorktree} is for a run in a worktree.`,
        hint: 'Add --worktree, or leave it out.',
      });
    const flagArgs = withoutRepoPassword(givenFlags(run, ['from', 'to', 'retryParked']));
    process.exitCode = await (await import('../commands/phase.ts')).runPhases(targets, {
      ...flags,
      flagArgs,
      agentArgs: agentArgs(run),
    });
  });

  const verify = program
    .command('verify')
    .description('check and review work that is already written, by you or by an agent')
    .argument('<sprints...>', 'sprints of one phase, such as 4.2')
    .option(
      '--base <ref>',
      'the commit to compare the work with (default: where the unfinished wave began, or else HEAD)',
    )
    .option('--fix', 'have an agent fix the failures, and verify again')
    .option('--sync', 'tick the sprints if they pass')
    .option('--strict', 'fail on a PARTIAL result too')
    .option('--max-attempts <n>', 'with --fix: how many times the work may fail (default: 3)', wholeNumber(0));
  withVerifyFlags(verify).action(lazyAction(async () => (await import('../commands/verify.ts')).verify));

  program
    .command('pr')
    .description('push finished work, and open or update its pull request')
    .argument('[phase]', 'a phase (default: the phase or task list that was last worked on)', wholeNumber(0))
    .option('--yes', 'accept a change that was made to your own config during a run')
    .option('--json', 'print one JSON object')
    .action(lazyAction(async () => (await import('../commands/pr.ts')).pr));

  const finish = program
    .command('finish')
    .description('commit the worktree of a phase or a task list, and merge it back')
    .argument(
      '[phase]',
      'the phase, or the name of the task list, that was run with --worktree (default: the only worktree)',
    )
    .option('--resolve', 'have an agent resolve conflicts; the checks must then pass')
    .option('--cleanup', 'remove the worktree and its branch once they are merged');
  // `finish` accepts all of a run's flags, so that they can be repeated. Its help shows only those that it uses.
  for (const option of withVerifyFlags(finish).option('--worktree').option('--merge').options)
    option.hideHelp(
      !['resolve', 'cleanup', 'check', 'check-timeout', 'json', 'yes'].includes(option.name()) &&
        !AGENT_FLAGS.includes(option.attributeName()),
    );
  finish.action(
    lazyAction(async () => {
      const command = await import('../commands/finish.ts');
      return (name: string | undefined, flags: object) =>
        command.finish(name, { ...flags, agentArgs: agentArgs(finish) });
    }),
  );
}

/** The flags for `--resolve` that the user gave. */
function agentArgs(command: Command): string[] {
  const all = [...(command.parent?.options ?? []), ...command.options].map((option) => option.attributeName());
  return givenFlags(
    command,
    all.filter((name) => !AGENT_FLAGS.includes(name)),
  );
}

/** With no phase, the command is `status`, which takes none of a run's flags. */
function refuseBareFlags(run: Command): void {
  const flags = shellJoin(givenFlags(run, ['json', 'C']));
  if (flags)
    throw new UserError('usage', {
      message: 'Name the phase to build.',
      hint: `For example: phase-run 1 ${flags}\n\`phase-run status\` lists the plans.`,
    });
}

/** Words that people try for a command of another name. */
const SYNONYMS = new Map([
  ...['pause', 'cancel', 'abort', 'kill', 'quit'].map((word) => [word, 'stop'] as const),
  ...['resume', 'start', 'build'].map((word) => [word, 'run'] as const),
  ['retry', 'redo'],
  ['revert', 'undo'],
]);

/** A phase or a sprint starts with a digit, so any other word was meant as a command. */
function refuseCommandWord(program: Command, word: string): void {
  if (/^[\d-]/.test(word)) return;
  const names = program.commands.map((command) => command.name());
  if (names.includes(word))
    throw new UserError('usage', {
      message: `"${word}" is a command, so it must come first.`,
      hint: `See \`phase-run ${word} --help\`.`,
    });
  const meant = SYNONYMS.get(word) ?? nearest(word, names);
  throw new UserError('usage', {
    message: meant ? `There is no command "${word}".` : `"${word}" is not a phase or a sprint, nor a command.`,
    hint: meant
      ? `Did you mean \`phase-run ${meant}\`?`
      : 'Name a phase as 4, or a sprint as 4.2. `phase-run --help` lists the commands.',
  });
}
