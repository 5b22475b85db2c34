import { CommanderError } from 'commander';
import { buildProgram } from './program.ts';

/** Runs one command line, and sets the exit code. */
export async function main(argv: string[], bin?: string): Promise<void> {
  // If the event loop empties before the command has finished, exit with a failure.
  const unfinished = (): void => {
    process.exitCode ??= 13;
  };
  process.once('beforeExit', unfinished);
  try {
    await buildProgram(argv, bin).hook('preAction', ignoreClosedOutput).parseAsync(argv, { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return;
    ignoreClosedOutput();
    const { reportError } = await import('./report-error.ts');
    process.exitCode = reportError(error, argv.includes('--json'));
  } finally {
    process.off('beforeExit', unfinished);
  }
}

/** A closed pipe or a terminal that has gone does not end a run. */
function ignoreClosedOutput(): void {
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
}
