/**
 * Merges a list in which a run has ticked or removed entries with the user's edits of it. Git calls it a conflict when
 * the two touch neighbouring lines. Null if the user changed one of those entries too, or the run did anything else.
 */
export function mergeList(base: string, edited: string, worked: string): string | null {
  const [before, after, target] = [entriesOf(base), entriesOf(worked), entriesOf(edited)];
  const changes = new Map<string, string[]>();
  let next = 0;
  for (const entry of before) {
    const now = after[next];
    if (now === entry) next++;
    else if (!isOnceIn(before, entry) || !isOnceIn(target, entry)) return null;
    else if (now === undefined || before.includes(now)) changes.set(entry, []);
    else {
      changes.set(entry, [now]);
      next++;
    }
  }
  return next === after.length ? target.flatMap((entry) => changes.get(entry) ?? entry).join('\n') : null;
}

/** Each line, with the indented lines under it. */
function entriesOf(text: string): string[] {
  return text.split(/\n(?![\r\n]*[ \t])/);
}

function isOnceIn(entries: string[], entry: string): boolean {
  return entries.filter((one) => one === entry).length === 1;
}
