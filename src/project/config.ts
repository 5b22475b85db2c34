import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { errorMessage, UserError } from '../system/errors.ts';
import type { Config } from './schema.ts';

export type { Config };

export const CONFIG_FILE = 'phase-run.yaml';
const MISNAMED = 'phase-run.yml';

/** The workspace's config, or an empty one. Throws a UserError that locates every problem in the file. */
export async function loadConfig(workspaceRoot: string, builtInAgents?: string[]): Promise<Config> {
  const file = join(workspaceRoot, CONFIG_FILE);
  if (!existsSync(file)) {
    const misnamed = join(workspaceRoot, MISNAMED);
    if (!existsSync(misnamed)) return {};
    const message = `The config file must be named ${CONFIG_FILE}.`;
    throw new UserError('config', { file: misnamed, message, hint: `Rename ${MISNAMED} to ${CONFIG_FILE}.` });
  }
  const bytes = readConfig(file);
  // yaml and zod take longer to load than the rest of a start-up.
  const { parseConfig } = await import('./config-parse.ts');
  return parseConfig(bytes, file, builtInAgents);
}

function readConfig(file: string): Buffer {
  try {
    return readFileSync(file);
  } catch (cause) {
    const message = `Cannot read the config: ${errorMessage(cause)}`;
    throw new UserError('config', { file, message, hint: 'Make it a readable file, or remove it.' }, { cause });
  }
}
