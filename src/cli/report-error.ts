import { CommanderError } from 'commander';
import { UserError } from '../system/errors.ts';
import { mask } from '../system/mask.ts';
import { problemText } from '../views/problems.ts';
import { asUserError, internalProblem } from './endings.ts';

/** Prints an error that came before any run began, and returns the exit code. */
export function reportError(error: unknown, json: boolean): number {
  const known = error instanceof CommanderError ? usageError(error) : asUserError(error);
  const problems = known?.problems ?? [internalProblem(error)];
  const exitCode = known?.exitCode ?? 1;
  for (const problem of problems)
    process.stderr.write(`${mask(problemText(problem, 'error', process.cwd())).trimEnd()}\n`);
  if (json) {
    const status = exitCode === 2 ? 'error' : 'failed';
    process.stdout.write(`${mask(JSON.stringify({ status, exitCode, errors: problems }))}\n`);
  }
  return exitCode;
}

function usageError(error: CommanderError & { command?: string }): UserError {
  const [, cause = '', guess] = /^(?:error: )?([\s\S]*?)(?:\n\((Did you mean .*)\))?$/.exec(error.message) ?? [];
  const help = `See \`${error.command ?? 'phase-run'} --help\`.`;
  // Commander has printed the help of a command that needs a subcommand.
  const message = error.code === 'commander.help' ? 'Name one of these commands.' : cause;
  return new UserError('usage', { message, hint: guess ? `${guess}\n${help}` : help });
}
