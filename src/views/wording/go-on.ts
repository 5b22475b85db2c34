import { abandonCommand, commandText, withoutFlag } from '../../state/resume-command.ts';
import type { RunSummary } from '../../state/run-summary.ts';
import { plain } from '../../system/text.ts';
import { table } from '../format.ts';
import { type Message, section, stepMessage } from './passage.ts';
import { wordsOf } from './workflows.ts';

export type Choice = [how: string, effect: string];

/** The close of an ending: the choices, and under `lead` the command that resumes. */
export function goOn({ command }: Pick<RunSummary, 'command'>, lead: string, choices: Choice[] = []): Message[] {
  return [
    ...section('heading', 'Choices', table(choices)),
    ...(command ? [stepMessage({ lead, command: plain(commandText(command)) })] : []),
  ];
}

/** A command that the user may want, though nothing waits for it. */
export function offer({ command }: Pick<RunSummary, 'command'>, lead: string): Message[] {
  return section('heading', lead, command ? [plain(commandText(command))] : []);
}

/** The run's command, less the flag that held it back. */
export function without({ command }: RunSummary, flag: string, hasValue = false): Pick<RunSummary, 'command'> {
  return { command: command && withoutFlag(command, flag, hasValue) };
}

export function abandonChoice({ workflow, command, root, isolated }: RunSummary): Choice {
  const abandon = abandonCommand(command ?? { argv: [] }, root);
  const { unit, wave } = wordsOf(workflow);
  if (isolated)
    return [abandon, `give up each open ${unit} and park it on a branch; --keep merges it into your checkout instead`];
  return [`${abandon} --keep`, `give up the ${wave}, and keep its changes as your own`];
}
