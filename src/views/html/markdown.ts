import type { ListItem, Nodes, Paragraph } from 'mdast';
import remarkParse from 'remark-parse';
import { unified } from 'unified';
import { splitLines } from '../../plans/lines.ts';
import { type Row, splitRow, startTable } from '../../plans/table.ts';
import { plain } from '../../system/text.ts';
import { type Content, Html, html, link } from './html.ts';

const parser = unified().use(remarkParse).freeze();
const MAX_DEPTH = 40;
const MAX_MARKS = 2000;

interface Scope {
  source: string;
  definitions: Map<string, string>;
  /** Added to each heading's level. */
  shift: number;
  depth: number;
  inLink: boolean;
}

/** Markdown as blocks that load and run nothing: raw HTML is text, an image is a link. Headings start at level `top`. */
export function markdown(text: string, top = 3): Html {
  const source = plain(text);
  if (isTooTangled(source)) return html`<pre>${source}</pre>`;
  const root = parser.parse(source);
  return html`${render(root, scopeOf(source, root.children, top))}`;
}

/** One line's worth of markdown, with no paragraph around it. What would start a block is text. */
export function inlineMarkdown(text: string): Html {
  const source = plain(text).trim();
  const nodes = isTooTangled(source) ? [] : inlineParser.parse(source.replace(/\s*\n\s*/g, ' ')).children;
  const scope = scopeOf(source, [], 1);
  return html`${nodes[0]?.type === 'paragraph' ? nodes[0].children.map((node) => render(node, scope)) : source}`;
}

/** A box that is ticked or empty. */
export function tick(ticked: boolean): Html {
  return html`<span class="tick${ticked && ' ticked'}" role="img" aria-label="${ticked ? 'Done' : 'Open'}"></span>`;
}

const BLOCKS = 'blockQuote codeFenced codeIndented definition headingAtx htmlFlow list setextUnderline thematicBreak';
const inlineParser = unified()
  .use(remarkParse)
  .data('micromarkExtensions', [{ disable: { null: BLOCKS.split(' ') } }])
  .freeze();

/** The parser's time grows with the square of a paragraph's brackets and asterisks, and of a line's nesting. */
function isTooTangled(source: string): boolean {
  if (/^(?:[ \t]{0,8}(?:>|[-*+][ \t]|\d{1,9}[.)][ \t])){50}|^[ \t]{200}/m.test(source)) return true;
  return source
    .split(/\n(?=[ \t]*(?:\n|[-*+] |\d+[.)] ))/)
    .some((part) => part.split(/[*_[\]]/).length > MAX_MARKS * 2);
}

function scopeOf(source: string, nodes: Nodes[], top: number): Scope {
  const definitions = new Map<string, string>();
  let highest = 6;
  for (const node of nodes.toReversed()) {
    if (node.type === 'definition') definitions.set(node.identifier, node.url);
    if (node.type === 'heading') highest = Math.min(highest, node.depth);
  }
  return { source, definitions, shift: top - highest, depth: 0, inLink: false };
}

function render(node: Nodes, outer: Scope): Content {
  if (outer.depth > MAX_DEPTH) return sourceOf(node, outer);
  const scope = { ...outer, depth: outer.depth + 1, inLink: outer.inLink || node.type.startsWith('link') };
  const inner = (): Content => ('children' in node ? node.children.map((child) => render(child, scope)) : null);
  switch (node.type) {
    case 'text':
      return scope.inLink ? node.value : withLinks(node.value);
    case 'paragraph':
      return withTable(node, scope) ?? html`<p>${inner()}</p>\n`;
    case 'heading': {
      const tag = new Html(`h${Math.max(1, Math.min(6, node.depth + scope.shift))}`);
      return html`<${tag}>${inner()}</${tag}>\n`;
    }
    case 'emphasis':
      return html`<em>${inner()}</em>`;
    case 'strong':
      return html`<strong>${inner()}</strong>`;
    case 'inlineCode':
      return html`<code>${node.value}</code>`;
    case 'code':
      return html`<pre><code>${node.value}</code></pre>\n`;
    case 'html':
      return html`<span class="raw">${node.value}</span>`;
    case 'blockquote':
      return html`<blockquote>${inner()}</blockquote>\n`;
    case 'list':
      return node.ordered ? html`<ol start="${node.start ?? 1}">${inner()}</ol>\n` : html`<ul>${inner()}</ul>\n`;
    case 'listItem':
      return listItem(node, scope);
    case 'link':
    case 'linkReference':
      return link('url' in node ? node.url : (scope.definitions.get(node.identifier) ?? ''), inner());
    case 'image':
    case 'imageReference': {
      const url = 'url' in node ? node.url : (scope.definitions.get(node.identifier) ?? '');
      return link(scope.inLink ? '' : url, `Image: ${node.alt || url}`);
    }
    case 'break':
      return html`<br>`;
    case 'thematicBreak':
      return html`<hr>\n`;
    default:
      return inner();
  }
}

function listItem(item: ListItem, scope: Scope): Html {
  const [head] = item.children;
  const first = head?.type === 'paragraph' ? head.children[0] : undefined;
  const box = first?.type === 'text' ? /^\[([ xX])\]\s+/.exec(first.value) : null;
  if (box && first?.type === 'text') first.value = first.value.slice(box[0].length);
  const body = item.children.map((child) => render(child, scope));
  return box ? html`<li class="task">${tick(box[1] !== ' ')}<div>${body}</div></li>\n` : html`<li>${body}</li>\n`;
}

/** To CommonMark a table is a paragraph. It is split as the plan readers split one. */
function withTable(paragraph: Paragraph, scope: Scope): Html | null {
  const lines = splitLines(sourceOf(paragraph, scope).replace(/\n[ \t>]+/g, '\n'));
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

function withLinks(text: string): Content {
  const parts = text.split(/(\bhttps?:\/\/[^\s<>()]*[^\s<>().,;:!?'"])/);
  return parts.map((part, index) => (index % 2 ? link(part, part) : part));
}

function sourceOf(node: Nodes, { source }: Scope): string {
  return source.slice(node.position?.start.offset, node.position?.end.offset);
}
