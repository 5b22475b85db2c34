import { posix } from 'node:path';
import type { DiffLine, FileDiff } from '../../git/snapshots/file-diffs.ts';
import { isManifest } from '../../plans/modules.ts';

// Which files and lines of a unit's change a page shows, and in what order.

/** A unit's change, or why it cannot be shown. */
export type Patch =
  { files: ShownFile[]; shared: { path: string; with: string[] }[]; withheld: string[] } | { problem: string };

/** How a unit's verdicts and findings name a file, and the lines of it that they cite. */
export interface CitedFile {
  names: string[];
  lines: number[];
}

export interface ShownFile extends FileDiff {
  /** `at` is a line's place among all of the file's lines, so a jump in it is a gap. */
  lines: (DiffLine & { at: number })[];
  total: number;
  added: number;
  removed: number;
  generated: boolean;
  cited: CitedFile;
}

const CONTEXT = 3;
const MAX_LINES = { source: 2000, generated: 200, unit: 5000 };

// By name alone. An agent could fold any file out of sight through .gitattributes or a comment.
const LOCKFILE = /lock|shrinkwrap|\.(?:sum|resolved)$/i;
const GENERATED =
  /(?:^|\/)(?:dist|vendor|generated|__generated__)\/|\.(?:min\.(?:js|css)|(?:js|css)\.map|snap|pb\.go|g\.dart|generated\.\w+)$|_pb2\.py$/;

/** Keeps the lines around each change, up to a limit, and around each cited line. */
export function shownFile(file: FileDiff, cited: CitedFile = { names: [], lines: [] }): ShownFile {
  const { path, lines } = file;
  const generated = GENERATED.test(path) || (isManifest(path) && LOCKFILE.test(posix.basename(path)));
  const whole: ShownFile = {
    ...file,
    lines: lines.map((line, at) => ({ ...line, at })),
    total: lines.length,
    added: lines.filter(({ before }) => !before).length,
    removed: lines.filter(({ after }) => !after).length,
    generated,
    cited,
  };
  return limited(whole, generated ? MAX_LINES.generated : MAX_LINES.source);
}

/** Source first, then generated files, then those that are only cited. The unit's limit is spent in that order. */
export function arranged(files: ShownFile[]): ShownFile[] {
  const rank = ({ status, generated }: ShownFile): number => (status === 'unchanged' ? 2 : Number(generated));
  let left = MAX_LINES.unit;
  return files
    .toSorted((a, b) => rank(a) - rank(b) || (a.path < b.path ? -1 : 1))
    .map((file) => {
      const shown = limited(file, left);
      left -= shown.lines.length;
      return shown;
    });
}

/** The number by which a line is cited: in the new file, or in the old one if the file was deleted. */
export function citedNumber({ status }: FileDiff, line: DiffLine): number | undefined {
  return status === 'deleted' ? line.before : line.after;
}

export function isChanged({ before, after }: DiffLine): boolean {
  return !before || !after;
}

function limited(file: ShownFile, most: number): ShownFile {
  const around = (wanted: (line: DiffLine) => boolean): ((at: number) => boolean) => {
    const places = new Set(file.lines.filter(wanted).map(({ at }) => at));
    const offsets = Array.from({ length: 2 * CONTEXT + 1 }, (_, n) => n - CONTEXT);
    return (at) => offsets.some((offset) => places.has(at + offset));
  };
  const nearChange = around(isChanged);
  const nearCitation = around((line) => file.cited.lines.includes(citedNumber(file, line) ?? -1));
  let left = most;
  const lines = file.lines.filter(({ at }) => (left > 0 && nearChange(at) && left--) || nearCitation(at));
  // A file with no change and no cited line shows how it begins.
  const isBare = lines.length === 0 && file.added + file.removed === 0;
  return { ...file, lines: isBare ? file.lines.slice(0, 2 * CONTEXT + 1) : lines };
}
