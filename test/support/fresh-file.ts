// One worker process runs many test files, which spares most of a second for each. This keeps the files apart.
import { join } from 'node:path';
import { afterAll, vi } from 'vitest';

// A test that opens a project in this process must not read the config of whoever runs it.
process.env.XDG_CONFIG_HOME = join(import.meta.dirname, 'no-config');
const env = { ...process.env };

afterAll(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
  vi.unstubAllGlobals();
  vi.unstubAllEnvs();
  for (const name of Object.keys(process.env)) if (!(name in env)) delete process.env[name];
  Object.assign(process.env, env);
  // The next file gets modules of its own, with nothing cached in them.
  vi.resetModules();
});
