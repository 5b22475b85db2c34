import { join } from 'node:path';
import { parseSprintResult } from '../agents/blocks/sprint.ts';
import { implementPrompt, type Retry, retryPrompt } from '../agents/prompts/implement.ts';
import type { Claim } from '../journal/records.ts';
import { isToDo, type Task, type Unit, unitJson, unitModules } from '../plans/unit.ts';
import { routeUnit } from '../project/skills-routing.ts';
import { relativePath } from '../system/files.ts';
import { watchGit } from './git-watch.ts';
import { guardAll } from './guard-wave.ts';
import { watchMain } from './leaks.ts';
import { reportLostBuildFiles } from './overwritten.ts';
import { unitsOf, type Wave, workerRole } from './policy.ts';
import { currentChecks } from './project-checks.ts';
import { type Reply, type Request, request } from './request.ts';
import { connectedServers } from './servers.ts';
import type { Errand } from './service.ts';
import { memoryOf } from './state.ts';
import { gateOf, type UnitProgress } from './wave-state.ts';
import { recordWork } from './worked.ts';

/** After this many retries in one conversation, a fresh one does better. */
const MAX_CONTINUATIONS = 3;

/** Sends these units to their implementers, all at once. When one fails, its siblings still finish. */
export async function implementUnits(wave: Wave, ids: string[]): Promise<void> {
  const { run, state, policy } = wave;
  const checkGit = await watchGit(run);
  const checkMain = await watchMain(run, ids);
  const units = unitsOf(wave).filter((unit) => ids.includes(unit.id));
  const stop = new AbortController();
  const batch = { size: units.length, paused: stop.signal };
  await Promise.all(units.map((unit) => implement(wave, unit, batch).catch((error: unknown) => stop.abort(error))));
  await guardAll(run, state, policy.source, [...state.units.keys()]);
  await reportLostBuildFiles(run, state.base);
  await checkMain();
  await checkGit();
  run.signal.throwIfAborted();
  stop.signal.throwIfAborted();
  await recordWork(wave, (await run.tree.snapshot(state.base)).tree);
}

async function implement(wave: Wave, unit: Unit, batch: Errand['batch']): Promise<void> {
  const { run, state, policy } = wave;
  const progress = state.units.get(unit.id) as UnitProgress;
  const tasks = tasksFor(unit);
  const assignment = await policy.worker?.assign(progress.failures);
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
        role: workerRole(policy),
        prompt: () => assignment.prompt,
        extras: { details: assignment.details },
        parse: assignment.parse,
      })
    : await askImplementer(wave, unit, progress, common);
  if (!reply.ok) return run.emit({ type: 'unit.failed', unit: unit.id, failure: reply.failure });
  const { value: claim, agent, conversation, continued } = reply;
  run.emit({ type: 'unit.implemented', unit: unit.id, claim, agent, conversation, continued });
}

async function askImplementer(
  wave: Wave,
  unit: Unit,
  progress: UnitProgress,
  common: Pick<Request<Claim>, 'key' | 'units' | 'batch'>,
): Promise<Reply<Claim>> {
  const { run } = wave;
  const tasks = tasksFor(unit);
  const numbers = tasks.map((task) => task.n);
  const failures = progress.failures.map((item) => ({ line: `${unit.id}: ${item.message}`, detail: item.detail }));
  const { thread } = progress;
  const prompt = (): Promise<string> => fullPrompt(wave, unit, progress, failures);
  const inherited = progress.round === 0 ? wave.policy.thread : undefined;
  const reply = await request(run, {
    ...common,
    role: 'implement',
    prompt,
    followUp:
      thread && thread.continued < MAX_CONTINUATIONS
        ? { ...thread, prompt: retryPrompt(run.skills, { unit, tasks, failures }) }
        : inherited && { ...inherited, prompt: await prompt() },
    extras: { mayCommit: wave.policy.closing !== undefined },
    parse: (text) => parseSprintResult(text, numbers),
  });
  if (!reply.ok) return reply;
  const { claim, unassigned } = reply.value;
  if (unassigned.length > 0)
    run.emit({ type: 'notice', notice: { kind: 'unassigned-tasks', unit: unit.id, numbers: unassigned } });
  return { ...reply, value: claim };
}

async function fullPrompt(
  wave: Wave,
  unit: Unit,
  progress: UnitProgress,
  failures: Retry['failures'],
): Promise<string> {
  const { run, plan } = wave;
  const { workspaceRoot, appRoot, conventionFiles } = run.project;
  const { notes: summary, completed } = progress.claim;
  return implementPrompt(run.skills, {
    unit,
    tasks: tasksFor(unit),
    planTitle: plan.title,
    planPath: plan.path,
    context: plan.context,
    workspaceRoot,
    appRoot,
    conventionFiles,
    siblings: unitsOf(wave)
      .filter((other) => other !== unit)
      .map((other) => ({ id: other.id, modules: unitModules(other) })),
    checks: unit.checks.length > 0 ? unit.checks.map((check) => check.command) : currentChecks(run),
    mcpServers: await connectedServers(run),
    routing: routeUnit(run.project, unit, run.settings.skills),
    dependencyNotes: dependencyNotes(wave, unit),
    notes: [...run.settings.notes, ...(wave.policy.notes ?? [])],
    closing: wave.policy.closing && { ...wave.policy.closing, listPath: plan.path, detailFile: unit.detailFile },
    earlier: progress.begun ? { failures, summary, completed } : undefined,
  });
}

/** A unit with nothing left to do is here because its ticked tasks failed a verify. */
function tasksFor({ tasks }: Unit): Task[] {
  return tasks.some(isToDo) ? tasks.filter(isToDo) : tasks.filter((task) => task.status === 'done');
}

function dependencyNotes({ run, plan }: Wave, unit: Unit): { id: string; notes: string }[] {
  const previous = unit.followsPrevious ? plan.units[plan.units.indexOf(unit) - 1] : undefined;
  // Only a sprint's id means the same in another plan.
  const memories = [memoryOf(run.state, plan.path), ...(plan.format === 'phase' ? run.state.plans.values() : [])];
  return [...unit.dependsOn, ...(previous ? [previous.id] : [])].flatMap((id) => {
    const claim = memories.find((memory) => memory.claims.has(id))?.claims.get(id);
    // A plan with a ledger has the decisions already.
    const decisions = claim?.decisions.filter((decision) => !plan.context.includes(decision)) ?? [];
    const notes = claim && [claim.notes, ...decisions].filter(Boolean).join('\n');
    return notes ? [{ id, notes }] : [];
  });
}
