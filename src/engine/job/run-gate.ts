import { CommitRefused } from '../../gates/commit/commit.ts';
import { type Consultation, type Gate, GateAgentFailed, type GateInput } from '../../gates/gate.ts';
import { treeOf } from '../../git/repo.ts';
import { alsoIgnoring } from '../../git/snapshots/ignore.ts';
import type { Finding } from '../../model/records.ts';
import { unitJson } from '../../model/unit.ts';
import { gateOf, type UnitProgress } from '../../state/job-state.ts';
import { request } from '../calls/request.ts';
import { checkContext, currentChecks } from '../checks/project-checks.ts';
import { savingUserWork } from '../checks/saved-work.ts';
import { runInSpareWorkspace } from '../checks/spare-run.ts';
import { excludedPaths } from '../guarded-paths.ts';
import { guardFindings } from '../guards/guards.ts';
import { restoreGuarded } from '../guards/plan/guard.ts';
import { type Job, unitsOf } from '../job.ts';
import { Halt } from '../run.ts';
import { baseWithPaths } from '../user-work/edits.ts';
import { snapshotOf } from './worked.ts';

/** Runs one gate on the job's work, and journals its verdict. */
export async function runGate(job: Job, gate: Gate): Promise<void> {
  const { run, state } = job;
  const input = gateInput(job, gate, gate.name === 'verify' ? await guardFindings(run) : []);
  const units = input.work.map((work) => work.unit.id);
  const attempt = gateOf(state, gate.name).history.length + 1;
  const claims = Object.fromEntries(input.work.map((work) => [work.unit.id, work.claim]));
  run.emit({ type: 'gate.started', gate: gate.name, units, attempt, claims });
  const result = await gate.run(input).catch((error: unknown) => {
    throw error instanceof CommitRefused ? new Halt({ kind: 'commit-refused', ...error.refusal }) : error;
  });
  run.emit(result ? { type: 'gate.finished', units, attempt, result } : { type: 'gate.idle', gate: gate.name });
}

export function gateInput(job: Job, gate: Pick<Gate, 'name'>, fromGuards: Finding[]): GateInput {
  const { run, state } = job;
  return {
    project: run.project,
    tree: run.tree,
    isIsolated: Boolean(run.checkoutRoot),
    skills: run.skills,
    work: unitsOf(job).map((unit) => {
      const { claim, notes, wrote, spans, refused, refusedBefore } = state.units.get(unit.id) as UnitProgress;
      return { unit, claim, notes, wrote, spans, refused, refusedBefore };
    }),
    plan: job.spec.plan,
    excluded: excludedPaths(run, state),
    tampered: () => [...state.tampered, ...fromGuards],
    snapshot: () => snapshotOf(job),
    waived: [...run.settings.waived, ...state.waived],
    checks: {
      context: { ...checkContext(run, `${gate.name}-${run.state.gatesStarted + 1}`), baseTests: state.baseTests },
      baseline: run.state.baseline,
      ofProject: () => currentChecks(run),
      runInSpareWorkspace: (wanted) => runInSpareWorkspace(job, wanted),
      // A pooled workspace holds only copies of the user's work.
      savingUserWork: (before, commands) =>
        run.checkoutRoot ? commands() : savingUserWork(run, state.base, before, commands),
    },
    emit: run.emit,
    progress: (name) => gateOf(state, name),
    base: () => state.base,
    leftovers: () => run.state.leftovers,
    moveIntoBase: (paths, tree, hidden) => moveIntoBase(job, paths, tree, hidden),
    include: (paths) => include(job, paths),
    // No implementer is at work, so a change to a unit's text is the user's. The sync refuses a changed row.
    guard: () => restoreGuarded(job, []),
    consult: (question) => consult(job, gate, question),
  };
}

async function moveIntoBase(
  { run, state }: Job,
  leftovers: string[],
  snapshot: string,
  hidden: string[],
): Promise<void> {
  if (leftovers.length + hidden.length === 0) return;
  const paths = leftovers.filter((path) => !run.state.leftovers.has(path));
  const { tree, start } = await baseWithPaths(run, state, snapshot, leftovers);
  run.emit({ type: 'wave.rebased', tree, start, leftovers, ignoreRules: alsoIgnoring(state.base.ignoreRules, hidden) });
  if (paths.length > 0) run.emit({ type: 'notice', notice: { kind: 'check-leftovers', paths } });
}

async function include({ run, state }: Job, paths: string[]): Promise<void> {
  if (paths.length === 0) return;
  const { repo } = run.tree;
  const leftovers = paths.filter((path) => run.state.leftovers.has(path));
  if (repo && leftovers.length > 0) {
    // Out of the base, the whole file is reviewed and committed, or else parked.
    const { tree, start } = await baseWithPaths(run, state, await treeOf(repo, state.base.head), leftovers);
    run.emit({ type: 'wave.rebased', tree, start, leftovers: [] });
  }
  run.emit({ type: 'source.included', paths });
}

async function consult<T>({ run, state }: Job, gate: Pick<Gate, 'name'>, question: Consultation<T>): Promise<T> {
  // A new round of work gets a new judgement, even if it changed nothing.
  const rounds = [gateOf(state, gate.name).round, ...[...state.units.values()].map((unit) => unit.round)];
  const reply = await request(run, {
    role: question.role,
    key: `${question.key} ${rounds.join('.')}`,
    units: question.units.map(({ unit, tasks }) => unitJson(unit, tasks)),
    prompt: () => question.prompt,
    extras: { env: question.env, tools: question.tools, details: question.details, scratch: question.scratch },
    parse: question.parse,
  });
  if (!reply.ok) throw new GateAgentFailed(question.role, reply.failure);
  return reply.value;
}
