import type { Wait } from '../../model/plan-reports.ts';
import { type Unit, unitModules } from '../../model/unit.ts';
import { isManifest, isSchema, modulesOverlap } from '../../plans/modules.ts';
import { cycleError, type Waves } from './waves.ts';

// What may run when under --isolate. The workflows and the dry run all decide from this graph.

interface Node {
  unit: Unit;
  /** The units that it declares as dependencies. */
  needs: Node[];
  /** The earlier units that it waits for only because of where it stands in the plan. */
  follows: Node[];
  /** It follows the units before this position. */
  followsUpTo: number;
  index: number;
  /** From 1. It is 0 until the node is sorted. */
  depth: number;
  /** The most units in a row that wait for it, itself included. */
  chain: number;
  /** Without manifests: the merge queue merges those, and regenerates their lockfiles. */
  modules: string[];
  touchesSchema: boolean;
}

/** The units that are left to build, the longest remaining chain first, and otherwise in the plan's order. */
export type Graph = Node[];

/**
 * `units` are those left to build, running or not, in the plan's order. A dependency on any other unit counts as met.
 * With `stages`, a unit also waits for the units of earlier stages.
 */
export function buildGraph(units: Unit[], stages: string[][] = []): Graph {
  const stageOf = new Map(stages.flatMap((ids, stage) => ids.map((id) => [id, stage] as const)));
  let stageStart = 0;
  const nodes = units.map((unit, index): Node => {
    if (stageOf.get(unit.id) !== stageOf.get(units[stageStart]?.id ?? '')) stageStart = index;
    const modules = unitModules(unit).filter((path) => !isManifest(path));
    const followsUpTo = unit.followsPrevious ? index : stageStart;
    const touchesSchema = modules.some(isSchema);
    return { unit, needs: [], follows: [], followsUpTo, index, depth: 0, chain: 1, modules, touchesSchema };
  });
  const byId = new Map(nodes.map((node) => [node.unit.id, node]));
  for (const node of nodes) {
    for (const id of node.unit.dependsOn) {
      const need = byId.get(id);
      if (need) node.needs.push(need);
    }
  }
  for (const { needs, follows, chain } of sortByDepth(nodes).reverse()) {
    for (const earlier of [needs, follows]) for (const node of earlier) node.chain = Math.max(node.chain, chain + 1);
  }
  return nodes.sort((a, b) => b.chain - a.chain);
}

/** Sets each node's `follows` and `depth`. Returns the nodes, each after all that it waits for. */
function sortByDepth(nodes: Node[]): Node[] {
  const open = [...nodes];
  const sorted: Node[] = [];
  const isUnsorted = (node: Node): boolean => node.depth === 0;
  const hasNeedsMet = (node: Node): boolean => !node.needs.findLast(isUnsorted);
  for (let [first] = open; first; [first] = open) {
    const { index } = first;
    // If an earlier unit needs a later one that only follows it by position, what was declared wins.
    const node = open.find((one) => one.followsUpTo <= index && hasNeedsMet(one)) ?? open.find(hasNeedsMet);
    if (!node) throw cycleError(open.map(({ unit }) => unit.id));
    node.follows = nodes.slice(0, node.followsUpTo).filter((one) => !isUnsorted(one));
    node.depth = 1 + Math.max(greatestDepth(node.needs), greatestDepth(node.follows));
    sorted.push(...open.splice(open.indexOf(node), 1));
  }
  return sorted;
}

function greatestDepth(nodes: Node[]): number {
  return nodes.reduce((greatest, { depth }) => Math.max(greatest, depth), 0);
}

export interface Slots {
  /** How many units may run at once. */
  parallel: number;
  running: string[];
  /** Units that an earlier run began. They come first, and wait only for a slot and for units that they overlap. */
  begun?: string[];
}

/** The units to start now. */
export function unitsToStart(graph: Graph, { parallel, running, begun = [] }: Slots): Unit[] {
  const busy = graph.filter(({ unit }) => running.includes(unit.id));
  const idle = graph.filter((node) => !busy.includes(node));
  const resumable = idle.filter(({ unit }) => begun.includes(unit.id));
  const ready = idle.filter((node) => node.depth === 1 && !resumable.includes(node));
  const started: Unit[] = [];
  for (const node of [...resumable, ...ready]) {
    if (busy.length >= parallel || collisionWith(busy, node)) continue;
    busy.push(node);
    started.push(node.unit);
  }
  return started;
}

/** The units by depth, each depth in the plan's order, and why each unit that cannot start at once waits. */
export function describeGraph(graph: Graph, parallel: number): Waves {
  const levels: Node[][] = Array.from({ length: greatestDepth(graph) }, () => []);
  for (const node of graph) levels[node.depth - 1]?.push(node);
  const waits: [string, Wait][] = [];
  for (const level of levels) {
    const busy: Node[] = [];
    for (const node of level) {
      const collision = collisionWith(busy, node);
      const isFull = busy.length >= parallel;
      if (!collision && !isFull) busy.push(node);
      const wait = collision ?? waitForEarlier(node) ?? (isFull ? { kind: 'no-slot', limit: parallel } : null);
      if (wait) waits.push([node.unit.id, wait]);
    }
  }
  const waves = levels.map((level) => level.toSorted((a, b) => a.index - b.index).map(({ unit }) => unit.id));
  return { waves, waits: Object.fromEntries(waits) };
}

/** A unit's depth in the `waves` that the run announced. One that was added since comes after what it depends on. */
export function depthIn(waves: string[][], unit: Unit): number {
  const announced = waves.findIndex((ids) => ids.includes(unit.id));
  if (announced >= 0) return announced + 1;
  return waves.findLastIndex((ids) => unit.followsPrevious || ids.some((id) => unit.dependsOn.includes(id))) + 2;
}

function waitForEarlier({ unit, needs, follows, depth }: Node): Wait | null {
  const deepest = follows.filter((node) => node.depth === depth - 1).map((node) => node.unit.id);
  if (deepest.length > 0 && greatestDepth(needs) < depth - 1)
    return unit.followsPrevious ? { kind: 'previous', on: deepest.at(-1) as string } : { kind: 'stage', on: deepest };
  if (needs.length === 0) return null;
  // A plan can hold millions of dependencies, so the unit's own list is shared where it is the same.
  const on = needs.length === unit.dependsOn.length ? unit.dependsOn : needs.map((node) => node.unit.id);
  return { kind: 'dependency', on };
}

function collisionWith(busy: Node[], { modules, touchesSchema }: Node): Wait | null {
  for (const other of busy) {
    if (touchesSchema && other.touchesSchema) return { kind: 'schema', with: other.unit.id };
    const path = modules.find((ours) => other.modules.some((theirs) => modulesOverlap(ours, theirs)));
    if (path !== undefined) return { kind: 'overlap', with: other.unit.id, path };
  }
  return null;
}
