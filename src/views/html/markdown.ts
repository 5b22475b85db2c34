import MarkdownIt, { type StateInline, type Token } from 'markdown-it';
import { withoutComments } from '../../plans/inline.ts';
import { splitLines } from '../../plans/lines.ts';
import { type Row, splitRow, startTable } from '../../plans/table.ts';
import { plain } from '../../system/text.ts';
import { type Content, Html, html, link, safeTarget } from './html.ts';

const MAX_MARKS = 2000;
const CHECKBOX = /^\[([ xX])\]\s+/;

const LINE_BREAK = /^<br\s*\/?>/i;
/** Marks that belong to a path: `src/__tests__`, `__init__.py`, and a glob's asterisks. */
const PATH_MARKS = /(?<=\/)(?:_+[a-z\d]+_+(?!\w)|\*+(?=\/|\.\w))|_+[a-z\d]+_+(?=\/|\.\w)/iy;

/** Which links are kept. The others become their labels. */
type Links = 'all' | 'absolute' | 'none';

const parser = new MarkdownIt('commonmark', { linkify: true, xhtmlOut: false }).enable(['linkify', 'strikethrough']);
// It drops what is nested deeper than this, so the limit is above anything that passes `isTooTangled`.
Object.assign(parser.options, { maxNesting: 500 });
parser.linkify.set({ fuzzyLink: false, fuzzyEmail: false }).add('mailto:', null);
// `secureLinks` checks every address as it was written.
Object.assign(parser, { validateLink: () => true, normalizeLink: String, normalizeLinkText: String });
parser.core.ruler.push('secure_links', ({ tokens, env }) =>
  secureLinks(
    tokens.flatMap(({ children }) => children ?? []),
    env.links ?? 'all',
  ),
);
parser.inline.ruler.before('emphasis', 'path_marks', pathMarks);

const raw = ({ content }: Token): Html => html`<span class="raw">${content.trimEnd()}</span>`;
const codeBlock = ({ content }: Token): Html => html`<pre><code>${content.replace(/\n$/, '')}</code></pre>\n`;
const RENDERERS: Record<string, (token: Token) => Html> = {
  text: ({ content }) => html`${content}`,
  html_inline: inlineHtml,
  html_block: blockHtml,
  fence: codeBlock,
  code_block: codeBlock,
  replaced: ({ meta }) => meta,
};
for (const [type, render] of Object.entries(RENDERERS)) {
  parser.renderer.rules[type] = (tokens, at) => render(tokens[at] as Token).markup;
}

/** Markdown as blocks that load and run nothing: an image is a link, and HTML other than `<br>` and comments is text. Headings start at level `top`. */
export function markdown(text: string, top = 3): Html {
  const source = plain(text);
  if (isTooTangled(source)) return html`<pre>${source}</pre>`;
  const tokens = parser.parse(source, {});
  const headings = tokens.filter(({ type }) => type.startsWith('heading_'));
  const levelOf = ({ tag }: Token): number => Number(tag[1]);
  const highest = headings.reduce((min, token) => (token.level ? min : Math.min(min, levelOf(token))), 6);
  for (const token of headings) token.tag = `h${Math.max(1, Math.min(6, levelOf(token) + top - highest))}`;
  for (const [at, token] of tokens.entries()) {
    // A tight list keeps its <p> tags, which the theme spaces.
    token.hidden = false;
    if (token.type === 'list_item_open') markTask(tokens, at);
    const table = token.type === 'paragraph_open' && withTable(tokens[at + 1]?.content ?? '');
    if (table) for (const part of tokens.slice(at, at + 3)) replace(part, part === token && table);
  }
  return new Html(parser.renderer.render(tokens, parser.options, {}));
}

/** One line's worth of markdown, with no paragraph around it. What would start a block is text. */
export function inlineMarkdown(text: string, links: Links = 'all'): Html {
  const source = plain(text).trim();
  return isTooTangled(source)
    ? html`${source}`
    : new Html(parser.renderInline(source.replace(/\s*\n\s*/g, ' '), { links }));
}

/** The words of one line of markdown, for a place that cannot draw it. Code keeps its backticks unless it is `bare`. */
export function withoutMarkup(text: string, code: 'marked' | 'bare' = 'marked'): string {
  const source = plain(text).trim();
  if (isTooTangled(source)) return source;
  const tokens = parser.parseInline(source, {}).flatMap(({ children }) => children ?? []);
  const words = tokens.map(({ type, content, markup }) => {
    if (type === 'code_inline' && code === 'marked') return `${markup}${content}${markup}`;
    if (type.endsWith('break') || (type === 'html_inline' && LINE_BREAK.test(content))) return ' ';
    return type === 'html_inline' ? withoutComments(content) : content;
  });
  return words.join('');
}

/** A box that is ticked or empty. */
export function tick(ticked: boolean): Html {
  return html`<span class="tick${ticked && ' ticked'}" role="img" aria-label="${ticked ? 'Done' : 'Open'}"></span>`;
}

/** Text with thousands of brackets and asterisks, or with very deep nesting, is shown as typed. */
function isTooTangled(source: string): boolean {
  if (/^(?:[ \t]{0,8}(?:>|[-*+][ \t]|\d{1,9}[.)][ \t])){50}|^[ \t]{200}/m.test(source)) return true;
  return source
    .split(/\n(?=[ \t]*(?:\n|[-*+] |\d+[.)] ))/)
    .some((part) => part.split(/[*_[\]]/).length > MAX_MARKS * 2);
}

function inlineHtml(token: Token): Html {
  if (token.content.startsWith('<!--')) return html``;
  return LINE_BREAK.test(token.content) ? html`<br>` : raw(token);
}

/** A comment or a `<br>` at the start of a line makes HTML of the text after it too. */
function blockHtml(token: Token): Html {
  const text = withoutComments(token.content).trim();
  if (text === token.content.trim() && !LINE_BREAK.test(text)) return raw(token);
  return html`${text && html`<p>${inlineMarkdown(text)}</p>\n`}`;
}

/** Takes the marks of a path as text, before they can be read as emphasis. */
function pathMarks(state: StateInline, silent: boolean): boolean {
  PATH_MARKS.lastIndex = state.pos;
  const [marks] = PATH_MARKS.exec(state.src) ?? [];
  if (!marks || state.pos + marks.length > state.posMax) return false;
  if (!silent) state.pending += marks;
  state.pos += marks.length;
  return true;
}

function replace(token: Token, content: Content): void {
  Object.assign(token, { type: 'replaced', meta: html`${content}` });
}

/** A link with an unsafe target becomes its label, and an image becomes a link. */
function secureLinks(tokens: Token[], links: Links): void {
  const kept = (url: string): string => (links === 'all' || (links === 'absolute' && URL.canParse(url)) ? url : '');
  let open: Token | undefined;
  for (const token of tokens) {
    if (token.type === 'link_open') {
      const href = safeTarget(kept(token.attrGet('href') ?? ''));
      token.attrs = Object.entries({ href: href ?? '', rel: 'noreferrer' });
      token.hidden = !href;
      open = token;
    } else if (token.type === 'link_close') {
      token.hidden = open?.hidden ?? false;
      open = undefined;
    } else if (token.type === 'image') {
      const url = token.attrGet('src') ?? '';
      const alt = parser.renderer.renderInlineAsText(token.children ?? [], parser.options, {});
      replace(token, link(open ? '' : kept(url), `Image: ${alt || url}`));
    }
  }
}

/** Draws the checkbox of the list item that opens at `at`, if it has one. */
function markTask(tokens: Token[], at: number): void {
  const item = tokens[at] as Token;
  const first = tokens[at + 1]?.type === 'paragraph_open' ? tokens[at + 2]?.children?.[0] : undefined;
  const box = first?.type === 'text' && CHECKBOX.exec(first.content);
  if (!box) return;
  first.content = first.content.slice(box[0].length);
  let end = at + 1;
  while (tokens[end]?.level !== item.level) end++;
  replace(item, html`<li class="task">${tick(box[1] !== ' ')}<div>`);
  replace(tokens[end] as Token, html`</div></li>\n`);
}

/** Tables are split as the plan readers split them. GFM would drop extra cells, and split a cell at a pipe in code. */
function withTable(paragraph: string): Html | null {
  const lines = splitLines(paragraph.replace(/\n[ \t]+/g, '\n'));
  const at = lines.findIndex((line, index) => startTable(line, lines[index + 1]));
  const header = lines[at];
  if (!header) return null;
  const prose = (part: typeof lines): Content =>
    part.length > 0 && html`<p>${inlineMarkdown(part.map((line) => line.text).join('\n'))}</p>`;
  const rest = lines.slice(at + 2);
  const end = rest.findLastIndex((line) => line.text.includes('|')) + 1;
  const cells = (row: Row): Html[] => row.cells.map((cell) => inlineMarkdown(cell.raw.replaceAll('\\|', '|')));
  const rows = rest
    .slice(0, end)
    .map((line) => html`<tr>${cells(splitRow(line)).map((cell) => html`<td>${cell}</td>`)}</tr>\n`);
  const head = cells(splitRow(header)).map((cell) => html`<th>${cell}</th>`);
  const table = html`<div class="table"><table><thead><tr>${head}</tr></thead><tbody>${rows}</tbody></table></div>`;
  return html`${prose(lines.slice(0, at))}${table}${prose(rest.slice(end))}\n`;
}
