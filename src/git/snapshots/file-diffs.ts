import { createReadStream, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Repo } from '../repo.ts';
import { decodeNames } from '../run/names.ts';
import { largeChanges, writeDiff } from './diff.ts';
import { MAX_TEXT_BYTES } from './objects.ts';

export interface DiffLine {
  /** Its number in the old file. An added line has none. */
  before?: number;
  /** Its number in the new file. A removed line has none. */
  after?: number;
  text: string;
}

export interface FileDiff {
  path: string;
  status: 'added' | 'deleted' | 'modified' | 'renamed' | 'unchanged';
  /** Its old path, if it was renamed. */
  from?: string;
  /** Its mode before and after, if that changed. */
  modes?: [string, string];
  /** Why its lines were not compared. */
  opaque?: 'binary' | 'too-large';
  /** Every line of both versions, the unchanged ones too. None if its content is the same. */
  lines: DiffLine[];
}

const STATUSES: Record<string, FileDiff['status']> = { A: 'added', D: 'deleted', R: 'renamed' };

/** The changes between two trees, one file at a time, leaving out the `excluded` paths. `scratch` is a folder. */
export async function* fileDiffs(
  repo: Repo,
  range: [string, string],
  excluded: string[],
  scratch: string,
): AsyncGenerator<FileDiff> {
  const large = await largeChanges(repo, range, new Set(excluded));
  const leftOut = [...excluded, ...large.map(({ path }) => path)];
  const [list, patch] = [join(scratch, 'list'), join(scratch, 'patch')];
  // The names in a patch are quoted and ambiguous, so they come from git's list, which is in the same order.
  await writeDiff(repo, range, leftOut, list, ['--raw', '-z']);
  await writeDiff(repo, range, leftOut, patch, ['-p', `-U${MAX_TEXT_BYTES}`]);
  const files = listedFiles(decodeNames(readFileSync(list)).split('\0'));
  for await (const section of sectionsOf(patch)) yield { ...(files.next().value as FileDiff), ...contentOf(section) };
  for (const { path, sizes } of large) {
    const status = sizes[0] === null ? 'added' : sizes[1] === null ? 'deleted' : 'modified';
    yield { path, status, opaque: 'too-large', lines: [] };
  }
}

function* listedFiles(fields: string[]): Generator<Omit<FileDiff, 'lines'>> {
  for (let at = 0; at < fields.length - 1; ) {
    const [oldMode = '', newMode = '', , , letter = ''] = (fields[at++] as string).slice(1).split(' ');
    const status = STATUSES[letter.charAt(0)] ?? 'modified';
    const from = status === 'renamed' ? fields[at++] : undefined;
    const isNewMode = oldMode !== newMode && status !== 'added' && status !== 'deleted';
    yield { path: fields[at++] as string, status, from, modes: isNewMode ? [oldMode, newMode] : undefined };
  }
}

/** Each file's lines of a patch. A file that became a link, or the reverse, has the same header twice. */
async function* sectionsOf(patch: string): AsyncGenerator<string[]> {
  let section: string[] = [];
  let unfinished = '';
  // readline would also end a line at a carriage return, which git does not.
  for await (const chunk of createReadStream(patch, 'latin1')) {
    const lines = (unfinished + chunk).split('\n');
    unfinished = lines.pop() as string;
    for (const line of lines) {
      if (line.startsWith('diff --git ') && section.length > 0 && line !== section[0]) {
        yield section;
        section = [];
      }
      section.push(line);
    }
  }
  if (section.length > 0) yield section;
}

/** With the whole file as context there is one hunk, which starts at the first line. */
function contentOf(section: string[]): Pick<FileDiff, 'lines' | 'opaque'> {
  const lines: DiffLine[] = [];
  let [before, after, inHunk] = [0, 0, false];
  for (const line of section) {
    if (line.startsWith('Binary files ')) return { opaque: 'binary', lines: [] };
    if (line.startsWith('@@') || line.startsWith('diff ')) inHunk = line.startsWith('@@');
    else if (inHunk && !line.startsWith('\\')) {
      lines.push({
        before: line.startsWith('+') ? undefined : ++before,
        after: line.startsWith('-') ? undefined : ++after,
        text: Buffer.from(line.slice(1), 'latin1').toString(),
      });
    }
  }
  return { lines };
}
