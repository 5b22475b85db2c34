import { checkFindings } from '../../../gates/checks/failures.ts';
import { finding } from '../../../gates/findings.ts';
import { Ownership } from '../../../gates/ownership.ts';
import { withMarkers } from '../../../git/commits/open-merge.ts';
import type { Repo } from '../../../git/repo.ts';
import type { InstallFailure } from '../../../model/dependencies.ts';
import type { Placement } from '../../../model/isolation.ts';
import type { CheckoutState, CheckResult, Finding, GateName, Rebase } from '../../../model/records.ts';
import { unitState } from '../../../model/unit.ts';
import { openSource } from '../../../plans/formats.ts';
import { isManifest } from '../../../plans/modules.ts';
import type { JobState } from '../../../state/job-state.ts';
import { InstallFailed } from '../../../workspace/pool/dependencies.ts';
import type { Contents } from '../../../workspace/workspace.ts';
import { checkTree } from '../../executors/check-tree.ts';
import { excludedPaths } from '../../guarded-paths.ts';
import { changedFiles, mergeWork, workOnCheckout } from '../../job/merge-work.ts';
import { gateInput } from '../../job/run-gate.ts';
import type { Job } from '../../job.ts';
import type { Run } from '../../run.ts';
import { forJob } from '../../run.ts';
import { conflictFinding, handOverConflicts } from './conflicts.ts';
import { editedByUser, pauseIfUserBroke } from './user-edits.ts';

/** What one job does to the checkout, on top of those before it in the batch. */
export interface MergeStep {
  job: Job;
  before: string;
  after: string;
}

export interface MergedBatch {
  steps: MergeStep[];
  /** Empty if the merged tree is the one that was verified. */
  checks: CheckResult[];
}

export interface FailedMerge {
  failures: Finding[];
  checks: CheckResult[];
  /** Where the job's implementer goes on. */
  rebase?: Rebase;
}

/** For a batch whose trouble cannot be charged to one job. The queue then tries each alone. */
const ONE_BY_ONE: FailedMerge = { failures: [], checks: [] };

/** Merges the jobs' work with the checkout in turn, and checks the result unless exactly that was verified. */
export async function mergeAndCheck(
  checkout: Run,
  jobs: Job[],
  now: CheckoutState,
): Promise<MergedBatch | FailedMerge> {
  const steps: MergeStep[] = [];
  const [first] = jobs as [Job];
  let merged = now.tree;
  let verified = merged;
  for (const job of jobs) {
    const unresolved = await withMarkers(job.run.tree.repo as Repo, job.state.conflicts ?? [], [job.state.base.start]);
    if (unresolved.length > 0) return { checks: [], failures: unresolved.map((file) => conflictFinding(job, file)) };
    verified = await workOnCheckout(job, verifiedTree(job.state));
    const { tree, conflicts } = await mergeWork(checkout, job, { ...now, tree: merged }, verified);
    if (conflicts.length > 0) {
      if (jobs.length > 1) return ONE_BY_ONE;
      await pauseIfUserBroke(checkout, job, now, passedChecks(job));
      return { checks: [], ...(await handOverConflicts(job, now, verified, { tree, conflicts })) };
    }
    steps.push({ job, before: merged, after: tree });
    merged = tree;
  }

  // Build output does not land, and the checks may have passed only because it was there.
  const isVerified =
    jobs.length === 1 &&
    !first.run.tree.buildOutput?.length &&
    (await changedFiles(first, verified, merged)).length === 0;
  const commands = [
    ...jobs
      .flatMap((job) => checksFor(checkout, job))
      .filter((check) => !(isVerified && passedChecks(first).includes(check))),
    ...suiteFor(checkout, jobs),
  ];
  if (commands.length === 0 || jobs.every(({ state }) => state.gates.get('merge')?.skipped))
    return { steps, checks: [] };

  const rebase = { onto: now, tree: merged, conflicts: [] };
  let checked: Checked;
  try {
    checked = await checkMerged(checkout, first, { tree: merged, head: now.head }, commands);
  } catch (error) {
    // Unless the work changed a manifest, a failed install is nothing that an implementer can mend.
    const changes = await checkout.tree.changes(now.tree, merged);
    if (!(error instanceof InstallFailed) || !changes.some(({ path }) => isManifest(path))) throw error;
    return { checks: [], failures: [installFinding(first, error.failure)], rebase };
  }
  const { checks } = checked;
  const input = gateInput(first, { name: 'merge' }, []);
  const failures = checkFindings(checks, input, new Ownership(input.work, input.tree.root, input.project.appRoot))
    .filter(({ id }) => !input.waived.includes(id))
    .map((found) => ({ ...found, message: `on the work merged with the checkout, ${found.message}` }));
  if (failures.length === 0 && checked.rewritten.length === 0) return { steps, checks };
  if (jobs.length > 1) return ONE_BY_ONE;
  if (failures.length === 0)
    return { steps: [await withRewrites(checkout, steps[0] as MergeStep, now, checked)], checks };
  const failed = checks.flatMap(({ ok, command }) => (ok ? [] : command));
  await pauseIfUserBroke(checkout, first, now, failed);
  return { checks, failures, rebase };
}

interface Checked {
  checks: CheckResult[];
  /** The snapshot after the checks. */
  tree: string;
  /** The source that they changed or deleted. A file that they add is a leftover. */
  rewritten: string[];
}

async function checkMerged(checkout: Run, job: Job, merged: Contents, commands: string[]): Promise<Checked> {
  const folder = `merge-${merged.tree.slice(0, 8)}`;
  const { checks, before, after } = await checkTree(forJob(checkout, job.state.id), merged, { commands, folder });
  const excluded = [...excludedPaths(job.run, job.state), ...checkout.state.leftovers];
  const rewritten = (await checkout.tree.changes(before, after))
    .filter((change) => change.before && !excluded.includes(change.path))
    .map(({ path }) => path);
  return { checks, tree: after, rewritten };
}

/** As in a verify, what the checks rewrote in the job's files joins its work. The user's lines are never rewritten. */
async function withRewrites(checkout: Run, step: MergeStep, now: CheckoutState, checked: Checked): Promise<MergeStep> {
  const { job, before, after } = step;
  const [worked, edited] = [await changedFiles(job, before, after), await editedByUser(checkout, job, now)];
  const taken = checked.rewritten.filter((path) => worked.includes(path) && !edited.includes(path));
  const left = checked.rewritten.filter((path) => !taken.includes(path));
  if (left.length > 0) {
    const message = `The checks passed on the merged tree, but rewrote files that are not this work's alone: ${left.join(', ')}`;
    const hint = 'Those rewrites do not land. Run the checks in your checkout to get them.';
    job.run.emit({ type: 'notice', notice: { kind: 'warning', problem: { message, hint } } });
  }
  return { job, before, after: await job.run.tree.overlay(after, checked.tree, taken) };
}

/** The snapshot of the job's workspace that its last gate passed. */
export function verifiedTree({ gates, base }: JobState): string {
  const names: GateName[] = ['commit', 'wave_test', 'verify'];
  return (
    names
      .map((name) => gates.get(name))
      .map((gate) => gate?.result ?? (gate?.skipped ? gate.last : null))
      .find(Boolean)?.tree ?? base.start
  );
}

/** The required checks that passed in the job's own verify. */
export function passedChecks({ state }: Job): string[] {
  return (state.gates.get('verify')?.result?.checks ?? [])
    .filter(({ ok, optional }) => ok && !optional)
    .map(({ command }) => command);
}

/** The job's own checks, and those of the jobs that landed after its workspace was filled. */
function checksFor({ state }: Run, job: Job): string[] {
  return [
    ...passedChecks(job),
    ...state.landings.slice((job.state.placement as Placement).from.landings).flatMap(({ checks }) => checks),
  ];
}

/** The suite runs on the tree that completes the plan. */
function suiteFor({ tree }: Run, jobs: Job[]): string[] {
  const { landing, plan } = (jobs[0] as Job).spec;
  if (!landing.suite) return [];
  const open = openSource(plan, tree.root)
    .read()
    .units.filter((unit) => unitState(unit) === 'open');
  return open.every(({ id }) => jobs.some(({ state }) => state.units.has(id))) ? [landing.suite] : [];
}

function installFinding({ state }: Job, { command, how, excerpt }: InstallFailure): Finding {
  const message = `on the work merged with the checkout, \`${command}\` failed (${how}); bring the manifest and its lockfile in line`;
  return finding('', {
    check: 'command',
    kind: 'install-failed',
    blocking: true,
    units: [...state.units.keys()],
    message,
    detail: excerpt,
  });
}
