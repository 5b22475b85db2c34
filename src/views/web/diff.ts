import { oneLine, plain, shellQuote } from '../../system/text.ts';
import { count, list } from '../format.ts';
import { type Content, type Html, html } from '../html/html.ts';
import type { UnitView } from '../run-view/types.ts';

/** The start of a unit's patch, or why there is none. */
export type Patch =
  { text: string; cut: boolean; shared: { path: string; with: string[] }[]; withheld: string[] } | { problem: string };

const MAX_LINES = 2000;
const MAX_WIDTH = 1000;
/** A longer file starts folded. */
const OPEN_LINES = 150;

export function diffView(patch: Patch, unit: UnitView): Content {
  if ('problem' in patch) return html`<p class="note">${patch.problem}</p>`;
  // Splitting first keeps a carriage return in a file from starting a line of the patch.
  const all = patch.text.split('\n').slice(0, -1);
  const files: string[][] = [];
  for (const line of all.slice(0, MAX_LINES)) {
    if (line.startsWith('diff --git ')) files.push([]);
    files.at(-1)?.push(line);
  }
  const cut = patch.cut || all.length > MAX_LINES;
  const notes = [
    files.length + patch.withheld.length === 0 && 'No change is recorded. One shows here once a gate has looked at it.',
    patch.withheld.length > 0 && `Not shown, since a secret was found there: ${list(patch.withheld)}.`,
    ...patch.shared.slice(0, 10).map(({ path, with: others }) => `${oneLine(path)} is shared with ${list(others)}.`),
  ];
  return [
    notes.map((note) => note && html`<p class="note">${note}</p>`),
    files.map((lines) => file(lines, cut && lines === files.at(-1))),
    cut &&
      html`<p class="note">The diff is cut short here. <code>phase-run diff ${shellQuote(unit.id)}</code> prints all of it.</p>`,
  ];
}

function file(lines: string[], cut: boolean): Html {
  const start = lines.findIndex((line) => line.startsWith('@@'));
  const [header, body] = start < 0 ? [lines, lines.slice(1)] : [lines.slice(0, start), lines.slice(start)];
  const name = /^.* "?b\/(.*?)"?$/s.exec(lines[0] ?? '')?.[1] ?? '';
  const how = header.map((line) => /^(new|deleted) file|^rename (from .*)/.exec(line)).find(Boolean);
  const [added, removed] = ['+', '-'].map((sign) => body.filter((line) => line.startsWith(sign)).length);
  const counts = html`<span class="plus">+${added}</span> <span class="minus">−${removed}</span>`;
  const rows = body.map((line) => {
    const whole = plain(line).replace(/\n/g, '');
    const text =
      whole.length > MAX_WIDTH
        ? `${whole.slice(0, MAX_WIDTH)}… ${count(whole.length - MAX_WIDTH, 'more character')}`
        : whole;
    if (line.startsWith('+')) return html`<ins>${text}</ins>`;
    if (line.startsWith('-')) return html`<del>${text}</del>`;
    return html`<span class="${line.startsWith('@@') && 'hunk'}">${text}</span>`;
  });
  return html`<details class="file" id="file-${encodeURIComponent(name)}" ${body.length <= OPEN_LINES && 'open'}><summary>${name} <span class="note">${how?.[1] ?? how?.[2]}</span> ${cut ? '(in part)' : counts}</summary><pre>${rows}</pre></details>`;
}
