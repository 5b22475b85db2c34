import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { errorMessage, UserError } from '../system/errors.ts';

export interface ConfigFile {
  file: string;
  bytes: Buffer;
}

let isIgnored = false;
let atStart: ConfigFile | null | undefined;

export function userConfigPath(): string {
  const configured = process.env.XDG_CONFIG_HOME ?? '';
  return join(isAbsolute(configured) ? configured : join(homedir(), '.config'), 'phase-run', 'config.yaml');
}

/** The user's own config as this process first found it, so that no agent's edit reaches a later step of the command. */
export function userConfig(): ConfigFile | null {
  if (atStart === undefined) atStart = userConfigNow();
  return atStart;
}

export function userConfigNow(): ConfigFile | null {
  return isIgnored ? null : readConfigFile(userConfigPath());
}

/** For a command that must behave the same for everyone. */
export function ignoreUserConfig(): void {
  isIgnored = true;
}

export function readConfigFile(file: string): ConfigFile | null {
  try {
    return existsSync(file) ? { file, bytes: readFileSync(file) } : null;
  } catch (cause) {
    const message = `Cannot read the config: ${errorMessage(cause)}`;
    throw new UserError('config', { file, message, hint: 'Make it a readable file, or remove it.' }, { cause });
  }
}
