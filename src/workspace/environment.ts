import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { freePort } from '../system/ports.ts';
import type { Env } from '../system/process/spec.ts';

/** The environment of a worktree's commands: a free PORT, and its Python virtual environment if it has one. */
export async function worktreeEnv(appRoot: string): Promise<Env> {
  const PORT = String(await freePort());
  const venv = join(appRoot, '.venv');
  if (!existsSync(join(venv, 'bin'))) return { PORT };
  return { PORT, VIRTUAL_ENV: venv, PATH: [join(venv, 'bin'), process.env.PATH].join(delimiter) };
}
