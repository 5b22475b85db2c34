import { clock, duration } from '../format.ts';
import { type Content, type Html, html } from '../html/html.ts';
import { spanOf } from '../run-view/spans.ts';
import type { Span } from '../run-view/types.ts';
import { iso, leftOut, panel, type Scene } from './scene.ts';

const MAX_LANES = 10;
const MAX_SPANS = 400;
/** A timeline of more than this is too dense to read. */
const MAX_WHOLE = 5000;
const KINDS = { build: 'building', judge: 'judging', check: 'check', merge: 'merge queue', wait: 'waiting' };
/** In pixels. */
const ROW = 18;
/** Bars that overlap in a lane are stacked, up to this many. */
const MAX_ROWS = 8;

/** Calls, checks, retries and waits against the clock: a lane for each unit, each kind of the rest, and each worker. */
export function timeline(scene: Scene): Content {
  const { runView, now, live } = scene;
  const { timeline: operations } = runView.summary;
  const most = scene.whole ? MAX_WHOLE : MAX_SPANS;
  const recent = [...runView.logSpans.slice(-most), ...operations.slice(-most).map((one) => spanOf(runView, one))];
  const spans = scene.whole ? recent : lastLanes(recent);
  const isCut = spans.length < runView.logSpans.length + operations.length;
  const [first] = spans;
  if (!first) return null;
  const from = spans.reduce((earliest, span) => Math.min(earliest, span.from), isCut ? first.from : runView.from);
  const length = Math.max(now - from, 1000);
  const percent = (ms: number): number => Math.round((ms / length) * 1e4) / 100;
  const lanes = new Map<string, Span[]>();
  const ofWorkers = spans.flatMap((span) =>
    span.worker
      ? { ...span, lane: `Worker ${span.worker}`, label: `${span.lane}: ${span.label}`, unit: undefined }
      : [],
  );
  for (const span of [...spans.toSorted((a, b) => Number(!a.unit) - Number(!b.unit)), ...ofWorkers])
    if (!lanes.get(span.lane)?.push(span)) lanes.set(span.lane, [span]);

  const bar = (span: Span, row: number): Html => {
    const y = row * ROW;
    const label = span.worker ? `${span.label}, on ${span.worker}` : span.label;
    const x = percent(span.from - from);
    if (span.kind === 'retry')
      return html`<svg x="${x}%" y="11" overflow="visible" class="retry"><title>${span.label}</title><circle r="8"/><text y="4">↻</text></svg>`;
    const ms = (span.to ?? now) - span.from;
    const width = Math.max(percent(ms), 0.4);
    const style = `${span.kind} ${span.failed ? 'failed' : ''} ${span.to === null && live ? 'going' : ''}`;
    return html`<rect class="${style}" x="${Math.min(x, 99.6)}%" y="${y + 4}" width="${width}%" height="14" rx="4"><title>${label}: ${duration(ms)}${span.failed && ', failed'}</title></rect>${
      span.failed &&
      html`<svg x="${x + width / 2}%" y="${y + 11}" overflow="visible" class="cross"><title>${label}: failed</title><circle r="7"/><text y="4">✗</text></svg>`
    }`;
  };
  const rows = [...lanes].map(([lane, own]) => {
    const unit = own[0]?.unit;
    const ordered = own.toSorted((a, b) => Number(a.kind === 'retry') - Number(b.kind === 'retry'));
    const rowOf = stacked(own, now);
    const height = Math.max(0, ...rowOf.values()) * ROW + 22;
    const total = own.reduce((sum, span) => sum + (span.to ?? now) - span.from, 0);
    return html`<div class="lane">${unit ? html`<a href="${scene.unitLink(unit)}">${lane}</a>` : html`<span>${lane}</span>`}<svg width="100%" height="${height}" role="img" aria-label="${duration(total)} in all">${ordered.map((span) => bar(span, rowOf.get(span) ?? 0))}</svg></div>`;
  });
  const ticks = [0, 0.5, 1].map((part) => html`<span>${clock(iso(from + length * part))}</span>`);
  const key = Object.entries(KINDS)
    .filter(([kind]) => spans.some((span) => span.kind === kind))
    .map(([kind, word]) => html`<span><i class="${kind}"></i>${word}</span>`);
  return panel(
    'timeline',
    'Timeline',
    html`${rows}<div class="lane"><span></span><div class="ticks">${ticks}</div></div>${isCut && leftOut('Earlier steps are', scene)}`,
    html`<p class="key">${key}${spans.some(({ failed }) => failed) && html`<span><b class="bad">✗</b>failed</span>`}${spans.some(({ kind }) => kind === 'retry') && html`<span><b>↻</b>retry</span>`}</p>`,
  );
}

/** Puts each bar in the first row that is free when it begins. */
function stacked(spans: Span[], now: number): Map<Span, number> {
  const busyUntil: number[] = [];
  const rows = new Map<Span, number>();
  for (const span of spans.filter(({ kind }) => kind !== 'retry')) {
    const free = busyUntil.findIndex((until) => until <= span.from);
    const row = free >= 0 ? free : Math.min(busyUntil.length, MAX_ROWS - 1);
    busyUntil[row] = span.to ?? now;
    rows.set(span, row);
  }
  return rows;
}

function lastLanes(spans: Span[]): Span[] {
  const units = new Set<string>();
  const cut = spans.findLastIndex(({ unit }) => unit && units.add(unit).size > MAX_LANES);
  return spans.slice(cut + 1);
}
