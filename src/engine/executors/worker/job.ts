import { existsSync, mkdirSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { loadSkills } from '../../../agents/prompts/skills.ts';
import type { Repo } from '../../../git/repo.ts';
import { GitTree } from '../../../git/snapshots/git-tree.ts';
import type { JobSpec } from '../../../model/job.ts';
import type { Role } from '../../../model/records.ts';
import { openSource } from '../../../plans/formats.ts';
import type { JobState } from '../../../state/job-state.ts';
import { isInside, writeAtomic } from '../../../system/files.ts';
import { openProject, ROOTS_ONLY } from '../../../workspace/open-project.ts';
import { prepareAgents } from '../../calls/agents.ts';
import { restoreGuarded } from '../../guards/plan/guard.ts';
import { runJob } from '../../job/run-job.ts';
import type { Job } from '../../job.ts';
import { poolOf } from '../../pool.ts';
import { jobOf, type Run, scratchOf } from '../../run.ts';
import { writeChanges } from '../../write-changes.ts';
import type { TaskOutcome } from '../messages.ts';
import { withScreenshotsInStore } from '../screenshots.ts';
import { workspaceFiles } from '../workspace-files.ts';
import type { Reporter } from './reporter.ts';

interface Setting {
  /** The run in the worker's clone. */
  checkout: Run;
  spec: JobSpec;
  /** What the workspace holds, and the job's work so far. */
  files: { from: string; to: string };
  worker: string;
  reporter: Reporter;
}

/** Puts a job's work into this workspace, and runs the attempt loop on it. */
export async function runJobHere(run: Run, setting: Setting): Promise<TaskOutcome> {
  const { checkout, files, reporter } = setting;
  const state = jobOf(run) as JobState;
  const spec = { ...setting.spec, gates: setting.spec.gates.map((gate) => withScreenshotsInStore(gate, run)) };
  run.tree.sources = spec.sources;
  state.remote = undefined;
  if (state.worker !== setting.worker) forgetConversations(state);
  // What the fill and the install wrote is older than the job's work. A new folder gives the file system's time.
  state.base = { ...state.base, takenAt: statSync(scratchOf(run, 'reports')).ctimeMs };
  if (files.from !== files.to) {
    await writeChanges(run, files.from, files.to);
    // A manifest may hold conflict markers. The implementer then installs once it has resolved them.
    await poolOf(checkout).install(run);
  }
  writeIgnoredPlan(run, state);
  run.tree.restart?.();

  // Reports are made while the job goes on, so they have an index of their own.
  const tree = new GitTree(run.tree.repo as Repo, scratchOf(run, 'reports'));
  Object.assign(tree, { exposed: run.tree.exposed, included: run.tree.included, sources: spec.sources });
  reporter.snapshot = () => workspaceFiles({ ...run, tree }, state.base);

  const job: Job = { spec, state, run, source: openSource(spec.plan, run.tree.root), extensions: {}, checkout };
  if (state.implementing) await restoreGuarded(job, [...state.units.keys()]);
  await readProject(run);
  const roles: Role[] = run.settings.review ? ['implement', 'review'] : ['implement'];
  await prepareAgents(run, roles, spec.units);
  const result = await runJob(job);
  return { kind: 'job', failure: result.kind === 'failed' ? result.failure : undefined };
}

/** Takes the prompts from the job's files, and the installed skills from this machine. */
async function readProject(run: Run): Promise<void> {
  const { project } = run;
  const own = await openProject({ cwd: project.workspaceRoot, phases: false, ...ROOTS_ONLY });
  const skills = [...project.skills.filter(({ path }) => existsSync(path)), ...own.skills];
  run.skills = loadSkills(project.workspaceRoot);
  run.project = {
    ...project,
    conventionFiles: project.conventionFiles.filter((path) => existsSync(path)),
    skills: [...new Map(skills.map((skill) => [skill.path, skill])).values()],
  };
}

/** A conversation is stored on the machine that had it. */
function forgetConversations({ units, calls }: JobState): void {
  for (const unit of units.values()) unit.thread = undefined;
  for (const { outcome } of calls.values()) if (outcome) outcome.conversation = undefined;
}

/** A plan or a config that git ignores is in no tree. Its guarded copy has travelled with the request. */
function writeIgnoredPlan({ store, tree }: Run, { guarded }: JobState): void {
  for (const [path, copy] of Object.entries(guarded)) {
    if (!copy || existsSync(path) || !isInside(tree.root, path)) continue;
    mkdirSync(dirname(path), { recursive: true });
    writeAtomic(path, store.load(copy));
  }
}
