import { clock, duration } from '../format.ts';
import { type Content, type Html, html } from '../html/html.ts';
import type { Span } from '../run-view/types.ts';
import { spanOf } from '../run-view/units.ts';
import { iso, leftOut, panel, type Scene } from './scene.ts';

const MAX_LANES = 10;
const MAX_SPANS = 400;
/** A timeline of more than this is too dense to read. */
const MAX_WHOLE = 5000;
const KINDS = { build: 'building', judge: 'judging', check: 'check', wait: 'waiting' };

/** Calls, checks, retries and waits against the clock: a lane for each unit, then one for each kind of the rest. */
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
  for (const span of spans.toSorted((a, b) => Number(!a.unit) - Number(!b.unit)))
    if (!lanes.get(span.lane)?.push(span)) lanes.set(span.lane, [span]);

  const bar = (span: Span): Html => {
    const x = percent(span.from - from);
    if (span.kind === 'retry')
      return html`<svg x="${x}%" y="11" overflow="visible" class="retry"><title>${span.label}</title><circle r="8"/><text y="4">↻</text></svg>`;
    const ms = (span.to ?? now) - span.from;
    const width = Math.max(percent(ms), 0.4);
    const style = `${span.kind} ${span.failed ? 'failed' : ''} ${span.to === null && live ? 'going' : ''}`;
    return html`<rect class="${style}" x="${Math.min(x, 99.6)}%" y="4" width="${width}%" height="14" rx="4"><title>${span.label}: ${duration(ms)}${span.failed && ', failed'}</title></rect>${
      span.failed &&
      html`<svg x="${x + width / 2}%" y="11" overflow="visible" class="cross"><title>${span.label}: failed</title><circle r="7"/><text y="4">✗</text></svg>`
    }`;
  };
  const rows = [...lanes].map(([lane, own]) => {
    const unit = own[0]?.unit;
    const ordered = own.toSorted((a, b) => Number(a.kind === 'retry') - Number(b.kind === 'retry'));
    const total = own.reduce((sum, span) => sum + (span.to ?? now) - span.from, 0);
    return html`<div class="lane">${unit ? html`<a href="${scene.unitLink(unit)}">${lane}</a>` : html`<span>${lane}</span>`}<svg width="100%" height="22" role="img" aria-label="${duration(total)} in all">${ordered.map(bar)}</svg></div>`;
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

function lastLanes(spans: Span[]): Span[] {
  const units = new Set<string>();
  const cut = spans.findLastIndex(({ unit }) => unit && units.add(unit).size > MAX_LANES);
  return spans.slice(cut + 1);
}
