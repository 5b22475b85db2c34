import type { JobSequence } from '../../engine/index.ts';
import type { Ending } from '../../model/endings.ts';
import type { Conclusion } from '../../model/feature.ts';
import type { Schedule } from '../../model/plan-reports.ts';
import type { Unit } from '../../model/unit.ts';
import { checkoutJob } from '../../state/state.ts';
import { unique } from '../../system/text.ts';
import type { FeatureContext } from './context.ts';
import { buildGroups } from './groups.ts';
import { keepEnvironment } from './keep-env.ts';
import { evaluateAndFix } from './loop.ts';
import { resolveConflicts } from './merge.ts';
import { type progressWriter, STATUS_AFTER } from './progress.ts';
import { evaluateMerged, handOver, ship, standingVerdict } from './ship.ts';

/** A feature's run from wherever it stands: its groups, the evaluation with its fixes, the merge and the pull request. */
export async function* stages(
  context: FeatureContext,
  schedule: Schedule,
  isMerging: boolean,
  progress: ReturnType<typeof progressWriter>,
): JobSequence<Ending> {
  const { run, options, wording } = context;
  const conclude = (conclusion: Conclusion): void => {
    const failureReason = conclusion.cause && wording.failureReason({ kind: 'feature', ...conclusion });
    progress({ status: STATUS_AFTER[conclusion.outcome], failureReason });
    if (options.keepEnv && conclusion.outcome === 'success')
      run.emit({ type: 'notice', notice: { kind: 'keep-env-ignored' } });
    run.emit({ type: 'feature.concluded', conclusion });
  };
  const waitsFor = options.ignoreDeps ? [] : (schedule.feature?.waitsFor ?? []);
  let conclusion: Conclusion | null = null;
  if (waitsFor.length > 0)
    conclusion = { outcome: 'aborted', cycles: 0, cause: { kind: 'dependencies', waitsFor }, uncommitted: [] };
  else if (isMerging) conclusion = (yield* resolveConflicts(context)) ?? (yield* evaluateMerged(context));
  else {
    const groups = groupsToBuild(context, schedule);
    if (groups.length > 0 || !options.onlyPhases) progress({ status: 'implementing', started: true });
    conclusion = yield* buildGroups(context, groups);
    if (!conclusion && options.onlyPhases) return { kind: 'groups-built', units: groups.map(({ id }) => id) };
    if (!conclusion) progress({ status: 'implemented' });
    conclusion ??= (await standingVerdict(context)) ?? (yield* evaluateAndFix(context, false));
  }
  if (conclusion.outcome === 'success') conclusion = yield* ship(context, conclusion, conclude);
  else conclude(conclusion);
  if (options.keepEnv && conclusion.outcome !== 'success' && context.evaluation) await keepEnvironment(context);
  if (conclusion.outcome === 'manual-pending') conclusion = { ...conclusion, handOver: await handOver(context) };
  return { kind: 'feature', ...conclusion };
}

/** The group of an open job comes first, even if its commit was made just before the stop. */
function groupsToBuild({ run, setting: { feature } }: FeatureContext, schedule: Schedule): Unit[] {
  const [open] = checkoutJob(run.state)?.units.keys() ?? [];
  const ids = open === feature.id ? [] : schedule.waves.flat();
  return unique([open, ...ids]).flatMap((id) => feature.groups.find(({ unit }) => unit.id === id)?.unit ?? []);
}
