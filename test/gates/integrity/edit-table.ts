import { integrityTable } from './support.ts';

/**
 * One test for each edit of a sample file. A row is a title, the highest flag's level or 'none', then pairs of old
 * and new text. The old text `PATH` stands for the file's path.
 */
export function editTable({ path, text, rows }) {
  const edited = (edits) => {
    let [to, now] = [path, text];
    for (let at = 0; at < edits.length; at += 2) {
      if (edits[at] === 'PATH') to = edits[at + 1];
      else if (now.includes(edits[at])) now = now.replace(edits[at], () => edits[at + 1]);
      else throw new Error(`The sample ${path} does not hold ${edits[at]}`);
    }
    return { [to]: now };
  };
  integrityTable(
    path,
    rows.map(([title, level, ...edits]) => [title, level, text, edited(edits)]),
  );
}
