import { refuseIfOpen, refuseIfUndoing, undoJob } from '../../engine/index.ts';
import { sameUnit } from '../../gates/review/verdicts.ts';
import { sourceFor } from '../../plans/formats.ts';
import { ACCEPTANCE } from '../../plans/steps/step-plan.ts';
import { builtUnits, type PastJob } from '../../state/history.ts';
import { openJobProblem } from '../../state/resume-command.ts';
import { UserError } from '../../system/errors.ts';
import { oneLine } from '../../system/text.ts';
import type { SharedFlags } from '../flags.ts';
import { session } from '../session.ts';

export function undo(wanted: string | undefined, flags: SharedFlags): Promise<number> {
  return session(flags, {
    workflow: 'phase',
    preflight: () => nothingToUndo(wanted),
    callsNoAgent: true,
    finishesUndo: true,
    async work(run) {
      refuseIfOpen(run);
      if (!run.tree.repo)
        throw new UserError('usage', { message: 'Outside git there are no snapshots to go back to.' });
      const { past, undoing, jobs } = run.state;
      if (wanted !== undefined && !sameUnit(undoing?.unit ?? '', wanted)) refuseIfUndoing(run.state);
      const name = undoing ? undoing.unit : wanted;
      const unitIn = (job: PastJob): string | undefined =>
        builtUnits(job).find((id) => name !== undefined && sameUnit(id, name));
      const wave =
        past.findLast((job) => canBeUndone(job) && (name === undefined || unitIn(job))) ?? nothingToUndo(name);
      const unit = unitIn(wave);
      const taken = unit === undefined ? builtUnits(wave) : [unit];
      const amending = [...jobs.values()].find(
        (job) => job.redo && job.plan.path === wave.plan.path && taken.some((id) => job.units.has(id)),
      );
      if (amending) throw new UserError('tree', openJobProblem(amending));
      return undoJob(run, wave, sourceFor(wave.plan.path, run.tree.root), unit);
    },
  });
}

/** A wave that only judged has nothing to take back: a feature's with no commit, or a step plan's acceptance. */
function canBeUndone({ outcome, plan, commits, units }: PastJob): boolean {
  if (plan.format === 'steps' && units.has(ACCEPTANCE)) return false;
  return outcome === 'passed' && (plan.format !== 'feature' || commits?.from !== commits?.to);
}

function nothingToUndo(unit?: string): never {
  if (unit !== undefined)
    throw new UserError('usage', {
      message: `No work on ${oneLine(unit)} has passed in this tree, or it was taken back already.`,
      hint: 'Name a sprint such as 4.2, or a task. For work in a worktree, add -C and its folder.',
    });
  throw new UserError('usage', { message: 'No wave has passed in this tree, so there is nothing to undo.' });
}
