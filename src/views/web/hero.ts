import { openQuestion } from '../../state/operations.ts';
import { compact, count, duration, money, ticking } from '../format.ts';
import { type Content, type Html, html } from '../html/html.ts';
import { spendingOf } from '../run-view/run-view.ts';
import { LOOKS, progressOf, type RunStatus, stageOf, titleOf } from '../run-view/status.ts';
import type { RunView } from '../run-view/types.ts';
import type { Message } from '../wording/passage.ts';
import { wordsOf } from '../wording/workflows.ts';
import { badge, dayAndTime, prose, type Scene } from './scene.ts';

const MAX_SEGMENTS = 40;
const MAX_TASKS = 12;

/** What is happening, what it cost, and what to do next. */
export function hero(scene: Scene, runStatus: RunStatus): Html {
  const { runView } = scene;
  const kind = !runView.bare && `${wordsOf(runView.summary.workflow).name} · `;
  return html`<section class="hero ${runStatus.tone}" id="hero">
<div class="lead"><p class="eyebrow">${badge(runStatus)}<span>${kind}${runView.from > 0 && dayAndTime(runView.from)}</span></p>
<h1>${titleOf(runView)}</h1><p class="says">${prose(runStatus.says)}</p></div>
<dl class="figures">${figures(scene)}</dl></section>${next(scene, runStatus)}`;
}

/** A segment for each unit, or one bar when they are too many. */
export function progressBar(runView: RunView, live: boolean): Html {
  const { done, total } = progressOf(runView);
  if (total > MAX_SEGMENTS) return html`<progress value="${done}" max="${total}" aria-label="Progress"></progress>`;
  const segments = [...runView.units.values()].map(
    (unit) => html`<i class="${LOOKS[stageOf(runView, unit, live)].tone} at-${unit.stage}"></i>`,
  );
  return html`<span class="segments" aria-hidden="true">${segments}</span>`;
}

function figures({ runView, live, now }: Scene): Content {
  const { summary } = runView;
  const { budget } = summary;
  const { done, total } = progressOf(runView);
  const used = spendingOf(runView).total;
  const tokens = [used.inputTokens, used.cachedTokens, used.outputTokens].reduce((n, t) => n + (t.reported ?? 0), 0);
  const cost = used.costUsd;
  const unknown = cost.total === null && cost.reported !== null;
  const retries = runView.retries === 1 ? '1 retry' : `${runView.retries || 'no'} retries`;
  const noun = `${wordsOf(summary.workflow).stage}s`;
  const calls = count(used.calls, 'call');
  return [
    total > 0 && figure(noun, html`${done}<small> of ${total}</small>`, progressBar(runView, live)),
    !runView.bare && [
      figure(
        'Cost',
        html`${cost.reported === null ? '—' : money(cost.reported)}${unknown && html`<small> + unknown</small>`}${limit(budget.costUsd, money)}`,
        gauge(cost.reported ?? 0, budget.costUsd) || (cost.reported === null ? 'not reported' : calls),
      ),
      figure(
        'Tokens',
        html`${used.inputTokens.reported === null ? '—' : compact(tokens)}${limit(budget.tokens, compact)}`,
        gauge(tokens, budget.tokens) ||
          (used.outputTokens.reported === null ? 'not reported' : `${compact(used.outputTokens.reported)} out`),
      ),
    ],
    figure(
      'Time',
      html`${(live ? ticking : duration)(now - runView.from)}${limit(budget.ms, duration)}`,
      gauge(now - runView.from, budget.ms) || retries,
    ),
  ];
}

function figure(name: string, value: Content, under: Content): Html {
  return html`<div><dt>${name}</dt><dd class="value">${value}</dd><dd class="under">${under}</dd></div>`;
}

function limit(amount: number | undefined, show: (amount: number) => string): Content {
  return amount !== undefined && html`<small> of ${show(amount)}</small>`;
}

function gauge(spent: number, budget: number | undefined): Html | false {
  if (!budget) return false;
  const tone = spent >= budget ? 'bad' : spent >= budget * 0.8 ? 'warn' : 'busy';
  return html`<progress class="gauge ${tone}" value="${spent}" max="${budget}" aria-label="Budget used"></progress>`;
}

function next(scene: Scene, runStatus: RunStatus): Content {
  const yours = [...scene.runView.units.values()].flatMap((unit) =>
    unit.stage === 'manual'
      ? unit.tasks.filter(({ status }) => status === 'manual').map((task) => ({ unit, task }))
      : [],
  );
  const tasks = scene.live ? [] : yours;
  if (runStatus.next.length + tasks.length === 0) return null;
  const items = tasks
    .slice(0, MAX_TASKS)
    .map(({ unit, task }) => html`<li><a href="${scene.unitLink(unit.id)}">${unit.name}</a>: ${prose(task.text)}</li>`);
  return html`<section class="panel next ${runStatus.tone}" id="next"><header><h2>${openQuestion(scene.runView.summary) && scene.live ? 'Answer in the terminal' : 'What next'}</h2></header>
${runStatus.next.map(advice)}${
  items.length > 0 &&
  html`<h3>${count(tasks.length, 'task')} that only you can do</h3><ul>${items}${tasks.length > MAX_TASKS && html`<li>and ${tasks.length - MAX_TASKS} more</li>`}</ul>`
}</section>`;
}

function advice({ tone, head, body }: Message): Html {
  const isCommand = body.every((line) => /^(?:phase-run|work-phase|cd|git|gh) /.test(line));
  const isAligned = body.some((line) => /^\s*│|\S {2,}\S/.test(line));
  const text = body.join('\n');
  return html`${head && html`<h3 class="${tone}">${prose(head)}</h3>`}${
    body.length > 0 &&
    (isCommand || isAligned
      ? html`<pre class="${isCommand && 'command'}">${text}</pre>`
      : html`<p class="lines">${prose(text)}</p>`)
  }`;
}
