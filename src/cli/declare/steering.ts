import type { Command } from 'commander';
import { lazyAction } from './action.ts';

const UNIT = 'a sprint such as 4.2, or a task';
const PLAN = ['--plan <path>', 'the plan that holds the unit, if several have one with its id'] as const;

/** The commands that steer a run from another terminal. */
export function declareSteering(program: Command): void {
  program.commandsGroup('Steer a run:');
  program
    .command('stop')
    .summary('pause once the work under way has landed')
    .description(
      'Asks the live run to pause. It finishes and lands the work under way, starts nothing new, and exits with code 3.',
    )
    .option('--now', 'interrupt it, as Ctrl-C does')
    .action(lazyAction(async () => (await import('../commands/steer.ts')).stop));

  program
    .command('note')
    .summary("tell a unit's implementer something")
    .description(
      "Sends a note to a unit's implementer and reviewer before the unit is ticked. If no run is live, the note waits for the next one.",
    )
    .argument('<unit>', UNIT)
    .argument('<text...>', 'what to tell it')
    .option(...PLAN)
    .action(lazyAction(async () => (await import('../commands/steer.ts')).note));

  program
    .command('skip')
    .summary('leave a unit out of the live run')
    .description(
      'Leaves the unit and its dependents out of the live run. Any work already done on it is parked on a branch.',
    )
    .argument('<unit>', UNIT)
    .option(...PLAN)
    .action(lazyAction(async () => (await import('../commands/steer.ts')).skip));
}
