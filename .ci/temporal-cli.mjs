// The `temporal` CLI, for the tests and the benchmark of workers.
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';

const INSTALLED = fileURLToPath(new URL('../node_modules/.cache/temporal-cli', import.meta.url));

/** The path of the CLI. If it is missing, it is installed from conda-forge, or else downloaded by Temporal's SDK. */
export async function temporalCli() {
  const program = join(INSTALLED, 'bin', 'temporal');
  if (!onPath('temporal') && !existsSync(program)) await install(program);
  return onPath('temporal') ?? program;
}

function onPath(name) {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);
}

async function install(program) {
  mkdirSync(join(INSTALLED, '..'), { recursive: true });
  const draft = mkdtempSync(`${INSTALLED}-`);
  try {
    await (onPath('micromamba') ? fromCondaForge : fromTemporal)(join(draft, 'cli'));
    renameSync(join(draft, 'cli'), INSTALLED);
  } catch (cause) {
    if (!existsSync(program))
      throw new Error('Could not install the temporal CLI. Put it on PATH: https://docs.temporal.io/cli#install', {
        cause,
      });
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

function fromCondaForge(prefix) {
  const channel = ['--override-channels', '-c', 'conda-forge'];
  return execa('micromamba', ['create', '-y', '-q', '-p', prefix, ...channel, 'temporalio-cli']);
}

async function fromTemporal(prefix) {
  const downloadDir = join(prefix, 'bin');
  mkdirSync(downloadDir, { recursive: true });
  const { TestWorkflowEnvironment } = await import('@temporalio/testing');
  const environment = await TestWorkflowEnvironment.createLocal({
    server: { executable: { type: 'cached-download', downloadDir } },
  });
  await environment.teardown();
  renameSync(join(downloadDir, readdirSync(downloadDir)[0]), join(downloadDir, 'temporal'));
}
