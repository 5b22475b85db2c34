import type { Findings } from '../../model/problem.ts';
import { unique } from '../../system/text.ts';
import { bareText, isPlaceholder, withoutNotes } from '../inline.ts';
import type { Need } from './entry.ts';
import { idKey, idOfFile, isDistinct, slug, splitId, stemOf } from './names.ts';

const LINKED = String.raw`(?:\[[^[\]]*\]\([^()]*\)|[^()\n|])*`;
const INLINE = new RegExp(
  String.raw`(?:\b(depends on|blocked by|deps|depends|dependencies)[*_]*:[*_]*|\((?:depends on|blocked by|(?:needs|requires|after):) )(${LINKED})`,
  'gi',
);

/** The dependencies in an entry's own text, as in `(depends on: T-012)`. */
export function inlineNeeds(text: string, file: string, line: number): Need[] {
  return [...text.matchAll(INLINE)].map((match) => ({
    text: (match[2] ?? '').replace(/\s[-–—]\s+\[details?\].*/i, ''),
    file,
    line: line + text.slice(0, match.index).split('\n').length - 1,
    kind: match[1] && !/^dependencies$/i.test(match[1]) ? 'named' : 'prose',
  }));
}

export interface Names {
  /** Unit ids, by the `idKey` of each name they go by. */
  known: Map<string, string>;
  /** The list's own ids, in order. */
  order: string[];
}

/** The unit ids that a written dependency stands for. */
export function resolveNeed(need: Need, own: string, names: Names, findings: Findings): string[] {
  const find = (name: string | undefined): string | undefined => (name ? names.known.get(idKey(name)) : undefined);
  const at = { file: need.file, line: need.line };
  const unknown = (name: string): string[] => {
    const message = `${own} depends on ${name}, which is neither in the list nor in tasks/_done.md.`;
    findings.errors.push({ ...at, message, hint: 'Correct the id, or remove the dependency.' });
    return [];
  };
  if (need.kind === 'id') return find(need.text) ? [find(need.text) as string] : unknown(need.text);

  const linked = need.text.replace(/\[([^[\]]*)\]\(([^()]*)\)/g, (_, label: string, target: string) =>
    find(stemOf(target)) ? stemOf(target) : label,
  );
  const text = withoutNotes(bareText(linked))
    .replace(/[[\]"]/g, '')
    .replace(/\.$/, '');
  if (isPlaceholder(text) || /^(?:none|nothing|no|null|n\/a)(?![\w-])/i.test(text)) return [];
  if (/^all (?:of )?(?:the )?(?:previous|prior|preceding|earlier|above)\b/i.test(text)) {
    return names.order.slice(0, names.order.indexOf(own));
  }
  const whole = find(text) ?? (splitId(text).id ? undefined : find(slug(text)));
  if (whole) return [whole];

  let described = false;
  const pieces = text.split(/\s*(?:[,;]|\s(?:and|&|\+)\s)\s*/).map((piece) => piece.replace(/^(?:and|tasks) |'/gi, ''));
  return unique(
    pieces.flatMap((piece) => {
      const stem = stemOf(piece);
      const exact = find(piece) ?? (/\s/.test(piece) ? undefined : find(stem));
      if (exact) return [exact];
      const range = /^(\D{0,13})(\d{1,6}) ?(?:[-–]|\.\.|to|through) ?(?:\1)?(\d{1,6})$/.exec(piece);
      if (range && Number(range[2]) < Number(range[3]) && Number(range[3]) - Number(range[2]) <= 2000) {
        const [, prefix = '', from = '', to = ''] = range;
        const between = Array.from({ length: Number(to) - Number(from) + 1 }, (_, n) =>
          find(prefix + (Number(from) + n)),
        );
        return [
          ...[from, to].flatMap((end) => (find(prefix + end) ? [] : unknown(prefix + end))),
          ...between.flatMap((id) => id ?? []),
        ];
      }
      const words = piece.split(' ');
      if (words.length > 1 && words.every((word) => find(word))) return words.map((word) => find(word) as string);
      const split = splitId(piece);
      const id =
        split.id ??
        (words.length === 1 && /^(?:\d|[A-Z]+-?\d)|\.md$/.test(stem + piece.slice(-3)) ? idOfFile(stem) : undefined);
      const found = find(id) ?? find(slug(piece));
      if (found) {
        described = split.rest !== '';
        return [found];
      }
      // The rest of "Task 02 - Import, and clean up".
      if (isPlaceholder(piece) || (described && !isDistinct(id))) return [];
      if (id && (isDistinct(id) || !split.rest || /^task/i.test(piece) || need.kind === 'named')) return unknown(id);
      if (need.kind === 'named' && words.length === 1) return unknown(piece);
      const mentioned = [...piece.matchAll(/\b[Tt]ask #?(\d[\d.]*\b)|\b([A-Z]+-?\d+)\b/g)].flatMap(
        (match) => find(match[1] ?? match[2]) ?? [],
      );
      if (mentioned.length > 0) return mentioned.filter((other) => other !== own);
      findings.warnings.push({ ...at, message: `${own}: "${piece}" names no task, so nothing waits for it.` });
      return [];
    }),
  );
}
