/**
 * The text `now` without the change from `before` to `after`, which either rewrote single lines or replaced one block.
 * Unlike git's merge, it allows later changes right beside it. Undefined unless what it wrote is found exactly once.
 */
export function revertLines(before: string, after: string, now: string): string | undefined {
  const [old, changed, lines] = [before, after, now].map(linesOf) as [string[], string[], string[]];
  const replace = (block: string[], by: string[]): boolean => {
    const places = placesOf(block, lines);
    // If it stood twice when it was written, the one that is left may be the other.
    const isSure = places.length === 1 && placesOf(block, changed).length === 1;
    if (isSure) lines.splice(places[0] as number, block.length, ...by);
    return isSure;
  };
  if (old.length === changed.length) {
    const isReverted = old.every((line, at) => line === changed[at] || replace([changed[at] as string], [line]));
    return isReverted ? lines.join('') : undefined;
  }
  let start = 0;
  while (start < old.length && old[start] === changed[start]) start++;
  let end = 0;
  while (start + end < Math.min(old.length, changed.length) && old.at(-1 - end) === changed.at(-1 - end)) end++;
  const [removed, added] = [old, changed].map((all) => all.slice(start, all.length - end)) as [string[], string[]];
  if (added.length > 0) return replace(added, removed) ? lines.join('') : undefined;
  // Removed lines go back after as many of the lines before them as are still there.
  let at = 0;
  for (const line of old.slice(0, start)) if (lines[at] === line) at++;
  const isAnchored =
    at === start || lines.slice(at).every((line) => !old.slice(0, start).includes(line) || !line.trim());
  return isAnchored ? lines.toSpliced(at, 0, ...removed).join('') : undefined;
}

function placesOf(block: string[], lines: string[]): number[] {
  return [...lines.keys()].filter((at) => block.every((line, n) => lines[at + n] === line));
}

function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}
