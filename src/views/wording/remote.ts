import type { PlannedSending, RemoteNotice, RemoteTarget, Sending } from '../../model/remote.ts';
import type { JobSummary } from '../../state/run-summary.ts';
import { oneLine } from '../../system/text.ts';
import { count, indent, list } from '../format.ts';
import { type Message, passage } from './passage.ts';

export function remotePassage(notice: RemoteNotice): Message {
  switch (notice.kind) {
    case 'remote-sending':
      return sendingPassage(notice);
    case 'remote-following':
      return passage('plain', `• Picking up the work of the worker ${oneLine(notice.worker)}`);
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
        "Ignored files, such as env files, are not sent to workers. If the checks need some, put them in each worker's clone.",
      ]);
  }
}

function sendingPassage(sending: Sending): Message {
  const head = `• Sending your checkout to the workers through ${oneLine(sending.repo, 500)}, under refs/phase-run/`;
  return passage('plain', head, sentLines(sending, 'Not pushed before:'));
}

/** For `--dry-run`. */
export function plannedSendingText(sending: PlannedSending): string {
  const { address, namespace, taskQueue, repo } = sending;
  return [
    `Your checkout would go to the workers through ${oneLine(repo, 500)}, under refs/phase-run/`,
    ...indent([
      oneLine(`Server: ${address}, ${namespace ? `namespace "${namespace}", ` : ''}task queue "${taskQueue}"`, 500),
      ...sentLines(sending, 'Not pushed before: at most'),
      'Nothing was contacted. To check the server, the workers and the remote, give `phase-run doctor` these flags.',
    ]),
  ].join('\n');
}

function sentLines({ commits, uncommitted, withheld }: Sending, beforeCommits: string): string[] {
  return [
    ...(commits > 0 ? [`${beforeCommits} ${count(commits, 'commit')}`] : []),
    ...(uncommitted.length > 0 ? [`Uncommitted: ${list(uncommitted, 20)}`] : []),
    ...(withheld.length > 0 ? [`Staying here: ${list(withheld, 20)}`] : []),
    'Also sent: the plan, the settings, and the edits that you make during the run. Other ignored files stay here.',
  ];
}

/** The line for `remote.assigned`, unless the job stays on the worker that had it. */
export function assignedPassage({ units, worker = '', handOver }: JobSummary): Message | null {
  if (!handOver) return null;
  return handOver.lostBy
    ? passage('warn', `! The worker ${oneLine(worker)} takes over ${list(units)} from ${oneLine(handOver.lostBy)}`)
    : passage('plain', `• ${list(units)} is on the worker ${oneLine(worker)}`);
}

export function workerReadyText(worker: { name: string; slots: number; target: RemoteTarget; clone: string }): string {
  const { address, namespace, taskQueue, repo } = worker.target;
  return [
    `Worker ${worker.name} is ready, with ${count(worker.slots, 'slot')}. Ctrl-C stops it.`,
    `  Server:     ${address}, namespace "${namespace}", task queue "${taskQueue}"`,
    `  Repository: ${repo}`,
    `  Clone:      ${worker.clone} (put the env files that the checks need there)`,
    'Anyone who can reach that task queue and push to that repository can run commands on this machine.',
    '',
  ].join('\n');
}
