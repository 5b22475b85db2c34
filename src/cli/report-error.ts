import { CommanderError } from 'commander';
import { UserError } from '../system/errors.ts';
import { mask } from '../system/mask.ts';
import { problemText } from '../views/problems.ts';
import { asUserError, unforeseen } from './endings.ts';

/** Prints an error that came before any run began, and returns the exit code. */
export function reportError(error: unknown, json: boolean): number {
  const known =
    error instanceof CommanderError
      ? new UserError('usage', { message: error.message.replace(/^error: /, ''), hint: 'See `phase-run --help`.' })
      : asUserError(error);
  const problems = known?.problems ?? [unforeseen(error)];
  const exitCode = known?.exitCode ?? 1;
  for (const problem of problems)
    process.stderr.write(`${mask(problemText(problem, 'error', process.cwd())).trimEnd()}\n`);
  if (json) {
    const status = exitCode === 2 ? 'error' : 'failed';
    process.stdout.write(`${mask(JSON.stringify({ status, exitCode, errors: problems }))}\n`);
  }
  return exitCode;
}
