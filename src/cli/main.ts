import { setFlagsFromString } from 'node:v8';
import { CommanderError } from 'commander';
import { buildProgram } from './program.ts';

/** Runs one command line, and sets the exit code. */
export async function main(argv: string[], bin?: string): Promise<void> {
  // By default V8 grows the young heap of a long run by some 50 MB, for no gain in speed.
  setFlagsFromString('--semi-space-growth-factor=1');
  // A closed pipe or a terminal that has gone does not end a run.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
  // If the event loop empties before the command has finished, exit with a failure.
  const unfinished = (): void => {
    process.exitCode ??= 13;
  };
  process.once('beforeExit', unfinished);
  try {
    await buildProgram(argv, bin).parseAsync(argv, { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return;
    const { reportError } = await import('./report-error.ts');
    process.exitCode = reportError(error, argv.includes('--json'));
  } finally {
    process.off('beforeExit', unfinished);
  }
}
