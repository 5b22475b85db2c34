import { join } from 'node:path';
import { checkFindings } from '../../../gates/checks/failures.ts';
import { runChecks } from '../../../gates/checks/run.ts';
import { finding } from '../../../gates/findings.ts';
import { Ownership } from '../../../gates/ownership.ts';
import { withMarkers } from '../../../git/commits/open-merge.ts';
import type { Repo } from '../../../git/repo.ts';
import { overlayTree } from '../../../git/snapshots/diff.ts';
import type { MergedTree } from '../../../git/snapshots/merge-trees.ts';
import { mergeTrees } from '../../../git/snapshots/merge-trees.ts';
import type { InstallFailure } from '../../../model/dependencies.ts';
import type { Placement } from '../../../model/isolation.ts';
import type { CheckoutState, CheckResult, Finding, GateName, Rebase } from '../../../model/records.ts';
import { unitState } from '../../../model/unit.ts';
import { openSource } from '../../../plans/formats.ts';
import { isManifest } from '../../../plans/modules.ts';
import type { JobState } from '../../../state/job-state.ts';
import { runInstalls } from '../../../workspace/install.ts';
import { canRegenerate, regenerationsFor } from '../../../workspace/install-commands.ts';
import { mergeDependencyFiles } from '../../../workspace/lockfiles.ts';
import { InstallFailed } from '../../../workspace/pool/dependencies.ts';
import { checkContext } from '../../checks/project-checks.ts';
import { excludedPaths } from '../../guarded-paths.ts';
import { gateInput } from '../../job/run-gate.ts';
import { writeChanges } from '../../job/workspace.ts';
import type { Job } from '../../job.ts';
import { inSpareWorkspace } from '../../pool.ts';
import type { Run } from '../../run.ts';
import { forJob, Halt } from '../../run.ts';
import { withBothHarnessNotes } from './harness-notes.ts';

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

/** Merges the jobs' work with the checkout in turn, and checks the result unless exactly that was verified. */
export async function mergeAndCheck(
  checkout: Run,
  jobs: Job[],
  now: CheckoutState,
): Promise<MergedBatch | FailedMerge> {
  const steps: MergeStep[] = [];
  let merged = now.tree;
  let verified = merged;
  for (const job of jobs) {
    const unresolved = await withMarkers(job.run.tree.repo as Repo, job.state.conflicts ?? [], [job.state.base.start]);
    if (unresolved.length > 0) return { checks: [], failures: conflictFindings(job, unresolved) };
    verified = await workOnCheckout(job);
    const { tree, conflicts } = await mergeWork(checkout, job, { ...now, tree: merged }, verified);
    if (conflicts.length > 0)
      return { checks: [], failures: conflictFindings(job, conflicts), rebase: { onto: now, tree, conflicts } };
    steps.push({ job, before: merged, after: tree });
    merged = tree;
  }

  const [first] = jobs as [Job];
  const excluded = excludedPaths(first.run, first.state);
  // Build output does not land, and the checks may have passed only because it was there.
  const isVerified =
    jobs.length === 1 &&
    !first.run.tree.buildOutput?.length &&
    (await checkout.tree.changes(verified, merged)).every(({ path }) => excluded.includes(path));
  const commands = [
    ...jobs
      .flatMap((job) => checksFor(checkout, job))
      .filter((check) => !(isVerified && passedChecks(first).includes(check))),
    ...suiteFor(checkout, jobs),
  ];
  if (commands.length === 0 || jobs.every(({ state }) => state.gates.get('merge')?.skipped))
    return { steps, checks: [] };

  const rebase = { onto: now, tree: merged, conflicts: [] };
  let checks: CheckResult[];
  try {
    const wanted = commands.map((command) => ({ command, optional: false }));
    checks = await inSpareWorkspace(forJob(checkout, first.state.id), { tree: merged, head: now.head }, (there) =>
      runChecks(wanted, checkContext(there, `merge-${merged.slice(0, 8)}`)),
    );
  } catch (error) {
    // Unless the work changed a manifest, a failed install is nothing that an implementer can mend.
    const changes = await checkout.tree.changes(now.tree, merged);
    if (!(error instanceof InstallFailed) || !changes.some(({ path }) => isManifest(path))) throw error;
    return { checks: [], failures: [installFinding(first, error.failure)], rebase };
  }
  const input = gateInput(first, { name: 'merge' }, []);
  const failures = checkFindings(checks, input, new Ownership(input.work, input.tree.root, input.project.appRoot))
    .filter(({ id }) => !input.waived.includes(id))
    .map((found) => ({ ...found, message: `on the work merged with the checkout, ${found.message}` }));
  if (failures.length === 0) return { steps, checks };
  if (jobs.length === 1) await pauseIfCheckoutIsRed(checkout, first, now, checks);
  return { checks, failures, rebase };
}

/** A check that the checkout last passed, and now fails without the job's work, was broken by the user. No agent is sent to mend that. */
async function pauseIfCheckoutIsRed(checkout: Run, job: Job, now: CheckoutState, checks: CheckResult[]): Promise<void> {
  const { landings, baseline } = checkout.state;
  const hasLanded = landings.length > (job.state.placement as Placement).from.landings;
  const passed = [
    ...(landings.at(-1) ?? []),
    ...(hasLanded ? [] : baseline.flatMap(({ ok, command }) => (ok ? command : []))),
  ];
  const wanted = checks
    .filter(({ ok, command }) => !ok && passed.includes(command))
    .map(({ command }) => ({ command, optional: false }));
  if (wanted.length === 0) return;
  const alone = await inSpareWorkspace(forJob(checkout, job.state.id), now, (there) =>
    runChecks(wanted, checkContext(there, `checkout-${now.tree.slice(0, 8)}`)),
  );
  const red = alone.find(({ ok }) => !ok);
  const units = [...job.state.units.keys()];
  if (red) throw new Halt({ kind: 'landing-blocked', units, why: 'red', detail: red.command, paths: [] });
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

/** The checkout that the job began from, with the job's changes and nothing else of its workspace. */
async function workOnCheckout({ run, state }: Job): Promise<string> {
  const tree = verifiedTree(state);
  const excluded = excludedPaths(run, state);
  const paths = (await run.tree.changes(state.base.start, tree))
    .map(({ path }) => path)
    .filter((path) => !excluded.includes(path));
  return run.tree.overlay((state.placement as Placement).from.tree, tree, paths);
}

/** Merges the work, and resolves the conflicts in dependency files. A lockfile that cannot be regenerated stays the checkout's. */
async function mergeWork(checkout: Run, job: Job, now: CheckoutState, work: string): Promise<MergedTree> {
  const repo = checkout.tree.repo as Repo;
  const { tree } = job.run;
  const base = (job.state.placement as Placement).from.tree;
  const merged = await withBothHarnessNotes(checkout, await mergeTrees(repo, base, now.tree, work));
  const dir = checkout.store.folder('scratch', checkout.id);
  const sides = { base, target: now.tree, work };
  const { files, lockfiles, unresolved, manifestsMerged } = await mergeDependencyFiles(
    repo,
    merged.conflicts,
    sides,
    dir,
  );
  if (files.size === 0) return merged;
  const changes = [...files].map(([path, after]) => ({ path, after }));
  const stale = {
    tree: await overlayTree(repo, join(dir, 'dependencies'), merged.tree, changes),
    conflicts: [...unresolved, ...lockfiles],
  };
  if (lockfiles.length === 0 || !manifestsMerged) return stale;
  // The workspace is filled from the checkout, since the stale lockfile would fail a frozen install.
  return inSpareWorkspace(forJob(checkout, job.state.id), now, async (there) => {
    const opened = await there.tree.openBase();
    await writeChanges(there, now.tree, stale.tree);
    const context = { ...checkContext(there, `lockfiles-${stale.tree.slice(0, 8)}`), onStart: () => {} };
    const failure = await runInstalls(regenerationsFor(there.tree.root, lockfiles), context);
    checkout.signal.throwIfAborted();
    if (failure) return stale;
    const after = (await there.tree.snapshot(opened.base)).tree;
    // A package manager may also tidy a manifest.
    const rewritten = (await tree.changes(stale.tree, after)).flatMap(({ path, before, after }) =>
      before && after && isManifest(path) ? path : [],
    );
    return { tree: await tree.overlay(stale.tree, after, [...lockfiles, ...rewritten]), conflicts: unresolved };
  });
}

/** The job's own checks, and those of the jobs that landed after its workspace was filled. */
function checksFor({ state }: Run, job: Job): string[] {
  return [...passedChecks(job), ...state.landings.slice((job.state.placement as Placement).from.landings).flat()];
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

function conflictFindings({ state }: Job, paths: string[]): Finding[] {
  return paths.map((file) => {
    const message = canRegenerate(file)
      ? `${file} conflicts with the checkout, so it is now the checkout's version; have the package manager update it`
      : `${file} conflicts with what has changed in the checkout since this work began; resolve the conflict and remove its markers, keeping what both sides meant`;
    return finding('', {
      check: 'command',
      kind: 'conflict',
      blocking: true,
      units: [...state.units.keys()],
      file,
      message,
    });
  });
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
