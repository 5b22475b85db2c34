import { UserError } from '../../system/errors.ts';
import { readIfExists } from '../../system/files.ts';

/** Reads a JSON file of a store; null if there is none. One that `fits` refuses is an error that names `what` it is. */
export function readStored<T>(file: string, fits: (value: T) => boolean, what: string, hint: string): T | null {
  const text = readIfExists(file)?.toString();
  if (text === undefined) return null;
  try {
    const value = JSON.parse(text) as T;
    if (fits(value)) return value;
  } catch {
    // The error below says what to do.
  }
  throw new UserError('usage', { file, message: `${what} is damaged, or comes from a newer phase-run.`, hint });
}
