import { UserError } from '../system/errors.ts';
import { findPlace, type Place } from './place.ts';

/** The place for a command that only looks: it asks nothing, and a broken config does not stop it. */
export async function lookAround(): Promise<Place> {
  const options = { cwd: process.cwd(), phases: true, chooseAppRoot: async () => '.' };
  try {
    return await findPlace(options);
  } catch (configError) {
    if (!(configError instanceof UserError) || configError.kind !== 'config') throw configError;
    return { ...(await findPlace({ ...options, withoutConfig: true })), configError };
  }
}
