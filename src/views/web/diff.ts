import type { DiffLine } from '../../git/snapshots/file-diffs.ts';
import { digest } from '../../system/hash.ts';
import { oneLine, plain, shellQuote } from '../../system/text.ts';
import { count, list } from '../format.ts';
import { type Content, type Html, html } from '../html/html.ts';
import type { UnitView } from '../run-view/types.ts';
import { citedNumber, isChanged, type Patch, type ShownFile } from './shown-files.ts';

const MAX_WIDTH = 1000;
/** A longer file starts folded. */
const OPEN_LINES = 300;
const OPAQUE = { binary: 'This is a binary file.', 'too-large': 'This file is too large to compare.' };

/** The id of a file's content in the panel `id`, or of a cited line. A browser unfolds the file to reach either. */
export function anchorOf(id: string, { path }: ShownFile, line?: number): string {
  return `${id}-${digest(path).slice(0, 10)}${line ? `-L${line}` : ''}`;
}

export function diffView(patch: Patch, unit: UnitView, id: string): Content {
  if ('problem' in patch) return note(patch.problem);
  const { files, withheld, shared } = patch;
  const changed = files.filter(({ status }) => status !== 'unchanged');
  const cited = files.filter(({ status }) => status === 'unchanged');
  const sum = (side: 'added' | 'removed'): number => changed.reduce((total, file) => total + file[side], 0);
  return [
    changed.length > 0
      ? note(html`${count(changed.length, 'file')} ${counts(sum('added'), sum('removed'))}`)
      : withheld.length === 0 && note('No change is recorded. One shows here once a gate has looked at it.'),
    withheld.length > 0 && note(`Not shown, since a secret was found there: ${list(withheld)}.`),
    shared.slice(0, 10).map(({ path, with: others }) => note(`${oneLine(path)} is shared with ${list(others)}.`)),
    changed.map((file) => fileView(file, unit, id)),
    cited.length > 0 && html`<h4>Cited, but not changed by this unit</h4>`,
    cited.map((file) => fileView(file, unit, id)),
  ];
}

function fileView(file: ShownFile, unit: UnitView, id: string): Html {
  const { path, status, from, modes, opaque, lines, added, removed, generated } = file;
  const facts = [
    status === 'added' && 'new',
    status === 'deleted' && 'deleted',
    from && `renamed from ${shownName(from)}`,
    modes && `mode ${modes[0]} → ${modes[1]}`,
    opaque === 'binary' && 'binary',
    generated && 'generated',
  ];
  const missing = added + removed - lines.filter(isChanged).length;
  const rows = lines.map((line, n) => [gap(line.at - (lines[n - 1]?.at ?? -1) - 1), lineView(line, file, id)]);
  const body = [
    lines.length > 0 && html`<div class="code">${rows}${gap(file.total - (lines.at(-1)?.at ?? 0) - 1)}</div>`,
    opaque ? note(OPAQUE[opaque]) : file.total === 0 && note('No line changed.'),
    missing > 0 &&
      note(
        html`The diff is cut short, by ${count(missing, 'changed line')}. <code>phase-run diff ${shellQuote(unit.id)}</code> prints all of it.`,
      ),
  ];
  const open = !generated && added + removed > 0 && lines.length > 0 && lines.length <= OPEN_LINES;
  const anchor = anchorOf(id, file);
  return html`<details class="diff" id="${anchor}-file" ${open && 'open'}><summary><span><span class="path">${shownName(path)}</span> <span class="note">${facts.filter(Boolean).join(' · ')}</span></span>${added + removed > 0 && counts(added, removed)}</summary><div id="${anchor}">${body}</div></details>`;
}

/** The style sheet draws the numbers and the sign, so that copying lines copies only code. */
function lineView(line: DiffLine, file: ShownFile, id: string): Html {
  const whole = plain(line.text).replace(/\n/g, '');
  const more = whole.length - MAX_WIDTH;
  const text = more > 0 ? `${whole.slice(0, MAX_WIDTH)}… ${count(more, 'more character')}` : whole;
  const code = !line.before
    ? html`<ins>${text}</ins>`
    : !line.after
      ? html`<del>${text}</del>`
      : html`<span>${text}</span>`;
  const number = citedNumber(file, line);
  const anchor = number && file.cited.lines.includes(number) ? html` id="${anchorOf(id, file, number)}"` : null;
  return html`<div${anchor} data-old="${line.before}" data-new="${line.after}">${code}</div>`;
}

function gap(lines: number): Content {
  return lines > 0 && html`<p class="gap">⋯ ${count(lines, 'line')}</p>`;
}

function counts(added: number, removed: number): Html {
  return html`<span class="counts"><span class="plus">+${added}</span> <span class="minus">−${removed}</span></span>`;
}

function note(text: Content): Html {
  return html`<p class="note">${text}</p>`;
}

/** A control character in a name is spelt out, or two files could look like one. */
function shownName(path: string): string {
  return path.replace(/\p{Cc}/gu, (character) => JSON.stringify(character).slice(1, -1));
}
