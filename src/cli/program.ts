import { Command, Help, type Option } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { withoutRepoPassword } from '../git/remotes/url.ts';
import { errorMessage, UserError } from '../system/errors.ts';
import { EXAMPLES } from './declare/examples.ts';
import { declarePhases } from './declare/phases.ts';
import { declareRecords } from './declare/records.ts';
import { declareRedo } from './declare/redo.ts';
import { declareStart } from './declare/start.ts';
import { declareSteering } from './declare/steering.ts';
import { declareWorkflows } from './declare/workflows.ts';
import { EVERYDAY, flagGroups } from './flag-groups.ts';

/** Every command and flag. Each command's code is loaded only when it runs, which keeps `--help` quick. */
export function buildProgram(argv: string[], bin = 'phase-run'): Command {
  // `work-phase` puts `work` before its arguments.
  const typed = bin === 'work-phase' ? [bin, ...argv.slice(1)] : [bin, ...argv];
  const program = new Command('phase-run')
    .description('Gets a markdown plan built by your coding agents, and verifies the result in code.')
    .usage('<phase or sprint…> [flags]\n       phase-run <command> [flags]')
    .version(manifest.version)
    .hook('preAction', (_, command) => void command.setOptionValue('argv', withoutRepoPassword(typed)))
    .enablePositionalOptions()
    .configureHelp({
      subcommandTerm: (command) => command.name(),
      visibleOptions: groupedOptions,
      // Headings follow the order of the items as shown, and not as declared.
      groupItems: (_, shown, headingOf) => new Help().groupItems(shown, shown, headingOf),
    })
    .configureOutput({ outputError: () => {} });
  declarePhases(program);
  declareWorkflows(program);
  declareRedo(program);
  declareSteering(program);
  declareRecords(program);
  declareStart(program);
  program.helpCommand(true);
  for (const command of allCommands(program)) {
    const name = fullName(command);
    command.option('-C <dir>', 'run as if started in this folder', changeFolder);
    command.addHelpText('after', () => examplesText(name));
    command.exitOverride((error) => {
      throw Object.assign(error, { command: name === 'phase-run run' ? 'phase-run' : name });
    });
  }
  const [run] = program.commands;
  return program.addHelpText('after', () => {
    const help = run?.helpInformation() ?? '';
    return `\nA run, such as \`phase-run 4\`, takes these flags.\n\n${help.slice(help.indexOf(EVERYDAY)).trimEnd()}`;
  });
}

function groupedOptions(command: Command): Option[] {
  const options = new Help().visibleOptions(command);
  const groups = flagGroups(command, options);
  if (!groups) return options;
  return [...groups].flatMap(([heading, members]) => members.map((option) => option.helpGroup(`${heading}:`)));
}

export function allCommands(command: Command): Command[] {
  return [command, ...command.commands.flatMap(allCommands)];
}

export function fullName(command: Command): string {
  return command.parent ? `${fullName(command.parent)} ${command.name()}` : command.name();
}

function examplesText(name: string): string {
  const examples = EXAMPLES[name] ?? [];
  return `\nExamples:\n${examples.map(([line, effect]) => `  # ${effect}\n  ${line}`).join('\n')}`;
}

function changeFolder(dir: string): string {
  try {
    process.chdir(dir);
    return dir;
  } catch (error) {
    throw new UserError('usage', {
      message: `Cannot run in ${dir}: ${errorMessage(error)}`,
      hint: 'Pass -C the path of a folder that exists.',
    });
  }
}
