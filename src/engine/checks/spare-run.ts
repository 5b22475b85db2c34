import { delimiter, join } from 'node:path';
import { runChecks } from '../../gates/checks/run.ts';
import { NoWorkspace, type SpareRun } from '../../gates/gate.ts';
import { readStored } from '../../journal/store/store.ts';
import type { CheckResult } from '../../model/records.ts';
import { ancestors } from '../../project/folders.ts';
import { errorMessage } from '../../system/errors.ts';
import { isInside, writeAtomic } from '../../system/files.ts';
import { digest } from '../../system/hash.ts';
import type { Env } from '../../system/process/spec.ts';
import { oneLine } from '../../system/text.ts';
import { poolsFolder } from '../../workspace/pool/location.ts';
import type { Job } from '../job.ts';
import { inSpareWorkspace } from '../pool.ts';
import { forJob, Halt, type Run } from '../run.ts';
import { checkContext } from './project-checks.ts';

const VERSION = 1;

interface StoredRun {
  version: typeof VERSION;
  result: CheckResult;
}

/** Runs a test command once on a tree that is not the job's work. The result is kept for as long as the job is open. */
export async function runInSpareWorkspace(job: Job, wanted: SpareRun): Promise<CheckResult> {
  const { run, state } = job;
  const key = digest(wanted.tree, wanted.command, JSON.stringify(run.project.config)).slice(0, 12);
  // The run that opened the job is not pruned before the job ends.
  const dir = run.store.folder('runs', state.id.split('/')[0] ?? run.id, `prove-${key}`);
  const file = join(dir, 'result.json');
  const fits = ({ version }: StoredRun): boolean => version === VERSION;
  const stored = readStored(file, fits, 'This saved result of --prove', 'Delete it, and run again.');
  if (stored) return stored.result;

  const checkout = forJob(job.checkout ?? run, state.id);
  if (isInside(checkout.tree.root, poolsFolder()))
    throw new NoWorkspace(`${poolsFolder()} is inside this repository; set XDG_CACHE_HOME to a folder outside it`);
  const contents = { tree: wanted.tree, head: state.base.head };
  const result = await inSpareWorkspace(checkout, contents, (there) => runQuietly(there, wanted, dir)).catch(
    (error) => {
      run.signal.throwIfAborted();
      throw error instanceof Halt ? error : new NoWorkspace(oneLine(errorMessage(error), 300));
    },
  );
  if (result.exitCode !== null) writeAtomic(file, JSON.stringify({ version: VERSION, result } satisfies StoredRun));
  return result;
}

/** It is expected to fail, so it is not run again, and is not journalled as a check of the work. */
async function runQuietly(there: Run, { unit, on, command }: SpareRun, dir: string): Promise<CheckResult> {
  const context = checkContext(there, '');
  there.emit({ type: 'prove.started', unit, on, command });
  try {
    const [result] = await runChecks([{ command, optional: false }], {
      ...context,
      dir,
      env: withPackagePrograms(there),
      config: { ...context.config, check_retries: 0 },
      baseTests: undefined,
      redTests: undefined,
      emit: () => {},
    });
    return result as CheckResult;
  } finally {
    there.emit({ type: 'prove.finished' });
  }
}

/** The command may be part of a package script, which finds the programs of its dependencies by name. */
function withPackagePrograms({ env, project, tree }: Run): Env {
  const folders = ancestors(project.appRoot).filter((folder) => isInside(tree.root, folder));
  const programs = folders.map((folder) => join(folder, 'node_modules', '.bin'));
  return { ...env, PATH: [...programs, env.PATH ?? process.env.PATH].join(delimiter) };
}
