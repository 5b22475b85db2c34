import { runningOf } from '../../state/operations.ts';
import { capital, count, money } from '../format.ts';
import { type Content, type Html, html } from '../html/html.ts';
import { withoutMarkup } from '../html/markdown.ts';
import { usedBy } from '../run-view/run-view.ts';
import { isBuilt, LOOKS, stageOf } from '../run-view/status.ts';
import type { RunView, UnitView } from '../run-view/types.ts';
import { attemptText, planName } from '../wording/names.ts';
import { wordsFor, wordsOf } from '../wording/workflows.ts';
import { leftOut, panel, planLabel, prose, type Scene } from './scene.ts';

/** In pixels. The style sheet gives the cards these sizes, so that edges can be drawn with no script. */
export const GRID = { head: 28, card: 84, row: 56, gap: 12, rail: 30, gutter: 0.18 };
const MAX_COLUMNS = 5;
const MAX_UNITS = 40;

interface Spot {
  unit: UnitView;
  column: number;
  /** The middle of its card when waves are columns, and when they are one list. */
  y: number;
  listY: number;
}

export interface Column {
  label: string;
  /** The path of its units' plan. */
  plan?: string;
  units: UnitView[];
}

/** The run's units, in one drawing for each of its plans. */
export function graph(scene: Scene): Content {
  const { runView } = scene;
  const { plans, workflow, isolated } = runView.summary;
  const columns = windowOf(columnsOf(runView), scene);
  if (columns.length === 0) return null;
  const noun = wordsOf(workflow).unit;
  const drawings = [...new Set(columns.map(({ plan }) => plan))].map((path) => {
    const { picture, styles } = drawing(
      columns.filter(({ plan }) => plan === path),
      scene,
    );
    const plan = plans.length > 1 && plans.find(({ plan }) => plan.path === path)?.plan;
    const units = [...runView.units.values()].filter((unit) => unit.plan === path);
    const heading =
      plan &&
      html`<h3 class="plan">${prose(planName(plan))} <span class="note">${units.filter(isBuilt).length} of ${count(units.length, noun)}</span></h3>`;
    return { body: [heading, picture], styles };
  });
  const styles = drawings.flatMap((one) => one.styles);
  const hidden = runView.units.size - columns.flatMap(({ units }) => units).length;
  const key = [
    isolated && html`<span>Isolated: each ${noun} has its own workspace</span>`,
    styles.some((style) => !style.includes('order')) && html`<span class="of-edge"><i class="edge"></i>needs</span>`,
    styles.some((style) => style.includes('order')) &&
      html`<span class="of-edge"><i class="edge order"></i>runs after</span>`,
  ];
  return panel(
    'graph',
    capital(`${noun}s`),
    [drawings.map(({ body }) => body), mergeQueue(scene), hidden > 0 && leftOut(count(hidden, noun), scene)],
    html`<p class="key">${key}</p>`,
  );
}

/** The verified units that have not landed yet, in the order in which they joined the queue. */
function mergeQueue({ runView, live, unitLink }: Scene): Content {
  if (!live || !runView.summary.isolated) return null;
  const links = runningOf(runView.summary, 'merge')
    .flatMap(({ units }) => units)
    .map((id, n) => html`${n > 0 && ', '}<a href="${unitLink(id)}">${runView.units.get(id)?.name ?? id}</a>`);
  return html`<p class="note" id="merge-queue">Merge queue: ${links.length > 0 ? links : 'empty'}</p>`;
}

/** The units by wave: in columns where they fit, or else as one list with its edges beside it. */
function drawing(columns: Column[], scene: Scene): { picture: Html; styles: string[] } {
  const { order } = wordsOf(scene.runView.summary.workflow);
  const headed = order === 'waves' || columns.some(({ units }) => units.length > 1);
  const spots = new Map<string, Spot>();
  let listHeight = 0;
  for (const [column, { units }] of columns.entries()) {
    listHeight += headed ? GRID.head : 0;
    for (const [row, unit] of units.entries()) {
      const y = (headed ? GRID.head : 0) + row * (GRID.card + GRID.gap) + GRID.card / 2;
      spots.set(unit.id, { unit, column, y, listY: listHeight + GRID.row / 2 });
      listHeight += GRID.row + GRID.gap;
    }
  }
  const edges = [...spots.values()].flatMap((to) => {
    const { dependsOn, follows } = to.unit;
    const previous =
      order === 'in-turn' && dependsOn.length + follows.length === 0 && columns[to.column - 1]?.units.at(-1);
    return [...dependsOn, ...follows, ...(previous ? [previous.id] : [])].flatMap((id) => {
      const from = spots.get(id);
      if (!from || from.column >= to.column) return [];
      const met = ['done', 'earlier', 'manual'].includes(from.unit.stage);
      return { from, to, style: `${met ? 'met' : ''} ${dependsOn.includes(id) ? '' : 'order'}` };
    });
  });
  const rows = Math.max(...columns.map(({ units }) => units.length));
  const height = (headed ? GRID.head : 0) + rows * (GRID.card + GRID.gap);
  const fits = columns.length <= MAX_COLUMNS;
  const across = edges.map(({ from, to, style }) => html`<path class="${style}" d="${acrossPath(from, to)}"/>`);
  const down = edges.map(({ from, to, style }) => html`<path class="${style}" d="${downPath(from, to)}"/>`);
  const waves = columns.map(
    ({ label, units }) =>
      html`<li>${headed && html`<h3>${label}</h3>`}<ul>${units.map((unit) => card(unit, scene))}</ul></li>`,
  );
  const picture = html`<div class="graph ${fits && `fits-${columns.length}`} ${edges.length > 0 && 'railed'}">
${fits && html`<svg class="across" aria-hidden="true" width="100%" height="${height}" viewBox="0 0 ${(columns.length - GRID.gutter) * 100} ${height}" preserveAspectRatio="none">${across}</svg>`}
<svg class="down" aria-hidden="true" width="${GRID.rail}" height="${listHeight}">${down}</svg>
<ol>${waves}</ol></div>`;
  return { picture, styles: edges.map(({ style }) => style) };
}

/** Of a long plan, the part around the work. */
function windowOf(columns: Column[], { runView, whole, selected }: Scene): Column[] {
  if (whole || runView.units.size <= MAX_UNITS) return columns;
  const all = columns.flatMap(({ units }) => units);
  const focus = selected ?? runView.opened.at(-1)?.units[0];
  const at = all.findIndex(({ id }) => id === focus);
  const first = Math.max(0, Math.min(at - MAX_UNITS / 4, all.length - MAX_UNITS));
  const shown = new Set(all.slice(first, first + MAX_UNITS));
  return columns
    .map((column) => ({ ...column, units: column.units.filter((unit) => shown.has(unit)) }))
    .filter(({ units }) => units.length > 0);
}

/** An edge that passes a column runs between two rows, so that it does not seem to touch a card there. */
function acrossPath(from: Spot, to: Spot): string {
  const gutter = GRID.gutter * 100;
  const [start, end] = [(from.column + 1) * 100 - gutter, to.column * 100];
  const bend = (x: number, y1: number, y2: number): string =>
    `C${x + gutter / 2} ${y1} ${x + gutter / 2} ${y2} ${x + gutter} ${y2}`;
  if (to.column === from.column + 1) return `M${start} ${from.y}${bend(start, from.y, to.y)}`;
  const lane = Math.min(from.y, to.y) + (GRID.card + GRID.gap) / 2;
  return `M${start} ${from.y}${bend(start, from.y, lane)}H${end - gutter}${bend(end - gutter, lane, to.y)}`;
}

function downPath(from: Spot, to: Spot): string {
  const x = Math.max(2, GRID.rail - 8 - Math.round((to.listY - from.listY) / 18));
  const [top, bottom] = [from.listY + 8, to.listY - 8];
  return `M${GRID.rail} ${top}H${x + 8}Q${x} ${top} ${x} ${top + 8}V${bottom - 8}Q${x} ${bottom} ${x + 8} ${bottom}H${GRID.rail}`;
}

function card(unit: UnitView, scene: Scene): Html {
  const stage = stageOf(scene.runView, unit, scene.live);
  const { tone, sign, word } = LOOKS[stage];
  const cost = usedBy(unit)?.costUsd.reported;
  const claimed = [...unit.progress.values()].filter((state) => state === 'done').length;
  const detail =
    (unit.unproven && 'gate skipped') ||
    (stage === 'building' && unit.tasks.length > 1 && `${claimed}/${unit.tasks.length} tasks`) ||
    (unit.attemptsInAll > unit.attempt && `${unit.attemptsInAll} attempts`) ||
    (unit.attempt > 1 && attemptText(unit.attempt, scene.runView.summary.maxAttempts));
  const worker = scene.runView.summary.jobs.get(unit.job?.id ?? '')?.worker;
  const needs = unit.dependsOn.length > 0 && html`<span class="needs">Needs ${unit.dependsOn.join(', ')}</span>`;
  return html`<li id="node-${encodeURIComponent(unit.id)}"><a class="node ${tone} is-${stage}" href="${scene.unitLink(unit.id)}" aria-current="${String(unit.id === scene.selected)}">
<span class="sign" aria-hidden="true">${sign}</span><span class="name">${unit.title && unit.name}</span>
<span class="title" title="${withoutMarkup(unit.title, 'bare')}">${planLabel(unit.title || unit.name)}</span>
<span class="state"><b>${word}</b>${detail && ` · ${detail}`}${worker && ` · on ${worker}`}</span><span class="cost">${cost ? money(cost) : null}</span>${needs}</a></li>`;
}

/** Every unit once, plan by plan. */
export function columnsOf(runView: RunView): Column[] {
  const plans = new Set([...runView.units.values()].map(({ plan }) => plan));
  return [...plans].flatMap((plan) => columnsOfPlan(runView, plan));
}

/** The units done before the run, each wave as it opened, the waves to come, and the rest. */
function columnsOfPlan(runView: RunView, plan: string | undefined): Column[] {
  const noun = wordsFor(runView.summary).column;
  const left = new Map([...runView.units].filter(([, unit]) => unit.plan === plan));
  const columns: Column[] = [];
  const add = (label: string, ids: string[]): boolean => {
    const units = ids.flatMap((id) => left.get(id) ?? []);
    for (const id of ids) left.delete(id);
    return units.length > 0 && columns.push({ label, plan, units }) > 0;
  };
  const inRun = new Set([...runView.opened.flatMap(({ units }) => units), ...runView.planned.flat()]);
  const before = [...left.values()].filter((unit) => !inRun.has(unit.id) && isBuilt(unit));
  add(
    'Earlier',
    before.map(({ id }) => id),
  );
  // Isolated units start one by one, so their columns stay as they were planned.
  const waves = runView.summary.isolated ? [] : runView.opened;
  const planned = new Set(runView.planned.flat());
  if (runView.summary.isolated)
    add(
      'Resumed',
      [...inRun].filter((id) => !planned.has(id)),
    );
  for (const { index, units } of waves) add(`${noun} ${index}`, units);
  let index = waves.at(-1)?.index ?? 0;
  for (const units of runView.planned) if (add(`${noun} ${index + 1}`, units)) index++;
  add(columns.length > 0 ? 'Not in this run' : '', [...left.keys()]);
  return columns;
}
