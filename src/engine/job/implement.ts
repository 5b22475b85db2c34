import { join } from 'node:path';
import { parseSprintResult } from '../../agents/blocks/sprint.ts';
import {
  type ImplementBrief,
  implementPrompt,
  notesText,
  type Retry,
  retryPrompt,
  splitNotes,
} from '../../agents/prompts/implement.ts';
import type { Claim } from '../../model/records.ts';
import { isToDo, type Task, type Unit, unitJson, unitModules } from '../../model/unit.ts';
import { trailerOf } from '../../project/commit-messages.ts';
import { routeUnit } from '../../project/skills-routing.ts';
import { gateOf, type UnitProgress } from '../../state/job-state.ts';
import { relativePath, writeAtomic } from '../../system/files.ts';
import { digest } from '../../system/hash.ts';
import { mask } from '../../system/mask.ts';
import { connectedServers } from '../calls/call.ts';
import type { CallRequest } from '../calls/fallback.ts';
import { type Reply, type Request, request } from '../calls/request.ts';
import { currentChecks } from '../checks/project-checks.ts';
import { beginGuards } from '../guards/guards.ts';
import { implementerRole, type Job, unitsOf } from '../job.ts';
import { UnitSkipped } from '../steering.ts';
import { recordWork } from './worked.ts';

/** After this many retries in one conversation, a fresh one does better. */
const MAX_CONTINUATIONS = 3;

/** Sends these units to their implementers, all at once. When one fails, its siblings still finish. */
export async function implementUnits(job: Job, ids: string[]): Promise<void> {
  const { run, state } = job;
  const guards = await beginGuards(run, { job, units: ids });
  const units = unitsOf(job).filter((unit) => ids.includes(unit.id));
  const stop = new AbortController();
  const batch = { size: units.length, paused: stop.signal };
  await Promise.all(
    units.map((unit) => implementUnlessSkipped(job, unit, batch).catch((error: unknown) => stop.abort(error))),
  );
  await guards.end();
  run.signal.throwIfAborted();
  stop.signal.throwIfAborted();
  await recordWork(job, (await run.tree.snapshot(state.base)).tree);
}

/** A skip ends this unit's call alone. */
async function implementUnlessSkipped(job: Job, unit: Unit, batch: CallRequest['batch']): Promise<void> {
  const { run, state } = job;
  const signal = AbortSignal.any([run.signal, run.steering.skipping(state.plan.path, [unit.id])]);
  await implement({ ...job, run: { ...run, signal } }, unit, batch).catch((error: unknown) => {
    if (!(error instanceof UnitSkipped)) throw error;
  });
}

async function implement(job: Job, unit: Unit, batch: CallRequest['batch']): Promise<void> {
  const { run, state, spec } = job;
  const progress = state.units.get(unit.id) as UnitProgress;
  const tasks = tasksFor(unit);
  const assignment = spec.role && (await job.extensions.assign?.(job, progress.failures));
  const attempt = gateOf(state, 'verify').history.length + 1;
  const modules = unitModules(unit).map((path) => relativePath(run.tree.root, join(run.project.appRoot, path)));
  run.emit({
    type: 'unit.started',
    unit: unit.id,
    title: unit.title,
    tasks: tasks.map((task) => task.n),
    attempt,
    modules,
  });

  const common = { key: `${unit.id} ${unit.digest} ${progress.round}`, units: [unitJson(unit, tasks)], batch };
  const reply = assignment
    ? await request(run, {
        ...common,
        role: implementerRole(job),
        prompt: () => assignment.prompt,
        extras: { details: assignment.details },
        parse: assignment.parse,
      })
    : await askImplementer(job, unit, progress, common);
  if (!reply.ok) return run.emit({ type: 'unit.failed', unit: unit.id, failure: reply.failure });
  const { value: claim, agent, conversation, continued } = reply;
  run.emit({ type: 'unit.implemented', unit: unit.id, claim, agent, conversation, continued });
}

async function askImplementer(
  job: Job,
  unit: Unit,
  progress: UnitProgress,
  common: Pick<Request<Claim>, 'key' | 'units' | 'batch'>,
): Promise<Reply<Claim>> {
  const { run } = job;
  const tasks = tasksFor(unit);
  const numbers = tasks.map((task) => task.n);
  const failures = progress.failures.map((item) => ({ line: `${unit.id}: ${item.message}`, detail: item.detail }));
  const { thread } = progress;
  const prompt = (): Promise<string> => fullPrompt(job, unit, progress, failures);
  const inherited = progress.round === 0 ? job.spec.thread : undefined;
  const reply = await request(run, {
    ...common,
    role: 'implement',
    named: unit.implementer,
    prompt,
    followUp:
      thread && thread.continued < MAX_CONTINUATIONS
        ? { ...thread, prompt: retryPrompt(run.skills, { unit, tasks, failures, notes: progress.newNotes }) }
        : inherited && { ...inherited, prompt: await prompt() },
    extras: { mayCommit: job.source.closedByAgent === true },
    parse: (text) => parseSprintResult(text, numbers),
  });
  if (!reply.ok) return reply;
  const { claim, unassigned } = reply.value;
  if (unassigned.length > 0)
    run.emit({ type: 'notice', notice: { kind: 'unassigned-tasks', unit: unit.id, numbers: unassigned } });
  return { ...reply, value: claim };
}

async function fullPrompt(job: Job, unit: Unit, progress: UnitProgress, failures: Retry['failures']): Promise<string> {
  const { run, spec, source } = job;
  const { plan } = spec;
  const detailFile = unit.detailFile && join(run.tree.root, unit.detailFile);
  const { workspaceRoot, appRoot, conventionFiles } = run.project;
  const { notes: summary, completed } = progress.claim;
  const isFinished = progress.results > 0 && progress.newNotes.length > 0;
  return implementPrompt(run.skills, {
    unit,
    tasks: tasksFor(unit),
    planTitle: plan.title,
    planPath: source.path,
    context: plan.context,
    workspaceRoot,
    appRoot,
    conventionFiles,
    siblings: unitsOf(job)
      .filter((other) => other !== unit)
      .map((other) => ({ id: other.id, modules: unitModules(other) })),
    checks: unit.checks.length > 0 ? unit.checks.map((check) => check.command) : currentChecks(run),
    mcpServers: await connectedServers(run),
    routing: routeUnit(run.project, unit, run.settings.skills),
    ...dependencyNotes(job, unit),
    notes: [...run.settings.notes, ...(spec.notes ?? [])],
    unitNotes: progress.notes,
    closing: source.closedByAgent ? { trailer: trailerOf(run.project), listPath: source.path, detailFile } : undefined,
    earlier: progress.begun ? { failures, summary, completed, isFinished } : undefined,
  });
}

/** Notes that do not fit in the prompt go in a file of the run's records, of which an isolated agent gets a copy. */
function dependencyNotes({ run, spec }: Job, unit: Unit): Pick<ImplementBrief, 'dependencyNotes' | 'moreNotes'> {
  const { shown, rest } = splitNotes(spec.dependencyNotes[unit.id] ?? []);
  if (rest.length === 0) return { dependencyNotes: shown };
  const text = mask(`${notesText(rest)}\n`);
  const path = join(run.store.folder('runs', run.id), `notes-${digest(text).slice(0, 12)}.md`);
  writeAtomic(path, text);
  return { dependencyNotes: shown, moreNotes: { ids: rest.map(({ id }) => id), path } };
}

/** A unit with nothing left to do is here because its ticked tasks failed a verify. */
function tasksFor({ tasks }: Unit): Task[] {
  return tasks.some(isToDo) ? tasks.filter(isToDo) : tasks.filter((task) => task.status === 'done');
}
