import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { cacheFolder } from '../project/folders.ts';
import { UserError } from '../system/errors.ts';
import { digest } from '../system/hash.ts';
import { bundledFile } from '../system/package.ts';
import { runProcess } from '../system/process/run.ts';

const TIMEOUT_MS = 5 * 60_000;

/** The file that holds the workflows with the installed SDK's runtime. It is made once for each version of either. */
export async function workflowBundle(): Promise<string> {
  const [source = '', bundler = ''] = ['temporal-workflows.js', 'bundle-workflows.js'].map(bundledFile);
  const { version } = createRequire(import.meta.url)('@temporalio/worker/package.json') as { version: string };
  const folder = join(cacheFolder(), 'workflows');
  const file = join(folder, `${version}-${digest(readFileSync(source))}.js`);
  if (existsSync(file)) return file;
  mkdirSync(folder, { recursive: true });
  const command = [process.execPath, bundler, source, file];
  const { exitCode, stderr } = await runProcess({ command, cwd: folder, timeoutMs: TIMEOUT_MS });
  if (exitCode === 0) return file;
  throw new UserError('install', {
    message: `Temporal could not bundle phase-run's workflows: ${stderr.trim().slice(-2000)}`,
    hint: 'Install the same version of @temporalio/worker and @temporalio/workflow beside phase-run.',
  });
}
