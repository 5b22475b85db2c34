import { loadClientConnectConfig } from '@temporalio/envconfig';
import { errorMessage, UserError } from '../system/errors.ts';
import { oneLine } from '../system/text.ts';

export interface Server {
  address: string;
  /** Without it, Temporal's own settings name the namespace. */
  namespace?: string;
}

type Settings = ReturnType<typeof loadClientConnectConfig>['connectionOptions'];

/** TLS and the API key come from Temporal's environment variables and its config file. */
export function connectionSettings({ address, namespace }: Server): { options: Settings; namespace: string } {
  try {
    const config = loadClientConnectConfig();
    return { options: { ...config.connectionOptions, address }, namespace: namespace ?? config.namespace ?? 'default' };
  } catch (error) {
    throw new UserError('config', {
      message: `Temporal's settings cannot be read: ${errorMessage(error)}`,
      hint: 'Check the TEMPORAL_* environment variables, and the files that they name.',
    });
  }
}

export function noServer(address: string, error: unknown): UserError {
  return new UserError('config', {
    message: `No Temporal server answers at ${address}: ${causeOf(error)}`,
    hint: 'Start one with `temporal server start-dev`. For TLS or an API key, set TEMPORAL_TLS or TEMPORAL_API_KEY.',
  });
}

/** Temporal wraps an error several times. The innermost one says what happened. */
export function causeOf(error: unknown): string {
  return error instanceof Error && error.cause ? causeOf(error.cause) : oneLine(errorMessage(error), 1000);
}
