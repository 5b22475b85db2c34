import { parseEnvResult } from '../../agents/blocks/evaluate.ts';
import { groupContext, keepEnvPrompt } from '../../agents/prompts/feature.ts';
import { Halt, type Job, type JobSequence, request } from '../../engine/index.ts';
import { isWhollyBlocked } from '../../gates/claims.ts';
import type { Ending } from '../../model/endings.ts';
import type { Conclusion, KeptEnvironment } from '../../model/feature.ts';
import type { Schedule } from '../../model/plan-reports.ts';
import type { Claim } from '../../model/records.ts';
import { type Unit, unitJson } from '../../model/unit.ts';
import { featureLine, groupSubject } from '../../state/feature-history.ts';
import { checkoutJob } from '../../state/state.ts';
import { unique } from '../../system/text.ts';
import { type FeatureContext, featureJob, pause, wholeOf } from './context.ts';
import { evaluateAndFix } from './loop.ts';
import { resolveConflicts } from './merge.ts';
import { type progressWriter, STATUS_AFTER } from './records.ts';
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

/** Has the environment brought up once more, and left running. However that goes, the run's outcome stands. */
async function keepEnvironment({ run, setting }: FeatureContext): Promise<void> {
  const scratch = run.store.folder('runs', run.id, 'environment');
  const none = (notes: string): KeptEnvironment => ({ urls: [], stop: '', notes });
  const environment = await request(run, {
    role: 'evaluate',
    key: 'keep',
    units: [unitJson(wholeOf(setting.feature))],
    prompt: () => keepEnvPrompt(run.skills, setting, { scratch }),
    extras: { outlived: true, scratch, details: { keepEnv: true, items: [] } },
    // A second call would start a second environment, so an answer with no block is passed on as it is.
    parse(text) {
      const parsed = parseEnvResult(text);
      return parsed.ok ? parsed : { ok: true, value: none(text.trim().slice(-1000)), missing: parsed.missing };
    },
  }).then(
    (reply) => (reply.ok ? reply.value : none(reply.failure.detail)),
    (error: unknown) => {
      if (!(error instanceof Halt) || error.ending.kind === 'signal') throw error;
      return none(error.ending.kind === 'agent-paused' ? error.ending.failure.detail : error.ending.kind);
    },
  );
  run.emit({ type: 'feature.kept', environment });
}

/** Cycle 0: a call and a commit for each group. Nothing is judged yet. Returns a conclusion only if the work could not even begin. */
async function* buildGroups(context: FeatureContext, groups: Unit[]): JobSequence<Conclusion | null> {
  const { run, setting } = context;
  const { feature } = setting;
  const plan = { ...feature.plan, context: groupContext(run.skills, setting) };
  for (const unit of groups) {
    const instruction = run.state.jobs.size > 0 ? '' : await pause(context, unit.id);
    const commit = { subjects: { [unit.id]: groupSubject(feature, unit) }, body: featureLine(run.project, feature.id) };
    const { job, outcome } = yield await featureJob(context, plan, unit, {
      notes: instruction ? [instruction] : [],
      gates: [],
      maxAttempts: run.settings.maxAttempts,
      needsCleanTree: true,
      landing: { record: 'none', commit },
    });
    if (outcome.kind === 'attempts-used' || outcome.kind === 'agent-failed') throw new Halt(outcome);
    const reason = unit === groups[0] ? whyBlocked(job) : null;
    if (reason !== null) return { outcome: 'aborted', cycles: 0, cause: { kind: 'blocked', reason }, uncommitted: [] };
  }
  return null;
}

/** The implementer's reasons, if all of a group is blocked and nothing of it was committed. */
export function whyBlocked({ state, spec }: Job): string | null {
  const [unit] = spec.units as [Unit];
  const claim = state.units.get(unit.id)?.claim as Claim;
  const { from, to } = state.gates.get('commit')?.result?.commits ?? {};
  if (from !== to || !isWhollyBlocked({ unit, claim, wrote: [], spans: [] })) return null;
  return unique(Object.values(claim.reasons)).join('; ') || claim.notes;
}
