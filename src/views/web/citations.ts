import { isAbsolute, resolve } from 'node:path';
import { citationsIn } from '../../gates/review/citations.ts';
import { isInside, relativePath } from '../../system/files.ts';
import { unique } from '../../system/text.ts';
import { type Content, html } from '../html/html.ts';
import type { UnitView } from '../run-view/types.ts';
import { anchorOf } from './diff.ts';
import { prose } from './scene.ts';
import { type CitedFile, citedNumber, type Patch, type ShownFile } from './shown-files.ts';

/** Shows an agent's or a gate's words, with each citation as a link. `place` gives the line of a finding's file. */
export type Linker = (text: string, place?: { file?: string; line?: number }) => Content;

/** What follows a file's name to give its line: `:12`, `:12-14`, `#L12` or ` line 12`. */
const LINE = String.raw`(?::L?|#L|,? \(?lines? )(\d+)(?:[-–]L?\d+)?`;

/**
 * Every path that a unit's verdicts and findings could be citing, from the root of the tree. Many will not exist.
 * As in the gate, a name is tried from the app's root and from the tree's.
 */
export function citedFiles(
  unit: UnitView,
  roots: [app: string, tree: string],
  workspace?: string,
): Map<string, CitedFile> {
  const files = new Map<string, CitedFile>();
  const add = (name: string, line: number | undefined, from: string): void => {
    const full = resolve(from, name);
    const root = workspace && isAbsolute(name) && isInside(workspace, full) ? workspace : roots[1];
    if (full === root || !isInside(root, full)) return;
    const path = relativePath(root, full);
    const { names, lines } = files.get(path) ?? { names: [], lines: [] };
    files.set(path, { names: unique([...names, name]), lines: line ? unique([...lines, line]) : lines });
  };
  for (const one of unit.history) {
    if (one.kind !== 'gate') continue;
    const verdicts = one.result.verdicts.filter((verdict) => verdict.unit === unit.id);
    const findings = one.result.findings.filter(({ units }) => units.length === 0 || units.includes(unit.id));
    const texts = [
      ...verdicts.map(({ evidence }) => evidence),
      ...findings.flatMap(({ message, excused }) => [message, excused?.reason ?? '']),
    ];
    for (const { path, line } of texts.flatMap(citationsIn)) for (const root of unique(roots)) add(path, line, root);
    for (const { file, line } of findings) if (file) add(file, line, roots[1]);
  }
  return files;
}

/** Links to the files of a patch that is shown in the panel `id`. A line that is not there links to its file. */
export function linker(patch: Patch | undefined, id: string): Linker {
  const files = patch && 'files' in patch ? patch.files : [];
  const byName = new Map<string, ShownFile>();
  for (const file of files.toReversed()) for (const name of file.cited.names) byName.set(name, file);
  if (byName.size === 0) return (text) => prose(text);
  const names = [...byName.keys()].sort((a, b) => b.length - a.length).map((name) => name.replace(/[^\w/]/g, '\\$&'));
  const citation = new RegExp(String.raw`(?<![\w/.-])(${names.join('|')})(?![\w/-]|\.\w)(?:${LINE})?`, 'g');
  const lineAfterQuotes = new RegExp(`^[\`*"”]+${LINE}`);

  return (text, place) => {
    let from = 0;
    return prose(text, (part) => {
      const start = text.indexOf(part, from);
      from = start + part.length;
      const pieces: Content[] = [];
      let done = 0;
      for (const { 0: label, 1: name = '', 2: number, index } of part.matchAll(citation)) {
        const file = byName.get(name) as ShownFile;
        pieces.push(part.slice(done, index));
        done = index + label.length;
        const given = number ?? lineAfterQuotes.exec(text.slice(start + done))?.[1];
        const line = given ? Number(given) : place?.file === file.path ? place.line : undefined;
        const isShown =
          line && file.cited.lines.includes(line) && file.lines.some((one) => citedNumber(file, one) === line);
        pieces.push(html`<a class="citation" href="#${anchorOf(id, file, isShown ? line : undefined)}">${label}</a>`);
      }
      return [pieces, part.slice(done)];
    });
  };
}
