import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Env } from '../../system/process/spec.ts';
import { findProgram } from '../../system/programs.ts';

const NAMES = ['google-chrome', 'google-chrome-stable', 'chromium', 'chromium-browser', 'chrome'];

/** The path of the user's Chrome or Chromium. `configured` is `ui.browser`, which nothing stands in for. */
export function findBrowser(configured?: string, env?: Env): string | null {
  if (configured) return findProgram(configured.replace(/^~(?=[/\\])/, homedir), env);
  for (const candidate of [...NAMES, ...usualPaths()]) {
    const found = findProgram(candidate, env);
    if (found) return found;
  }
  return null;
}

function usualPaths(): string[] {
  if (process.platform === 'darwin') {
    return ['/Applications', join(homedir(), 'Applications')].flatMap((folder) =>
      ['Google Chrome', 'Chromium'].map((app) => join(folder, `${app}.app`, 'Contents', 'MacOS', app)),
    );
  }
  if (process.platform === 'win32') {
    const folders = ['LOCALAPPDATA', 'PROGRAMFILES', 'PROGRAMFILES(X86)'].flatMap((name) => process.env[name] ?? []);
    return folders.flatMap((folder) =>
      ['Google/Chrome', 'Chromium'].map((app) => join(folder, app, 'Application', 'chrome.exe')),
    );
  }
  const folders = ['/usr/bin', '/usr/local/bin', '/snap/bin'];
  return ['/opt/google/chrome/chrome', ...folders.flatMap((folder) => NAMES.map((name) => join(folder, name)))];
}
