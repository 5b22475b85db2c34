// The engine's API. Nothing outside this folder imports any other file in it.

export { checkAgents, prepareAgents } from './calls/agents.ts';
export { knownServers } from './calls/call.ts';
export { type Request, request } from './calls/request.ts';
export { requireGreen, runBaseline } from './checks/baseline.ts';
export {
  forgetCommittedLeftovers,
  refuseDirty,
  refuseDirtyButPlan,
  requireCommittable,
  uncommitted,
} from './checks/clean-tree.ts';
export { installIfStale, noteStaleDependencies } from './checks/dependencies.ts';
export { currentChecks } from './checks/project-checks.ts';
export { type CheckHost, releaseSaved, reportKilledChecks, savingUserWork } from './checks/saved-work.ts';
export { coordinate, type EndedJob, type JobSequence, oneAtATime, type Workflow } from './coordinator.ts';
export { cleanUpRemote } from './executors/remote-cleanup.ts';
export { withWorkers, wouldSend } from './executors/remote-run.ts';
export type { WorkerHost } from './executors/worker/host.ts';
export { runTask } from './executors/worker/task.ts';
export { recoverGuards, watchEdits } from './guards/guards.ts';
export { recoverPlan, recoverSettings } from './guards/plan/guard.ts';
export { guardAlso } from './guards/plan/guarded-files.ts';
export { baseOfExistingWork, baseOfPlan } from './job/base.ts';
export { readIsolatedWork } from './job/isolated-work.ts';
export { mergeRules, parseFixClaim, whyUnresolved } from './job/merge.ts';
export { isolatedLeftOpen, leftOpen, refuseIfIsolated, refuseIfOpen } from './job/resume.ts';
export { jobSpec } from './job/spec.ts';
export type { Assignment, Job, JobFailure, JobOutcome, Settlement } from './job.ts';
export { abandonKeeping, abandonParking } from './landing/abandon.ts';
export { keepIsolated, parkIsolated } from './landing/abandon-isolated.ts';
export { commitContext, commitFiles, commitPlan, pauseIfRefused } from './landing/commit-files.ts';
export { canCancelLandings } from './landing/merge-queue/cancel.ts';
export { recoverLandings } from './landing/merge-queue/finish.ts';
export { markBetweenLandings } from './landing/merge-queue/plan-edit.ts';
export { followInIndex } from './landing/merge-queue/user-index.ts';
export { refuseIfUndoing, undoJob } from './landing/undo.ts';
export { unitsByPath } from './landing/unit-paths.ts';
export { prune } from './prune.ts';
export { currentBranch, currentHead, keepOutOfGit } from './repository.ts';
export { type Agent, Halt, type Run, type Settings } from './run.ts';
export { buildGraph, depthIn, describeGraph, type Graph, unitsToStart } from './schedule/graph.ts';
export { stillParked, tripsBreaker } from './schedule/parked.ts';
export { confirmEdits, dependentsOf, firstWave, planWaves } from './schedule/waves.ts';
export { Steering } from './steering.ts';
export { withUserCommits } from './user-work/commits.ts';
