import { plain } from '../../system/text.ts';

/** Markup that is ready for a page. Make it with `html`; the constructor takes its text on trust. */
export class Html {
  readonly markup: string;

  constructor(markup: string) {
    this.markup = markup;
  }
}

/** `false`, `null` and `undefined` give nothing, so `${shown && html`…`}` works. */
export type Content = Html | string | number | false | null | undefined | readonly Content[];

/** Escapes every value that is not Html, for an element's text or a quoted attribute. An href needs `link`. */
export function html(strings: TemplateStringsArray, ...values: Content[]): Html {
  return new Html(strings.map((part, index) => part + markupOf(values[index])).join(''));
}

/** A link to a web page, a mail address or a relative path. With any other target, the label alone. */
export function link(url: string, label: Content): Html {
  const target = safeTarget(url);
  return target ? html`<a href="${target}" rel="noreferrer">${label}</a>` : html`${label}`;
}

/** The address that `link` would use, or null if it would make no link. */
export function safeTarget(url: string): string | null {
  // A browser drops tabs and line ends from an address, and reads a backslash as a slash.
  const target = plain(url)
    .replace(/[\t\n]/g, '')
    .trim();
  const relative = !/^(?:[^/?#]*:|[/\\]{2})/.test(target);
  const allowed = target !== '' && (relative || /^(?:https?:\/\/|mailto:)/i.test(target));
  return allowed ? target : null;
}

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };

function markupOf(content: Content): string {
  if (content instanceof Html) return content.markup;
  if (content === false || content === null || content === undefined) return '';
  if (typeof content === 'object') return content.map(markupOf).join('');
  return plain(String(content)).replace(/[&<>"']/g, (character) => ENTITIES[character] ?? '');
}
