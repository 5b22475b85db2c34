/** The candidate that `word` is most likely a slip for, if any is close. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  const typed = simplify(word);
  let best: string | undefined;
  let least = Math.max(1, Math.floor(typed.length / 3)) + 1;
  let containing: string | undefined;
  for (const candidate of candidates) {
    const meant = simplify(candidate);
    const edits = Math.abs(typed.length - meant.length) < least ? distance(typed, meant) : least;
    if (edits < least) [best, least] = [candidate, edits];
    const [short, long] = typed.length < meant.length ? [typed, meant] : [meant, typed];
    if (short.length >= 3 && (long.startsWith(short) || long.endsWith(short))) containing ??= candidate;
  }
  return best ?? containing;
}

function simplify(word: string): string {
  return word.toLowerCase().replace(/[-_\s]/g, '');
}

/** The edit distance, where swapping two neighbours is one edit. */
function distance(a: string, b: string): number {
  const rows = [Array.from({ length: b.length + 1 }, (_, j) => j)];
  const at = (i: number, j: number): number => rows[i]?.[j] ?? Infinity;
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    rows.push(row);
    for (let j = 1; j <= b.length; j++) {
      const replace = at(i - 1, j - 1) + (a[i - 1] === b[j - 1] ? 0 : 1);
      const swap = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? at(i - 2, j - 2) + 1 : Infinity;
      row.push(Math.min(at(i - 1, j) + 1, at(i, j - 1) + 1, replace, swap));
    }
  }
  return at(a.length, b.length);
}
