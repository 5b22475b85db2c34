import { plain } from '../system/text.ts';
import type { Span } from './document.ts';

/** The code spans and comments in a piece of markdown, in order. Nothing inside them is markup. */
export function literalSpans(text: string): (Span & { kind: 'code' | 'comment' })[] {
  const spans: (Span & { kind: 'code' | 'comment' })[] = [];
  const unclosed = new Set<string>();
  const opener = /\\[\\`<]|`+|<!--/g;
  for (let open = opener.exec(text); open; open = opener.exec(text)) {
    const [mark] = open;
    if (mark.startsWith('\\') || unclosed.has(mark)) continue;
    const closer = mark === '<!--' ? /-->/g : new RegExp(`(?<!\`)\`{${mark.length}}(?!\`)`, 'g');
    closer.lastIndex = opener.lastIndex;
    if (closer.test(text)) {
      spans.push({ kind: mark === '<!--' ? 'comment' : 'code', start: open.index, end: closer.lastIndex });
      opener.lastIndex = closer.lastIndex;
    } else unclosed.add(mark);
  }
  return spans;
}

/** What each code span holds. */
export function codeSpans(text: string): string[] {
  return literalSpans(text)
    .filter((span) => span.kind === 'code')
    .map(({ start, end }) => {
      const fence = /^`+/.exec(text.slice(start, end))?.[0].length ?? 0;
      return text.slice(start + fence, end - fence).trim();
    });
}

export function withoutComments(text: string): string {
  if (!text.includes('<!--')) return text;
  let kept = '';
  let from = 0;
  for (const span of literalSpans(text)) {
    if (span.kind !== 'comment') continue;
    kept += text.slice(from, span.start);
    from = span.end;
  }
  return kept + text.slice(from);
}

/** Markdown as written, on one line and without comments. */
export function flowText(text: string): string {
  return withoutComments(text).replace(/\s+/g, ' ').trim();
}

/** The words of a name or a label, without emphasis, backticks, link targets and emoji. */
export function bareText(text: string): string {
  if (/^[a-z\d .,:#—-]*$/i.test(text)) return flowText(text);
  return flowText(
    plain(withoutComments(text))
      .replace(/\[([^[\]]*)\]\([^()]*\)/g, '$1')
      .replace(/<\/?(?:a|b|i|em|strong|span|br)\b[^<>]*>|&nbsp;/gi, ' ')
      .replace(/[*`\\]|~~|\p{Extended_Pictographic}|\ufe0f|\u200b|\u200d|\ufeff/gu, '')
      .replace(/_+/g, (run, at: number, whole: string) =>
        /\w/.test(whole[at - 1] ?? '') && /\w/.test(whole[at + run.length] ?? '') ? run : '',
      ),
  );
}

/** Drops text in parentheses, nested ones too. */
export function withoutNotes(text: string): string {
  let depth = 0;
  let kept = '';
  for (const character of text) {
    if (character === '(' || character === '（') depth++;
    else if (depth > 0 && (character === ')' || character === '）')) {
      if (--depth === 0) kept += ' ';
    } else if (depth === 0) kept += character;
  }
  return kept.replace(/\s+/g, ' ').trim();
}

/** What people write where they have nothing to list. */
export function isPlaceholder(text: string): boolean {
  return /^(?:[-–—?…]*|none|n\/a|tbd)$/i.test(text.trim());
}
