import { dirname } from 'node:path';
import {
  abandonKeeping,
  abandonParking,
  canCancelLandings,
  keepIsolated,
  parkIsolated,
  recoverLandings,
} from '../../engine/index.ts';
import { sourceFor } from '../../plans/formats.ts';
import type { JobState } from '../../state/job-state.ts';
import { checkoutJob } from '../../state/state.ts';
import { UserError } from '../../system/errors.ts';
import { noteRecords } from '../../workflows/feature/records.ts';
import { PARKED_BRANCHES } from '../../workflows/phase/policy.ts';
import { QUEUE_BRANCHES } from '../../workflows/queue/policy.ts';
import type { SharedFlags } from '../flags.ts';
import { session } from '../session.ts';

export function abandon(flags: SharedFlags & { keep?: boolean }): Promise<number> {
  return session(flags, {
    workflow: 'phase',
    preflight: nothingOpen,
    callsNoAgent: true,
    handlesLandings: true,
    async work(run) {
      if (!(await canCancelLandings(run))) await recoverLandings(run);
      if (!checkoutJob(run.state) && run.state.jobs.size > 0) {
        const queue = [...run.state.jobs.values()].every(({ workflow }) => workflow === 'queue');
        return flags.keep ? keepIsolated(run) : { ...(await parkIsolated(run, branchPrefix)), queue };
      }
      const wave = checkoutJob(run.state) ?? nothingOpen();
      const source = sourceFor(wave.plan.path, run.tree.root);
      if (wave.workflow === 'feature') await noteRecords(run, dirname(wave.plan.path));
      if (flags.keep) return abandonKeeping(run, wave, source);
      if (!run.tree.repo)
        throw new UserError('usage', {
          message: 'Outside git there is no branch to park on.',
          hint: 'Use `phase-run abandon --keep`.',
        });
      const ownsTree = wave.workflow === 'queue' || wave.workflow === 'feature';
      return abandonParking(run, wave, source, {
        kind: 'park',
        prefix: branchPrefix(wave),
        ownsTree,
      });
    },
  });
}

function branchPrefix({ workflow }: JobState): string {
  return workflow === 'queue' ? QUEUE_BRANCHES : PARKED_BRANCHES;
}

function nothingOpen(): never {
  throw new UserError('usage', {
    message: 'There is no unfinished work in this tree, so there is nothing to abandon.',
  });
}
