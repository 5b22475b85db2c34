import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../system/errors.ts';
import { type ConfigLayer, mergeLayers } from './config-merge.ts';
import type { Config } from './schema.ts';
import { readConfigFile, userConfig } from './user-config.ts';

export type { Config };

export const CONFIG_FILE = 'phase-run.yaml';
const MISNAMED = 'phase-run.yml';

/** The workspace's config over the user's own. Throws a UserError that locates every problem in them. */
export async function loadConfig(workspaceRoot: string, builtInAgents?: string[]): Promise<Config> {
  return mergeLayers(await loadLayers(workspaceRoot, builtInAgents));
}

/** The config files that exist, the user's first. */
export async function loadLayers(workspaceRoot: string, builtInAgents?: string[]): Promise<ConfigLayer[]> {
  const own = readConfigFile(join(workspaceRoot, CONFIG_FILE));
  const misnamed = join(workspaceRoot, MISNAMED);
  if (!own && existsSync(misnamed)) {
    const message = `The config file must be named ${CONFIG_FILE}.`;
    throw new UserError('config', { file: misnamed, message, hint: `Rename ${MISNAMED} to ${CONFIG_FILE}.` });
  }
  const files = [userConfig(), own].filter((file) => file !== null);
  if (files.length === 0) return [];
  // yaml and zod take longer to load than the rest of a start-up.
  const { parseLayers } = await import('./config-parse.ts');
  return parseLayers(files, builtInAgents);
}
