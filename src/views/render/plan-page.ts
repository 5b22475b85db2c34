import type { TaskStatus } from '../../model/unit.ts';
import { count } from '../format.ts';
import { type Content, type Html, html } from '../html/html.ts';
import { inlineMarkdown, markdown, tick, withoutMarkup } from '../html/markdown.ts';
import { page } from '../html/page.ts';
import type { Card, Group, Outline, Section } from './outline.ts';
import { embedded, VERSION_MARKER } from './payload.ts';
import { PLAN_CSS } from './style.ts';

const STATES: Record<TaskStatus, [word: string, tone: string]> = {
  open: ['To do', ''],
  active: ['In progress', 'busy'],
  done: ['Done', 'good'],
  blocked: ['Blocked', 'bad'],
  manual: ['Manual', 'warn'],
  cut: ['Cut', ''],
  deferred: ['Deferred', ''],
};
const STATUSES = new Map([
  ['todo', STATES.open],
  ['in-progress', STATES.active],
  ['completed', ['Completed', 'good']],
  ['blocked', STATES.blocked],
  ['manual', ['Manual tasks left', 'warn']],
]);

/** One page that needs no other file, and carries the plan's own `bytes`. */
export function planPage(outline: Outline, bytes: Buffer): string {
  const shown = (sections: Section[], prefix: string): [Section, string][] =>
    sections
      .filter(({ role, text, items }) => text?.trim() || items?.length || !role)
      .map((section, at) => [section, section.role ?? `${prefix}-${at + 1}`]);
  const [before, after] = [shown(outline.before, 'about'), shown(outline.after, 'section')];
  const heading = outline.noun === 'step' ? 'Steps' : 'Sprints';
  const entry = ([section, id]: [Section, string]): Html =>
    html`<a href="#${id}"><span>${withoutMarkup(section.heading, 'bare')}</span></a>\n`;
  const body = html`<div class="plan">
<nav aria-label="Contents">
${before.map(entry)}<a href="#steps">${heading}</a>
${outline.groups.map(groupEntry)}${after.map(entry)}</nav>
<main>
${headerOf(outline)}
${before.map(sectionOf)}<section id="steps">
<h2>${heading}</h2>
${outline.groups.map(groupOf)}</section>
${after.map(sectionOf)}</main>
<footer>This page carries its plan: <code>phase-run render --extract</code> prints the markdown.</footer>
</div>
${embedded(bytes)}`;
  return page({
    title: withoutMarkup(outline.title, 'bare') || outline.kind,
    head: VERSION_MARKER,
    css: PLAN_CSS,
    body,
  });
}

function headerOf({ kind, noun, title, status, facts, groups }: Outline): Html {
  const [word, tone] = STATUSES.get(status?.toLowerCase() ?? '') ?? [status, ''];
  const cards = groups.flatMap((group) => group.cards);
  const { done, total } = tally(cards);
  const aside = cards.length > total && `, and ${cards.length - total} cut or deferred`;
  const pairs = facts.map(([key, value]) => html`<div><dt>${key}</dt><dd>${inlineMarkdown(value)}</dd></div>`);
  return html`<header>
<div><span class="kind">${kind}</span>${word && html`<span class="badge status ${tone}">${word}</span>`}</div>
<h1>${inlineMarkdown(title)}</h1>
<div class="tally"><span><strong>${done} of ${count(total, noun)}</strong> done${aside}</span>${total > 0 && html`<span>${Math.floor((100 * done) / total)}%</span>`}</div>
${bar(cards, 'Progress')}
${facts.length > 0 && html`<dl class="facts">${pairs}</dl>`}
</header>`;
}

function sectionOf([{ heading, role, text = '', items = [] }, id]: [Section, string]): Html {
  const rows = items.map(({ text, ticked }) =>
    ticked === undefined
      ? html`<li>${markdown(text)}</li>\n`
      : html`<li class="task">${tick(ticked)}<div>${markdown(text)}</div></li>\n`,
  );
  return html`<section id="${id}"${role && html` class="${role}"`}>
<h2>${inlineMarkdown(heading)}</h2>
${markdown(text)}${rows.length > 0 && html`<ul>${rows}</ul>`}</section>\n`;
}

function groupEntry({ label, name, cards }: Group, at: number): Content {
  const { done, total } = tally(cards);
  const score = html`<small${total > 0 && done === total && html` class="good"`}>${done}/${total}</small>`;
  return (
    label &&
    html`<a class="within" href="#group-${at + 1}"><span>${withoutMarkup(name, 'bare') || label}</span>${score}</a>\n`
  );
}

function groupOf({ label, name, lead, intro, cards, rest }: Group, at: number): Html {
  const { done, total } = tally(cards);
  const header = html`<header><div>${label !== name && html`<div class="group-label">${label}</div>`}<h3>${inlineMarkdown(name)}</h3></div>
${total > 0 && html`<div class="group-tally">${done} of ${total}${bar(cards, label)}</div>`}</header>\n`;
  return html`${lead && html`<div class="group-lead">${markdown(lead)}</div>\n`}<section class="phase-group" id="group-${at + 1}" data-phase="${name}">
${label && header}${markdown(intro, 4)}${cards.map(cardOf)}${rest && html`<div class="group-rest">${markdown(rest, 4)}</div>`}</section>\n`;
}

function cardOf({ n, state, text, why, verify, files = [], references = [], notes: others = [], caption }: Card): Html {
  const [word, tone] = STATES[state];
  const note = (name: string, content: Content): Html => html`<dt>${name}</dt><dd>${content}</dd>`;
  const paths = (list: string[]): Html[] => list.map((path) => html`<code>${path}</code> `);
  const notes = [
    why && note('Why', markdown(why, 4)),
    verify && note('Verify', markdown(verify, 4)),
    files.length > 0 && note('Files', paths(files)),
    references.length > 0 && note('See', paths(references)),
    ...others.map(([name, value]) => note(name, markdown(value, 4))),
  ].filter(Boolean);
  return html`${caption && html`<h4>${inlineMarkdown(caption)}</h4>\n`}<article class="step-card${tone && ` ${tone}`}" data-step="${n}" data-state="${state}">
<span class="step-number">${n}</span>
<div class="step-text">${markdown(text, 4)}</div>
<span class="badge step-state">${word}</span>
${notes.length > 0 && html`<dl class="notes">${notes}</dl>\n`}</article>\n`;
}

function bar(cards: Card[], label: string): Html {
  const { done, total } = tally(cards);
  return html`<progress value="${done}" max="${Math.max(total, 1)}" aria-label="${label}"></progress>`;
}

function tally(cards: Card[]): { done: number; total: number } {
  const live = cards.filter(({ state }) => state !== 'cut' && state !== 'deferred');
  return { done: live.filter(({ state }) => state === 'done').length, total: live.length };
}
