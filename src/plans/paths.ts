import { unique } from '../system/text.ts';
import { codeSpans, isPlaceholder } from './inline.ts';

/** The paths in a Module cell or a list of files, without their markup and notes. */
export function splitPaths(text: string): string[] {
  return unique(pieces(text).flatMap((piece) => pathsIn(piece, 'label')));
}

/** The same for a Reference cell, where a link stands for its target. */
export function splitReferences(text: string): string[] {
  return unique(pieces(text).flatMap((piece) => pathsIn(piece, 'target')));
}

/** Splits at commas, semicolons and `<br>`, but not inside `{a,b}` or a note. */
function pieces(text: string): string[] {
  const found: string[] = [];
  let depth = 0;
  let from = 0;
  for (const { 0: mark, index } of text.matchAll(/<br\s*\/?>|[,;，、(){}]/gi)) {
    if ('({'.includes(mark)) depth++;
    else if (')}'.includes(mark)) depth = Math.max(0, depth - 1);
    else if (depth === 0 || mark.startsWith('<')) {
      found.push(text.slice(from, index));
      from = index + mark.length;
      depth = 0;
    }
  }
  return [...found, text.slice(from)];
}

function pathsIn(piece: string, linkPart: 'label' | 'target'): string[] {
  // A note stands after a space, which tells it from a folder such as app/(auth)/.
  const text = piece.trim().replace(/(?:^|\s)\([^()]*\)$/, '');
  const link = /^\[(.+)\]\(<?([^<>\s]+)>?(?: "[^"]*")?\)$/.exec(text.trim());
  const label = link?.[1] ?? text;
  const source = link && (linkPart === 'target' || !/[./]/.test(label)) ? (link[2] as string) : label;
  const spans = codeSpans(source);
  const paths = spans.length > 0 ? spans : bareWords(source);
  return paths.map((path) => path.replaceAll('\\', '/')).filter((path) => !isPlaceholder(path));
}

function bareWords(source: string): string[] {
  const text = source
    .replaceAll('`', '')
    .trim()
    .replace(/^\*\*([^*/].*[^*/])\*\*$/, '$1')
    .replace(/\\([_*[\]()])/g, '$1')
    .replace(/\s[-–—]\s.*/, '');
  const words = text.split(/\s+/).filter((word) => !/^(?:and|&|\+)$/.test(word));
  // A name may hold spaces, so words are separate paths only where each is a whole path.
  return words.every((word) => /(?:[/*]|\.\w+)$/.test(word)) ? words : [text];
}
