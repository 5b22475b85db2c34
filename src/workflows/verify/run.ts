import type { Job, JobSequence, Run } from '../../engine/index.ts';
import {
  baseOfExistingWork,
  coordinate,
  jobSpec,
  leftOpen,
  oneAtATime,
  prepareAgents,
  recoverPlan,
  refuseIfIsolated,
  refuseIfOpen,
} from '../../engine/index.ts';
import type { Ending } from '../../model/endings.ts';
import type { Claim, GateStatus } from '../../model/records.ts';
import type { Plan, Unit } from '../../model/unit.ts';
import { NO_CLAIM } from '../../state/claims.ts';
import { commandText } from '../../state/resume-command.ts';
import type { State } from '../../state/state.ts';
import { checkoutJob } from '../../state/state.ts';
import { UserError } from '../../system/errors.ts';
import { isOpen } from '../phase/schedule.ts';
import { type Selection, selectedUnits } from '../phase/selection.ts';

export interface VerifyOptions {
  base?: string;
  fix: boolean;
  sync: boolean;
  strict: boolean;
}

/** Only a verify that may change the work, or finish an open wave, belongs in the journal. */
export function isRecorded(options: VerifyOptions, state: State): boolean {
  return options.fix || (options.sync && state.jobs.size > 0);
}

/** The verify gate alone, on work by anyone: a wave whose implementers have, as it were, already returned. */
export async function verifyAlone(run: Run, selection: Selection, options: VerifyOptions): Promise<Ending> {
  const recorded = isRecorded(options, run.state);
  if (recorded) recoverPlan(run, selection.source);
  const plan = selection.source.read();
  const units = selectedUnits(selection, plan);
  refuseIfIsolated(run, plan, units);
  const isLast = plan.units.filter(isOpen).every((unit) => units.includes(unit));
  // A tick means what it does in a run, so the phase's last sprints face its suite too.
  const suite = options.sync && isLast ? run.project.config.suite : undefined;
  if (options.sync) refuseFailedWaveTest(run, plan);
  const untested = units.filter((unit) => unit.ui.enabled).map(({ id }) => id);
  if (options.sync && untested.length > 0)
    run.emit({ type: 'notice', notice: { kind: 'no-wave-test', units: untested } });
  if (run.settings.review) await prepareAgents(run, ['review']);
  if (options.fix) await prepareAgents(run, ['implement']);

  const left = recorded ? await takeOver(run, plan, units, options) : null;
  const spec = jobSpec(run, selection.source, { ...plan, phase: selection.phase }, left?.units ?? units, {
    workflow: 'verify',
    resumes: left?.id,
    base: left ? undefined : await baseOfExistingWork(run, plan, units, options.base),
    adopt: { claims: Object.fromEntries(units.map((unit) => [unit.id, claimOf(unit)])), always: true },
    gates: [{ kind: 'verify', strict: options.strict, suite }],
    maxAttempts: options.fix ? run.settings.maxAttempts : 1,
    landing: { record: 'tick' },
    onFailure: { kind: 'ask' },
    readOnly: !recorded,
  });
  const verdictOn = ({ state }: Job): { status: GateStatus; passed: boolean } => {
    const status = state.gates.get('verify')?.result?.status ?? 'PARTIAL';
    return { status, passed: status === 'PASS' || (status !== 'FAIL' && !options.strict) };
  };
  async function* judge(): JobSequence<Ending> {
    const { job, outcome } = yield spec;
    if (outcome.kind === 'agent-failed') return outcome;
    return { kind: 'verified', ...(outcome.kind === 'passed' ? verdictOn(job) : { status: 'FAIL', passed: false }) };
  }
  return coordinate(run, {
    ...oneAtATime(judge()),
    settle(job, failure) {
      if (!failure && options.sync && verdictOn(job).passed) return 'record';
      // A run's job that passed without `--sync` stays open, so that the run has only to tick it.
      return failure || job.state.workflow !== 'verify' ? 'keep-open' : 'abandon';
    },
  });
}

/** The open job, if it is of exactly these units. */
function takeOver(run: Run, plan: Plan, units: Unit[], options: VerifyOptions): ReturnType<typeof leftOpen> {
  const open = checkoutJob(run.state);
  const isSame =
    open?.plan.path === plan.path && units.length === open.units.size && units.every(({ id }) => open.units.has(id));
  if (!isSame || (options.base !== undefined && open.workflow !== 'verify')) refuseIfOpen(run);
  return leftOpen(run, plan);
}

/** This gate cannot show that what the browser found has been mended. */
function refuseFailedWaveTest(run: Run, plan: Plan): void {
  const wave = checkoutJob(run.state);
  if (wave?.plan.path !== plan.path || wave.gates.get('wave_test')?.last?.status !== 'FAIL') return;
  throw new UserError('tree', {
    message: `${[...wave.units.keys()].join(', ')} failed in the browser, which verify does not test, so --sync cannot tick that.`,
    hint: `To test it again: ${commandText(wave.command)}\nTo go without the browser, add --no-wave-test to that.`,
  });
}

/** Nobody has said what was done, so every task that is still to do, or ticked, is put to the test. */
function claimOf({ tasks }: Unit): Claim {
  const numbers = (...statuses: string[]): number[] =>
    tasks.filter((task) => statuses.includes(task.status)).map((task) => task.n);
  return { ...NO_CLAIM, completed: numbers('open', 'active', 'done'), blocked: numbers('blocked') };
}
