import { dirname, join } from 'node:path';
import { readHead } from '../git/head.ts';
import { hasBuildName } from '../git/ignore.ts';
import { treeOf } from '../git/repo.ts';
import type { Snapshot } from '../git/work-tree.ts';
import type { Base } from '../journal/records.ts';
import { type Plan, type Unit, unitModules, unitState } from '../plans/unit.ts';
import { type Problem, UserError } from '../system/errors.ts';
import { relativePath } from '../system/files.ts';
import { checkBudget } from './budget.ts';
import { abandonCommand, hasFlag, retyped } from './commands.ts';
import { haltIfMoved } from './git-watch.ts';
import { recordGuarded } from './guard.ts';
import { guardAll } from './guard-wave.ts';
import { unitsOf, type Wave, type WavePolicy } from './policy.ts';
import { currentChecks } from './project-checks.ts';
import { Halt, type Run } from './run.ts';
import { memoryOf } from './state.ts';
import { followUserCommits } from './user-commits.ts';
import { pinBase, withUserEdits } from './user-edits.ts';
import type { WaveState } from './wave-state.ts';
import { snapshotUnwiped } from './wipes.ts';
import { recordWork } from './worked.ts';

/** Takes the base for a new wave. */
export async function openWave(run: Run, policy: WavePolicy, plan: Plan, units: Unit[], given?: Base): Promise<Wave> {
  checkBudget(run);
  declareSources(run, plan, units);
  const base = given ?? (await takeBase(run, plan, units));
  const index = run.state.waves + 1;
  const id = `${run.id}/wave-${index}`;
  await pinBase(run, id, base);
  const guarded = recordGuarded(run, policy);
  const { workflow, ref } = policy;
  run.emit({ type: 'wave.opened', wave: id, index, workflow, plan: ref, units: digestsOf(units), base, guarded });
  currentChecks(run);
  return { run, policy, plan, state: run.state.wave as WaveState };
}

/** While a wave is open, nothing else runs in its tree. */
export function refuseIfOpen({ state: { wave } }: Run): void {
  if (wave) throw new UserError('tree', openWaveProblem(wave));
}

export function openWaveProblem(wave: WaveState): Problem {
  const { path } = wave.plan;
  const abandon = abandonCommand(wave.command, dirname(path));
  const paths = { steps: [path], queue: [path], feature: [dirname(path)] }[wave.workflow as string];
  const command = paths && !hasFlag(wave.command, '-C') ? retyped(wave.command, paths, process.cwd()) : wave.command;
  return {
    message: `The work on ${[...wave.units.keys()].join(', ')} in this tree is not finished, so nothing else can run here.`,
    hint: `Go on with it: ${command}\nOr give it up, and park its changes on a branch: ${abandon}\nOr give it up and keep its changes as your own: ${abandon} --keep`,
  };
}

/** A unit whose text changed during a call may have been rewritten by an agent, so it starts only on a yes. */
export async function confirmEdits(run: Run, plan: Plan, units: Unit[]): Promise<void> {
  const { edited } = memoryOf(run.state, plan.path);
  const ids = units.filter((unit) => edited.get(unit.id) === unit.digest).map((unit) => unit.id);
  if (ids.length === 0) return;
  if (!run.settings.yes && (await run.ask({ kind: 'plan-edited', units: ids })) === 'stop') {
    throw new Halt({ kind: 'plan-edited', units: ids });
  }
  run.emit({ type: 'plan.accepted', path: plan.path, units: ids });
}

/** Takes up the open wave of an earlier run. Null if the user has since closed all of its units in the plan. */
export async function resumeWave(run: Run, policy: WavePolicy, plan: Plan, state: WaveState): Promise<Wave | null> {
  const units = plan.units.filter(
    (unit) =>
      state.units.has(unit.id) &&
      (state.sync ||
        state.parking ||
        state.workflow === 'verify' ||
        unit.tasks.length === 0 ||
        unitState(unit) === 'open'),
  );
  declareSources(run, plan, units);
  const { tree } = await run.tree.snapshot(state.base);
  if (units.length === 0) {
    run.emit({ type: 'wave.closed', outcome: 'abandoned', tree });
    return null;
  }
  if (run.tree.repo) haltIfMoved(state.base, await readHead(run.tree.repo));
  const base = await withUserEdits(run, state);
  const guarded = recordGuarded(run, policy);
  const index = run.state.waves + 1;
  run.emit({
    type: 'wave.resumed',
    wave: state.id,
    index,
    plan: policy.ref,
    units: digestsOf(units),
    base,
    guarded,
    tree,
  });
  return { run, policy, plan, state };
}

/** Journals a last snapshot, so that whatever changes after it is known to be the user's. */
export async function suspendWave(wave: Wave): Promise<void> {
  const { run, policy, state } = wave;
  if (run.state.wave !== state) return;
  if (!state.sync && !state.parking) await guardAll(run, state, policy.source, [...state.units.keys()]);
  const { tree, hidden, nested } = await snapshotOf(wave);
  await run.tree.pin({ [`${state.id}/last`]: tree });
  if (!state.sync && !state.parking) await recordWork(wave, tree);
  const head = run.tree.repo && (await readHead(run.tree.repo)).head;
  run.emit({ type: 'wave.suspended', tree, hidden, nested, head });
}

/** Closes a wave that the engine does not tick. What it changed stays in the tree. */
export async function closeWave(wave: Wave, outcome: 'passed' | 'abandoned'): Promise<void> {
  const { run, state } = wave;
  const { tree } = await run.tree.snapshot(state.base);
  await run.tree.pin({ [`${state.id}/last`]: tree });
  run.emit({ type: 'wave.closed', outcome, tree });
}

export async function snapshotOf(wave: Wave): Promise<Snapshot> {
  const { run, state, policy } = wave;
  await followUserCommits(run, state);
  return policy.onlyLooks || state.sync || state.parking
    ? run.tree.snapshot(state.base)
    : snapshotUnwiped(run, state, unitsOf(wave));
}

async function takeBase(run: Run, plan: Plan, units: Unit[]): Promise<Base> {
  const { base, snapshot } = await run.tree.openBase();
  const { claims } = memoryOf(run.state, plan.path);
  const begun = units.filter((unit) => unit.tasks.some((task) => task.status === 'active') && !claims.has(unit.id));
  const cause = snapshot.unreadable[0]?.cause;
  if (!run.tree.repo || (begun.length === 0 && !cause)) return base;
  const doubted = (cause ? units : begun).map((unit) => unit.id);
  run.emit({ type: 'notice', notice: { kind: 'low-confidence', units: doubted, cause } });
  return { ...base, tree: await treeOf(run.tree.repo, base.head), confidence: 'low' };
}

/** What finished units built counts too, since it may not be committed yet. A task with no modules names its files in its text. */
function declareSources({ tree, project }: Run, plan: Plan, units: Unit[]): void {
  const named = units.flatMap(({ tasks }) =>
    tasks.flatMap(({ text, modules }) => (modules.length > 0 ? [] : (text.match(/[\w.-]+(?:\/[\w.-]+)+/g) ?? []))),
  );
  const modules = plan.units.filter((unit) => units.includes(unit) || unitState(unit) !== 'open').flatMap(unitModules);
  // Only a path through a folder with a build's name matters, and a long plan has many others.
  tree.sources = [...modules, ...named]
    .filter(hasBuildName)
    .map((path) => relativePath(tree.root, join(project.appRoot, path)));
}

function digestsOf(units: Unit[]): Record<string, string> {
  return Object.fromEntries(units.map((unit) => [unit.id, unit.digest]));
}
