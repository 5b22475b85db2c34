import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { delimiter, join } from 'node:path';

/** Gives this process a free PORT and the worktree's virtual environment, which agents and checks inherit. */
export async function enterEnvironment(appRoot: string): Promise<void> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  process.env.PORT = String((server.address() as AddressInfo).port);
  await once(server.close(), 'close');
  const venv = join(appRoot, '.venv');
  if (!existsSync(join(venv, 'bin'))) return;
  process.env.VIRTUAL_ENV = venv;
  process.env.PATH = [join(venv, 'bin'), process.env.PATH].join(delimiter);
}
