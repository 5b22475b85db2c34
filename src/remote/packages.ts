import manifest from '../../package.json' with { type: 'json' };
import { errorCode, UserError } from '../system/errors.ts';

// The Temporal packages are optional, so nothing imports the files that use them except through here.

const FOR_A_RUN = ['client', 'envconfig'];

export function loadClient(): Promise<typeof import('./client.ts')> {
  return import('./client.ts').catch(explainMissing('--temporal', FOR_A_RUN));
}

export function loadWorker(): Promise<typeof import('./worker.ts')> {
  return import('./worker.ts').catch(explainMissing('A worker', [...FOR_A_RUN, 'worker', 'workflow', 'activity']));
}

function explainMissing(who: string, names: string[]): (error: unknown) => never {
  const ranges: Record<string, string> = manifest.peerDependencies;
  const packages = names.map((name) => `@temporalio/${name}`).map((name) => `'${name}@${ranges[name]}'`);
  return (error) => {
    if (!errorCode(error)?.endsWith('MODULE_NOT_FOUND')) throw error;
    throw new UserError('usage', {
      message: `${who} needs Temporal's packages, which are not installed.`,
      hint: `Install them beside phase-run (without -g, if it is a dependency of your project):\nnpm install -g ${packages.join(' ')}`,
    });
  };
}
