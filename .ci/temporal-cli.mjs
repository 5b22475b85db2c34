// The `temporal` CLI, for the tests and the benchmark of workers.
import { mkdirSync, readdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { cachedFolder, findProgram, install } from './install.mjs';

/** The path of the CLI. If it is missing, it is installed from conda-forge, or else downloaded by Temporal's SDK. */
export async function temporalCli() {
  return findProgram('temporal') ?? join(await cachedFolder('temporal-cli', installInto), 'bin', 'temporal');
}

function installInto(prefix) {
  return (findProgram('micromamba') ? fromCondaForge : fromTemporal)(prefix).catch(({ message }) => {
    throw new Error(`${message}\nPut the temporal CLI on PATH: https://docs.temporal.io/cli#install`);
  });
}

function fromCondaForge(prefix) {
  const channel = ['--override-channels', '-c', 'conda-forge'];
  return install('the temporal CLI', 'micromamba', ['create', '-y', '-q', '-p', prefix, ...channel, 'temporalio-cli']);
}

async function fromTemporal(prefix) {
  console.error("Installing the temporal CLI with Temporal's SDK");
  const downloadDir = join(prefix, 'bin');
  mkdirSync(downloadDir, { recursive: true });
  const { TestWorkflowEnvironment } = await import('@temporalio/testing');
  const environment = await TestWorkflowEnvironment.createLocal({
    server: { executable: { type: 'cached-download', downloadDir } },
  });
  await environment.teardown();
  renameSync(join(downloadDir, readdirSync(downloadDir)[0]), join(downloadDir, 'temporal'));
}
