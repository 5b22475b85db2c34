import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { runTask, type WorkerHost } from '../../engine/index.ts';
import { withoutPassword } from '../../git/remotes/url.ts';
import { loadWorker } from '../../remote/packages.ts';
import { openWorkerFolder } from '../../remote/worker-folder.ts';
import { errorMessage, UserError } from '../../system/errors.ts';
import { endSurvivors, recordProcessesIn } from '../../system/process/survivors.ts';
import { oneLine } from '../../system/text.ts';
import { workerReadyText } from '../../views/wording/remote.ts';
import { newPoolUse } from '../../workspace/pool/context.ts';
import { endingOf } from '../endings.ts';
import type { SharedFlags } from '../flags.ts';
import { locateForReading } from '../location.ts';
import { remoteOptions } from '../remote.ts';
import { agentsFrom } from '../role-agents.ts';
import { trapSignals } from '../signals.ts';

/** Serves the tasks of one repository until it is interrupted. */
export async function worker(flags: SharedFlags & { slots?: number }): Promise<number> {
  const { project, configError } = await locateForReading();
  if (configError) throw configError;
  const options = remoteOptions(flags, project.config);
  if (!options)
    throw new UserError('usage', {
      message: 'A worker needs a Temporal server and a git remote.',
      hint: 'For example: phase-run worker --temporal HOST:7233 --repo GIT_URL',
    });
  const serve = await (await loadWorker()).connectWorker(options);
  const { signal, release } = trapSignals();
  const { root, name, clone, lock } = await openWorkerFolder(options.repo, signal);
  const log = (line: string): void =>
    void process.stdout.write(`${new Date().toLocaleTimeString('en-GB')} ${oneLine(line, 2000)}\n`);
  try {
    const [processes, folder] = [join(root, 'processes'), join(root, 'tasks')];
    await endSurvivors(processes);
    mkdirSync(processes, { recursive: true });
    recordProcessesIn(processes);
    rmSync(folder, { recursive: true, force: true });
    const host: WorkerHost = {
      ...{ name, folder, agentsFrom, endingOf, log },
      repo: clone,
      remote: { repo: clone, url: options.repo },
      poolUse: newPoolUse(),
      limits: new Map(),
      workspaces: new Map(),
      running: new Map(),
    };
    const { slots = 2 } = flags;
    const { taskQueue, address } = options;
    await serve({
      ...{ name, slots, taskQueue, signal },
      runTask: (task, context) =>
        runTask(host, task, context).catch((error: unknown) => {
          if (!context.signal.aborted) log(errorMessage(error));
          throw error;
        }),
      onReady(namespace) {
        const target = { address, namespace, taskQueue, repo: withoutPassword(options.repo) };
        process.stdout.write(workerReadyText({ name, slots, target, clone: clone.root }));
      },
    });
    log('Stopped.');
    return 0;
  } finally {
    lock.release();
    release();
  }
}
