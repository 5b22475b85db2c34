import { join } from 'node:path';
import { type Consultation, type Gate, GateAgentFailed, type GateInput } from '../gates/gate.ts';
import { unitJson } from '../plans/unit.ts';
import { CONFIG_FILE } from '../project/config.ts';
import { isInside, relativePath } from '../system/files.ts';
import { guardAll, rebased } from './open.ts';
import { unitsOf, type Wave } from './policy.ts';
import { currentChecks } from './project-checks.ts';
import { request } from './request.ts';
import { gateOf, type UnitProgress } from './wave-state.ts';

/** Runs one gate on the wave's work, and journals its verdict. */
export async function judge(wave: Wave, gate: Gate): Promise<void> {
  const { run, state } = wave;
  const input = gateInput(wave, gate);
  const units = input.work.map((work) => work.unit.id);
  const attempt = gateOf(state, gate.name).history.length + 1;
  const claims = Object.fromEntries(input.work.map((work) => [work.unit.id, work.claim]));
  run.emit({ type: 'gate.started', gate: gate.name, units, attempt, claims });
  const result = await gate.run(input);
  run.emit(result ? { type: 'gate.finished', units, attempt, result } : { type: 'gate.idle', gate: gate.name });
}

/** The paths of the tree that hold the plan and phase-run's settings. */
export function unjudgedPaths({ run, state }: Wave): string[] {
  return [state.plan.path, join(run.project.workspaceRoot, CONFIG_FILE), ...Object.keys(state.guarded)]
    .filter((path) => isInside(run.tree.root, path))
    .map((path) => relativePath(run.tree.root, path));
}

function gateInput(wave: Wave, gate: Gate): GateInput {
  const { run, state, policy } = wave;
  return {
    project: run.project,
    tree: run.tree,
    skills: run.skills,
    work: unitsOf(wave).map((unit) => ({ unit, claim: (state.units.get(unit.id) as UnitProgress).claim })),
    context: wave.plan.context,
    unjudged: unjudgedPaths(wave),
    tampered: state.tampered,
    waived: [...run.settings.waived, ...state.waived],
    baseline: run.state.baseline,
    dir: run.store.folder('runs', run.id, `${gate.name}-${run.state.gates + 1}`),
    checkTimeoutMs: run.settings.checkTimeoutMs,
    signal: run.signal,
    emit: run.emit,
    base: () => state.base,
    leftovers: () => run.state.leftovers,
    disown: (paths, tree) => disown(wave, paths, tree),
    projectChecks: () => currentChecks(run),
    // No implementer is at work, so a change to a unit's text is the user's. The sync refuses a changed row.
    guard: () => guardAll(run, state, policy.source, []),
    consult: (question) => consult(wave, gate, question),
  };
}

async function disown({ run, state }: Wave, leftovers: string[], snapshot: string): Promise<void> {
  if (leftovers.length === 0) return;
  const paths = leftovers.filter((path) => !run.state.leftovers.has(path));
  const { tree, start } = await rebased(run, state, snapshot, leftovers);
  run.emit({ type: 'wave.rebased', tree, start, leftovers });
  if (paths.length > 0) run.emit({ type: 'notice', notice: { kind: 'check-leftovers', paths } });
}

async function consult<T>({ run, state }: Wave, gate: Gate, question: Consultation<T>): Promise<T> {
  // A new round of work gets a new judgement, even if it changed nothing.
  const rounds = [gateOf(state, gate.name).round, ...[...state.units.values()].map((unit) => unit.round)];
  const reply = await request(run, {
    role: question.role,
    key: `${question.key} ${rounds.join('.')}`,
    units: question.units.map(({ unit, tasks }) => unitJson(unit, tasks)),
    prompt: () => question.prompt,
    parse: question.parse,
  });
  if (!reply.ok) throw new GateAgentFailed(question.role, reply.failure);
  return reply.value;
}
