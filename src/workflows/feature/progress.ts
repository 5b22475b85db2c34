import type { Conclusion } from '../../model/feature.ts';
import { updateProgress } from '../../plans/feature/progress.ts';
import type { FeatureContext } from './context.ts';

type Change = Parameters<typeof updateProgress>[2];

export const STATUS_AFTER: Record<Conclusion['outcome'], Change['status']> = {
  success: 'done',
  'manual-pending': 'implemented',
  stuck: 'fail',
  exhausted: 'fail',
  aborted: 'fail',
  'pr-blocked': 'pr-blocked',
};

/** Updates the feature's entry in the progress file, if it has one. A failure is only a warning. */
export function progressWriter(context: FeatureContext, path: string | null): (change: Change) => void {
  return (change) => {
    const { run, setting, cycles, evaluation } = context;
    const whole = { cycles, reportPath: evaluation?.report, ...change };
    const problem = path && updateProgress(path, setting.feature.id, whole, new Date(run.clock.now()));
    if (problem) run.emit({ type: 'notice', notice: { kind: 'warning', problem } });
  };
}
