import { openQuestion } from '../../state/operations.ts';
import { compact, count, duration, money, ticking } from '../format.ts';
import { type Content, type Html, html } from '../html/html.ts';
import { spendingOf } from '../run-view/run-view.ts';
import { LOOKS, progressOf, type RunStatus, stageOf, titleOf } from '../run-view/status.ts';
import type { RunView, UnitStage } from '../run-view/types.ts';
import { manualTasks } from '../wording/checkpoint.ts';
import { type Message, stepMessage } from '../wording/passage.ts';
import { wordsOf } from '../wording/workflows.ts';
import { badge, dayAndTime, planLabel, planText, prose, type Scene } from './scene.ts';

const MAX_SEGMENTS = 40;
const MAX_ITEMS = 12;
const COMMAND = /^(?:phase-run|work-phase|cd|git|gh) /;
const FAILED_STAGES: UnitStage[] = ['failed', 'blocked', 'parked'];

/** What is happening, what it cost, and what to do next. */
export function hero(scene: Scene, runStatus: RunStatus): Html {
  const { runView } = scene;
  const kind = !runView.bare && `${wordsOf(runView.summary.workflow).name} · `;
  return html`<section class="hero ${runStatus.tone}" id="hero">
<div class="lead"><p class="eyebrow">${badge(runStatus)}<span>${kind}${runView.from > 0 && dayAndTime(runView.from)}</span></p>
<h1>${prose(titleOf(runView))}</h1><p class="says">${prose(runStatus.says)}</p></div>
<dl class="figures">${figures(scene)}</dl></section>${whatNext(scene, runStatus)}`;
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

/** The command first, then the units to look at, the cause, and what is left for a person. */
function whatNext(scene: Scene, { tone, next, details }: RunStatus): Content {
  const body = [
    next && advice(stepMessage(next)),
    !scene.live && failedUnits(scene),
    details.map(advice),
    !scene.live && tasksForYou(scene),
  ].flat();
  if (!body.some(Boolean)) return null;
  const title = openQuestion(scene.runView.summary) && scene.live ? 'Answer in the terminal' : 'What next';
  return html`<section class="panel next ${tone}" id="next"><header><h2>${title}</h2></header>
${body}</section>`;
}

function failedUnits({ runView, unitLink }: Scene): Content {
  const failed = [...runView.units.values()].filter(({ stage }) => FAILED_STAGES.includes(stage));
  const items = failed.map(
    ({ id, name, title, stage }) =>
      html`<li><a href="${unitLink(id)}">${name}${title && html` — ${planLabel(title)}`}</a>: ${LOOKS[stage].word.toLowerCase()}</li>`,
  );
  return !runView.bare && items.length > 0 && html`<h3>Where to look</h3>${shortList(items)}`;
}

function tasksForYou({ runView, unitLink }: Scene): Content {
  const tasks = runView.summary.plans.flatMap(({ checkpoint }) => (checkpoint ? manualTasks(checkpoint) : []));
  const items = tasks.map(({ unit, text, instructions }) => {
    const said = instructions.map((one) => html`<p class="lines note">${prose(one)}</p>`);
    return html`<li><a href="${unitLink(unit)}">${runView.units.get(unit)?.name ?? unit}</a>: ${planText(text)}${said}</li>`;
  });
  return items.length > 0 && html`<h3>${count(items.length, 'task')} that only you can do</h3>${shortList(items)}`;
}

function shortList(items: Html[]): Html {
  const more = items.length - MAX_ITEMS;
  return html`<ul>${items.slice(0, MAX_ITEMS)}${more > 0 && html`<li>and ${more} more</li>`}</ul>`;
}

/** The terminal aligns these in two columns, which a narrow page cannot. */
function choices(rows: string[]): Html {
  const items = rows.map((row) => {
    const [, how = row, effect] = /^(.*\S) {2,}(.*)$/s.exec(row) ?? [];
    return html`<li><code>${how}</code>${effect && [': ', prose(effect)]}</li>`;
  });
  return html`<h3>Choices</h3><ul>${items}</ul>`;
}

function advice({ tone, head, body }: Message): Html {
  if (head === 'Choices') return choices(body);
  const isCommand = body.every((line) => COMMAND.test(line));
  const isAligned = body.some((line) => /^\s*│|\S {2,}\S/.test(line));
  const text = body.join('\n');
  return html`${head && html`<h3 class="${tone}">${prose(head)}</h3>`}${
    body.length > 0 &&
    (isCommand || isAligned
      ? html`<pre class="${isCommand && 'command'}">${text}</pre>`
      : html`<p class="lines">${body.map((line, at) => [at > 0 && '\n', adviceLine(line)])}</p>`)
  }`;
}

/** The terminal indents a command under the sentence that leads to it. */
function adviceLine(line: string): Content {
  return line.startsWith(' ') && COMMAND.test(line.trim()) ? html`<code>${line.trim()}</code>` : prose(line);
}
