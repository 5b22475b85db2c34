import type { Run } from '../../engine/index.ts';
import type { JobRules, ParkRule } from '../../model/job.ts';
import type { Unit } from '../../model/unit.ts';
import type { QueueOptions } from './options.ts';

export const QUEUE_BRANCHES = 'work-phase';

/** What a job on this task must pass, how it lands, and what its failure means. */
export function queueRules(run: Run, { id, title }: Unit, options: QueueOptions): JobRules {
  const { requireApproval: approval, acceptUnverified, strict } = options;
  const park: ParkRule = { kind: 'park', prefix: QUEUE_BRANCHES, ownsTree: true };
  return {
    workflow: 'queue',
    gates: [{ kind: 'verify', unattended: { acceptUnverified }, approval }],
    maxAttempts: run.settings.maxAttempts,
    needsCleanTree: true,
    landing: {
      record: 'close',
      commit: { subjects: { [id]: { type: 'feat', id, title, standard: `${id}: ${title}` } } },
    },
    onFailure: strict && !approval ? { kind: 'stop' } : park,
    forPerson: park,
    onSkip: park,
  };
}
