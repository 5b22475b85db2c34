import {
  closeSync,
  existsSync,
  fdatasyncSync,
  fstatSync,
  ftruncateSync,
  openSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { type Entry, type Event, JOURNAL_VERSION } from '../model/events.ts';
import { UserError } from '../system/errors.ts';
import { readIfExists } from '../system/files.ts';
import { parseJson } from '../system/json.ts';
import { mask } from '../system/mask.ts';
import { upgrader } from './upgrade.ts';

/** These are flushed to disk at once. If a power cut lost one, a call would be repeated, or an open wave or undo could not resume. */
const DURABLE: ReadonlySet<Event['type']> = new Set(['wave.opened', 'call.finished', 'undo.started']);

export interface Journal {
  /** What earlier runs wrote. */
  entries: Entry[];
  /** Throws once the journal file is lost, so that the run does nothing that it cannot record. */
  append(entry: Entry): void;
  /** The error to end with, if the file has been deleted, replaced or rewritten since it was opened. */
  loss(): UserError | null;
  close(): void;
}

/** Ids, paths and digests are never masked, since a resume needs their exact values. */
const EXACT = new Set(
  'type kind run ts worker placement rebase batch wave job call key id unit units affected base guarded tree start path root treeRoot cwd dir log file files screenshots branch commit head from to changed wrote hidden nested ignoreRules leftovers buildFiles ref paths conversation commands journal uncommitted withUncommitted'.split(
    ' ',
  ),
);

/** Opens a journal for writing. The caller holds the lock. */
export function openJournal(path: string): Journal {
  const bytes = wholeLines(path);
  const entries = parse(path, bytes);
  const fd = openSync(path, 'a', 0o600);
  let size = bytes.length;
  ftruncateSync(fd, size);
  const { ino } = fstatSync(fd);
  const loss = (): UserError | null => {
    const now = existsSync(path) ? statSync(path) : null;
    if (now?.ino === ino && now.size === size) return null;
    return new UserError('tree', {
      file: path,
      message: "phase-run's journal was deleted or replaced during this run, so the run has stopped.",
      hint: 'Run the same command again. In a git repository it recovers the open wave, and judges all of its work.',
    });
  };
  return {
    entries,
    loss,
    append(entry) {
      const lost = loss();
      if (lost) throw lost;
      const line = Buffer.from(`${JSON.stringify(entry)}\n`);
      try {
        writeFileSync(fd, line);
      } catch (error) {
        // Half a line must not end up in the middle of the file if a later write succeeds.
        ftruncateSync(fd, size);
        throw error;
      }
      size += line.length;
      if (DURABLE.has(entry.type)) fdatasyncSync(fd);
    },
    close: () => closeSync(fd),
  };
}

export function readJournal(path: string): Entry[] {
  return parse(path, wholeLines(path));
}

/** A last line with no line end was torn by a crash, and is ignored. */
function wholeLines(path: string): Buffer {
  const bytes = readIfExists(path) ?? Buffer.alloc(0);
  return bytes.subarray(0, bytes.lastIndexOf(10) + 1);
}

function parse(file: string, bytes: Buffer): Entry[] {
  const entries: Entry[] = [];
  const upgrade = upgrader();
  for (let at = 0, line = 1; at < bytes.length; line++) {
    const end = bytes.indexOf(10, at);
    const entry = parseLine(bytes.toString('utf8', at, end));
    at = end + 1;
    if (!entry) {
      throw new UserError('tree', {
        file,
        line,
        message: 'This line of the journal is damaged.',
        hint: 'Remove the line, or move the file aside: an open wave is then recovered from its backup. The plan and your files are unaffected.',
      });
    }
    if (entry.v > JOURNAL_VERSION) {
      throw new UserError('tree', {
        file,
        line,
        message: `A newer phase-run wrote this journal (format ${entry.v}; this one reads ${JOURNAL_VERSION}).`,
        hint: 'Upgrade phase-run.',
      });
    }
    entries.push(upgrade(entry));
  }
  return entries;
}

function parseLine(line: string): Entry | null {
  const entry = parseJson(line) as Entry | null | undefined;
  return typeof entry?.v === 'number' && typeof entry.type === 'string' ? entry : null;
}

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

/** A copy of an event with secrets masked in all of its prose. */
export function redact<T>(value: T, key = ''): T {
  if (typeof value === 'string') return (EXACT.has(key) ? value : mask(value)) as T;
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => redact(item, key)) as T;
  if (EXACT.has(key) && key !== 'units') return value;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, redact(item, name)])) as T;
}
