import type { Entry } from '../model/events.ts';

/** Entries hold absolute paths. After the project was moved or copied, they must point at this tree and not the old one. */
export function relocate(entries: Entry[], treeRoot: string): Entry[] {
  const opening = (path: string): string => JSON.stringify(path).slice(0, -1);
  let from = treeRoot;
  return entries.map((entry) => {
    if (entry.type === 'run.started') from = entry.treeRoot ?? treeRoot;
    if (from === treeRoot) return entry;
    const json = JSON.stringify(entry)
      .replaceAll(`${opening(from)}/`, () => `${opening(treeRoot)}/`)
      .replaceAll(`${opening(from)}"`, () => `${opening(treeRoot)}"`);
    return JSON.parse(json);
  });
}
