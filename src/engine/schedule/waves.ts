import type { Wait } from '../../model/plan-reports.ts';
import { type Plan, type Unit, unitModules, unitState } from '../../model/unit.ts';
import { isManifest, isSchema, modulesOverlap } from '../../plans/modules.ts';
import { planStateOf } from '../../state/state.ts';
import { UserError } from '../../system/errors.ts';
import { Halt, type Run } from '../run.ts';

export interface WaveOptions {
  /** The open units to run. A dependency on any other unit counts as met. */
  selected: string[];
  parallel: number;
}

export interface Waves {
  waves: string[][];
  /** For each unit after the first wave, why it is not in the wave before its own. */
  waits: Record<string, Wait>;
}

interface Node {
  id: string;
  index: number;
  followsPrevious: boolean;
  dependsOn: string[];
  /** How many of `dependsOn`, from the first on, have yet to be looked up. */
  unchecked: number;
  /** The dependency that was looked up last, if it is selected. Nothing more is looked up until it is in a wave. */
  blocker?: Node;
  /** Some of `dependsOn` are not selected. */
  hasUnselected: boolean;
  isPlanned: boolean;
  modules: string[];
  manifest: string | undefined;
  schema: boolean;
  /** The module that last kept it out of a wave, which most likely will again. */
  clash?: string;
}

/** The selected units by id. */
type Graph = Map<string, Node>;

/** Each wave is chosen from what is still open and nothing else, so planning again after a wave gives the rest. */
export function planWaves(units: Unit[], options: WaveOptions): Waves {
  const limit = Math.max(1, options.parallel);
  const graph = graphOf(units, new Set(options.selected));
  const open = [...graph.values()];
  const waves: Node[][] = [];
  const waits: [string, Wait][] = [];
  while (open.length > 0) {
    const wave = nextWave(open, graph, limit);
    const before = waves.at(-1);
    for (const node of wave) {
      if (before) waits.push([node.id, waitOf(node, before, graph, limit)]);
      node.isPlanned = true;
      open.splice(open.indexOf(node), 1);
    }
    waves.push(wave);
  }
  return { waves: waves.map((wave) => wave.map((node) => node.id)), waits: Object.fromEntries(waits) };
}

/** The first of `planWaves`, without planning the rest. */
export function firstWave(units: Unit[], options: WaveOptions): string[] {
  const graph = graphOf(units, new Set(options.selected));
  const open = [...graph.values()];
  return open.length > 0 ? nextWave(open, graph, Math.max(1, options.parallel)).map((node) => node.id) : [];
}

/** The open units that cannot run without `ids`, directly or through others, in plan order. */
export function dependentsOf(units: Unit[], ids: string[]): string[] {
  const given = new Set(ids);
  const open = units.filter((unit) => given.has(unit.id) || unitState(unit) === 'open');
  const waiting = new Map<string, string[]>();
  for (const [index, unit] of open.entries()) {
    const previous = unit.followsPrevious ? open[index - 1] : undefined;
    for (const need of previous ? [...unit.dependsOn, previous.id] : unit.dependsOn) {
      if (!waiting.get(need)?.push(unit.id)) waiting.set(need, [unit.id]);
    }
  }
  const reached = new Set(ids);
  for (const id of reached) for (const dependent of waiting.get(id) ?? []) reached.add(dependent);
  return open.map((unit) => unit.id).filter((id) => reached.has(id) && !given.has(id));
}

function graphOf(units: Unit[], selected: Set<string>): Graph {
  const chosen = units.filter((unit) => selected.has(unit.id));
  const nodes = chosen.map((unit, index): Node => {
    const modules = unitModules(unit);
    return {
      id: unit.id,
      index,
      followsPrevious: unit.followsPrevious,
      dependsOn: unit.dependsOn,
      unchecked: unit.dependsOn.length,
      hasUnselected: false,
      isPlanned: false,
      modules,
      manifest: modules.find(isManifest),
      schema: modules.some(isSchema),
    };
  });
  return new Map(nodes.map((node) => [node.id, node]));
}

/** Looks each dependency up once, and the last first, since that is usually the last to be planned. */
function isReady(node: Node, graph: Graph): boolean {
  while (!node.blocker || node.blocker.isPlanned) {
    if (node.unchecked === 0) return true;
    node.blocker = graph.get(node.dependsOn[--node.unchecked] as string);
    if (!node.blocker) node.hasUnselected = true;
  }
  return false;
}

function nextWave(open: Node[], graph: Graph, limit: number): Node[] {
  const wave: Node[] = [];
  const busy = new Set<string | undefined>();
  for (const node of open) {
    if (!isReady(node, graph) || (node.followsPrevious && node !== open[0])) continue;
    if (busy.has(node.clash)) continue;
    const wait = conflictIn(wave, node);
    if (wait?.kind === 'overlap') {
      node.clash = wait.path;
      busy.add(wait.path);
    }
    if (wait) continue;
    wave.push(node);
    if (wave.length >= limit || runsAlone(node)) break;
  }
  if (wave.length > 0) return wave;
  // An earlier unit needs a later one that only follows it by default. What was declared wins.
  const released = open.find((node) => isReady(node, graph));
  if (released) return [released];
  throw cycleError(open.map((node) => node.id));
}

export function cycleError(ids: string[]): UserError {
  return new UserError('plan', {
    message: `A dependency cycle holds up ${ids.join(', ')}.`,
    hint: 'Remove one of the dependencies.',
  });
}

function runsAlone(node: Node): Wait | null {
  if (node.modules.length === 0) return { kind: 'no-modules', unit: node.id };
  return node.manifest ? { kind: 'manifest', unit: node.id, path: node.manifest } : null;
}

function conflictIn(wave: Node[], node: Node): Wait | null {
  for (const member of wave) {
    const wait = conflict(node, member);
    if (wait) return wait;
  }
  return null;
}

function conflict(node: Node, member: Node): Wait | null {
  const alone = runsAlone(node) ?? runsAlone(member);
  if (alone) return alone;
  if (node.schema && member.schema) return { kind: 'schema', with: member.id };
  for (const path of node.modules) {
    for (const other of member.modules) {
      if (path === other || modulesOverlap(path, other)) return { kind: 'overlap', with: member.id, path };
    }
  }
  return null;
}

function waitOf(node: Node, before: Node[], graph: Graph, limit: number): Wait {
  if (before.some((member) => node.dependsOn.lastIndexOf(member.id) >= 0)) {
    // A plan can hold millions of dependencies, so the unit's own list is shared where it is the same.
    const on = node.hasUnselected ? node.dependsOn.filter((id) => graph.has(id)) : node.dependsOn;
    return { kind: 'dependency', on };
  }
  const previous = before.findLast((member) => member.index < node.index) ?? before.at(-1);
  if (node.followsPrevious && previous) return { kind: 'previous', on: previous.id };
  const clash = limit > 1 ? conflictIn(before, node) : null;
  return clash ?? { kind: 'parallel-limit', limit };
}

/** A unit whose text changed during a call may have been rewritten by an agent, so it starts only on a yes. */
export async function confirmEdits(run: Run, plan: Plan, units: Unit[]): Promise<void> {
  const { edited } = planStateOf(run.state, plan.path);
  const ids = units.filter((unit) => edited.get(unit.id) === unit.digest).map((unit) => unit.id);
  if (ids.length === 0) return;
  if (!run.settings.yes && (await run.ask({ kind: 'plan-edited', units: ids })) === 'stop') {
    throw new Halt({ kind: 'plan-edited', units: ids });
  }
  run.emit({ type: 'plan.accepted', path: plan.path, units: ids });
}
