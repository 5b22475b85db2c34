import type { RemoteNotice, RemoteTarget } from '../../model/remote.ts';
import { oneLine } from '../../system/text.ts';
import { count, list } from '../format.ts';
import { type Message, passage } from './passage.ts';

export function remotePassage(notice: RemoteNotice): Message {
  switch (notice.kind) {
    case 'remote-sending':
      return sendingPassage(notice);
    case 'remote-queued':
      return passage('plain', `• Waiting for a free worker on the task queue "${oneLine(notice.taskQueue)}"`);
    case 'remote-unreachable':
      return passage(
        'warn',
        `! ${oneLine(notice.what, 500)} does not answer. The workers go on, and this run waits for it.`,
        [oneLine(notice.detail, 500)],
      );
    case 'remote-red':
      return passage('warn', `! The checks failed on the worker ${oneLine(notice.worker)}`, [
        "Ignored files, such as env files, do not travel. If the checks need some, put them in each worker's clone.",
      ]);
  }
}

function sendingPassage({ repo, commits, uncommitted, withheld }: RemoteNotice & { kind: 'remote-sending' }): Message {
  return passage(
    'plain',
    `• Sending your checkout to the workers through ${oneLine(repo, 500)}, under refs/phase-run/`,
    [
      ...(commits > 0 ? [`Not pushed before: ${count(commits, 'commit')}`] : []),
      ...(uncommitted.length > 0 ? [`Uncommitted: ${list(uncommitted, 20)}`] : []),
      ...(withheld.length > 0 ? [`Staying here: ${list(withheld, 20)}`] : []),
      'Also sent: the plan, the settings, and the edits that you make during the run. Other ignored files stay here.',
    ],
  );
}

export function workerReadyText(worker: { name: string; slots: number; target: RemoteTarget; clone: string }): string {
  const { address, namespace, taskQueue, repo } = worker.target;
  return [
    `Worker ${worker.name} is ready, with ${count(worker.slots, 'slot')}. Ctrl-C stops it.`,
    `  Server:     ${address}, namespace "${namespace}", task queue "${taskQueue}"`,
    `  Repository: ${repo}`,
    `  Clone:      ${worker.clone} (put the env files that the checks need there)`,
    'It runs the commands of anyone who can reach that task queue and push to that repository.',
    '',
  ].join('\n');
}
