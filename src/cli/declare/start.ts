import type { Command } from 'commander';
import { withAgentFlags, withTemporalFlags } from '../flags.ts';
import { lazyAction } from './action.ts';

/** The commands that set a project up, and write or check its plans. */
export function declareStart(program: Command): void {
  program.commandsGroup('Get started:');
  program
    .command('demo')
    .description('run a real phase on a small sample project, with no API key')
    .argument('[dir]', 'where to make the project; the default is a temporary folder')
    .option('--no-run', 'only make the project, to follow the tutorial in it')
    .option('--agent <name>', 'build it with a real agent instead of the script')
    .option('--model <model>', "that agent's model")
    .option('--verbose', 'stream what the agents do')
    .option('--json', 'print one JSON object on stdout, and progress on stderr')
    .action(lazyAction(async () => (await import('../commands/demo.ts')).demo));

  program
    .command('init')
    .summary('write a config, and a plan template if there is no plan')
    .description(
      'Detects the stack and the agents, and writes phase-run.yaml and a plan template. It overwrites nothing.',
    )
    .option('--json', 'print one JSON object')
    .action(lazyAction(async () => (await import('../commands/init.ts')).init));

  const doctor = program
    .command('doctor')
    .summary('check git, the agents, the checks, the browser and the plans')
    .description('Checks what a run needs, and says how to fix each problem. It spends no tokens.')
    .option('--json', 'print one JSON object');
  withTemporalFlags(doctor, 'check this Temporal server and its workers too')
    .option('--no-temporal', 'check for a run on this machine, whatever the config says')
    .action(lazyAction(async () => (await import('../commands/doctor.ts')).doctor));

  const draft = program
    .command('new')
    .summary('have an agent draft the next phase file')
    .description(
      'Has an agent read the repository and draft the next phase file, and shows its waves. It builds nothing.',
    )
    .argument('[what...]', 'what to build')
    .option('--from <file>', 'a document that says what to build');
  withAgentFlags(draft).action(lazyAction(async () => (await import('../commands/new.ts')).draftPhase));

  program
    .command('check')
    .description('lint plans and the config, with no agent')
    .argument('[files...]', 'plan files; the default is every plan of the project')
    .option('--json', 'print one JSON object')
    .action(lazyAction(async () => (await import('../commands/check.ts')).check));

  program
    .command('render')
    .description('draw a step plan or a phase file as one HTML page')
    .argument('<file>', 'the plan, or the number of a phase; with --extract, the page')
    .option('-o, --output <file>', 'where to write it; - is stdout (default: beside the plan)')
    .option('--extract', 'print the markdown that a page was made from')
    .action(lazyAction(async () => (await import('../commands/render.ts')).render));

  const skills = program
    .command('skills')
    .description('teach your interactive agent this CLI, or copy a prompt to edit');
  skills
    .command('install')
    .description('put a skill into the project that teaches an agent to write phase files and drive this CLI')
    .action(lazyAction(async () => (await import('../commands/skills.ts')).install));
  skills
    .command('eject')
    .description("copy a role's prompt into .phase-run/skills/, where runs use it in place of the built-in one")
    .argument('<role>', 'such as implement or review')
    .action(lazyAction(async () => (await import('../commands/skills.ts')).eject));
}
