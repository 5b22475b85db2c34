import type { Activity } from '../../journal/logs/activity.ts';
import { type Content, type Html, html } from '../html/html.ts';
import { inlineMarkdown } from '../html/markdown.ts';
import type { Look } from '../run-view/status.ts';
import type { RunView, Span } from '../run-view/types.ts';
import type { Message } from '../wording/passage.ts';
import type { Patch } from './shown-files.ts';

const CODE = /`([^`\n]+)`/;

/** A run's view, and what differs between the live page and the report. */
export interface Scene {
  runView: RunView;
  live: boolean;
  /** The present for a live run, or else the time of its last event. */
  now: number;
  /** Long lists are shown whole. */
  whole: boolean;
  /** Where to see them whole. */
  wholeLink?: string;
  selected?: string;
  unitLink(id: string): string;
  /** The unit's page in the earlier run that built it. */
  builtLink?(id: string): string | undefined;
  /** Null when the file is gone, or is not among the records. */
  screenshot(path: string): string | null;
  activity(span: Span): Activity[];
  /** The changes of the units that the page shows in full, by id. Absent where there is no repository to ask. */
  patches?: Map<string, Patch>;
}

export function badge({ tone, sign, word }: Look): Html {
  return html`<span class="badge ${tone}"><span aria-hidden="true">${sign}</span> ${word}</span>`;
}

export function panel(id: string, title: string, body: Content, aside?: Content): Html {
  return html`<section class="panel" id="${id}"><header><h2>${title}</h2>${aside}</header>${body}</section>`;
}

/** A titled part of a panel, or nothing when it is empty. */
export function part(id: string, title: string, body: Content): Content {
  return body && html`<div id="${id}-${title.toLowerCase()}"><h3>${title}</h3>${body}</div>`;
}

/** Words of an agent or of phase-run, in which a pair of backticks marks code. `show` is given each stretch in turn. */
export function prose(text: string, show: (part: string) => Content = (part) => part): Content {
  return text.split(CODE).map((part, index) => (index % 2 ? html`<code>${show(part)}</code>` : show(part)));
}

/** The same words for the browser's tab, which cannot mark code. */
export function tabTitle(text: string): string {
  return text.split(CODE).join('');
}

/** Markdown from a plan. These pages do not stand beside the plan's files, so a relative link is only its label. */
export function planText(text: string): Html {
  return inlineMarkdown(text, 'absolute');
}

/** The same with no links, to go inside one. */
export function planLabel(text: string): Html {
  return inlineMarkdown(text, 'none');
}

/** A line of the terminal's wording, with its leading sign set apart. */
export function signed({ tone, head }: Message): Html {
  const [, sign = '', text = ''] = /^(?:([✓✗↻!⚠•…]) )?(.*)$/s.exec(head) ?? [];
  return html`<span class="signed ${tone}"><b aria-hidden="true">${sign === '…' ? '·' : sign}</b><span>${prose(text)}</span></span>`;
}

export function leftOut(what: string, { whole, wholeLink }: Scene): Html {
  return html`<p class="note">${what} not shown. ${!whole && wholeLink && html`<a href="${wholeLink}">Show all</a>`}</p>`;
}

export function iso(ms: number): string {
  return new Date(ms).toISOString();
}

/** `25 Dec, 14:05`, in local time. */
export function dayAndTime(ms: number): string {
  const [, month, day, , time = ''] = new Date(ms).toString().split(' ');
  return `${Number(day)} ${month}, ${time.slice(0, 5)}`;
}
