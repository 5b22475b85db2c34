import { oneLine } from '../../system/text.ts';
import { clock, count, duration, list, ticking } from '../format.ts';
import { type Content, type Html, html } from '../html/html.ts';
import { spanOf } from '../run-view/spans.ts';
import type { Span } from '../run-view/types.ts';
import { iso, leftOut, panel, planText, prose, type Scene, signed } from './scene.ts';

const MAX_LINES = 60;

/** The agents, checks and waits that are under way. */
export function atWork(scene: Scene): Content {
  if (!scene.live) return null;
  const items = [...scene.runView.summary.running].map(([key, one]) =>
    runningItem(key, spanOf(scene.runView, one), scene),
  );
  const body =
    items.length > 0 ? html`<ul class="running">${items}</ul>` : html`<p class="note">No agent is at work.</p>`;
  return panel('now', 'Right now', body);
}

/** The lines that the terminal showed. The live page has the newest first. */
export function feed(scene: Scene, order: 'newest' | 'oldest'): Content {
  const { lines: told, isLogCut } = scene.runView;
  const lines = scene.whole ? told : told.slice(-MAX_LINES);
  if (lines.length === 0 && !isLogCut) return null;
  const items = (order === 'newest' ? lines.toReversed() : lines).map(
    ({ n, at, passage }) =>
      html`<li id="line-${n}"><time datetime="${iso(at)}">${clock(iso(at))}</time><div>${signed(passage)}${passage.body.length > 0 && html`<p class="lines">${prose(passage.body.join('\n'))}</p>`}</div></li>`,
  );
  const hidden = told.length - lines.length;
  const missing = isLogCut ? 'Earlier lines are' : hidden > 0 && count(hidden, 'earlier line');
  return panel(
    'feed',
    'Log',
    html`<div class="scroll" tabindex="0" role="group" aria-label="Log lines"><ol class="feed" id="log-${scene.runView.from}">${items}</ol></div>${missing && leftOut(missing, scene)}`,
  );
}

function runningItem(key: string, span: Span, scene: Scene): Html {
  const { call, until } = span;
  const unit = span.kind === 'build' ? scene.runView.units.get(span.unit ?? '') : undefined;
  const n = unit && [...unit.progress].findLast(([, state]) => state === 'start')?.[0];
  const task = unit?.tasks.find((one) => one.n === n);
  const tone = span.kind === 'wait' || unit?.stage === 'retrying' ? 'warn' : 'busy';
  const name = unit
    ? html`<a href="${scene.unitLink(unit.id)}">${unit.name}</a>`
    : call
      ? `${span.label} of ${list(call.units)}`
      : span.kind === 'check'
        ? html`<code>${span.label}</code>`
        : span.label;
  const time = until ? `${duration(until - scene.now)} left` : ticking(scene.now - span.from);
  const facts = [
    unit && span.label,
    call?.agent,
    call && call.attempt > 1 && `attempt ${call.attempt}`,
    span.worker && `on ${span.worker}`,
  ].filter(Boolean);
  const actions = scene
    .activity(span)
    .map(({ kind, text }) => html`<li class="${kind === 'tool' && 'tool'}">${oneLine(text, 240)}</li>`);
  return html`<li class="${tone}" id="work-${encodeURIComponent(key)}"><p class="who"><i class="pulse"></i><b>${name}</b><span>${time}</span></p>
${facts.length > 0 && html`<p class="note">${facts.join(' · ')}</p>`}
${task && html`<p class="task">Task ${task.n}: ${planText(oneLine(task.text, 200))}</p>`}
${actions.length > 0 && html`<ol class="actions">${actions}</ol>`}</li>`;
}
