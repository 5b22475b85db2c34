import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { freePort } from '../system/ports.ts';

/** Gives this process a free PORT and the worktree's virtual environment, which agents and checks inherit. */
export async function enterEnvironment(appRoot: string): Promise<void> {
  process.env.PORT = String(await freePort());
  const venv = join(appRoot, '.venv');
  if (!existsSync(join(venv, 'bin'))) return;
  process.env.VIRTUAL_ENV = venv;
  process.env.PATH = [join(venv, 'bin'), process.env.PATH].join(delimiter);
}
