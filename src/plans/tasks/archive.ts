import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { decodeText } from '../../system/encoding.ts';
import { readIfExists } from '../../system/files.ts';
import { parseJson } from '../../system/json.ts';
import { type Document, decode, splice } from '../document.ts';
import { MAX_BYTES } from '../limits.ts';
import { proseLines, withLineFeeds } from '../lines.ts';
import { idOfFile, isDistinct, splitId } from './names.ts';

/** A task in tasks/_done.md. One that was put there by hand has an id and no more. */
export interface Archived {
  id: string;
  title?: string;
  /** Where its detail file was, relative to the root. */
  file?: string;
}

const SECTION = /^<!-- done: (\{.*\}) -->$[\s\S]*?^<!-- end: \1 -->$/gm;

export function archivePath(root: string): string {
  return join(root, 'tasks', '_done.md');
}

export function readArchive(root: string): Archived[] {
  const records: Archived[] = [];
  const rest = archiveText(root).replace(SECTION, (section, json: string) => {
    const record = parseRecord(json);
    if (record) records.push(record);
    return record ? '' : section;
  });
  return [...records, ...handWritten(rest).map((id) => ({ id }))];
}

export function archiveText(root: string): string {
  const path = archivePath(root);
  const bytes = existsSync(path) ? readIfExists(path) : null;
  if (!bytes) return '';
  return withLineFeeds(bytes.length > MAX_BYTES ? decodeText(bytes) : decode(bytes, path).text);
}

/** What the detail file of an archived task said. */
export function archivedText(root: string, id: string): string | undefined {
  const sections = [...archiveText(root).matchAll(SECTION)];
  const section = sections.findLast(([, json = '']) => parseRecord(json)?.id === id)?.[0];
  return section?.split('\n').slice(1, -1).join('\n');
}

/** The archive with a detail file at its end, between comments that keep the ids it mentions from counting as done. */
export function withArchived(root: string, record: Archived, detail: Document): Buffer {
  const path = archivePath(root);
  const bytes = readIfExists(path) ?? Buffer.alloc(0);
  // The archive only grows, so a plan's size limit must not stop it.
  const document = bytes.length > MAX_BYTES ? null : decode(bytes, path);
  const eol = document?.text ? document.eol : detail.eol;
  const json = JSON.stringify(record).replace(
    /[<>\u2028\u2029]/g,
    (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  const gap = document?.text === '' ? '' : /[\r\n]$/.test(document?.text ?? '') ? '\n' : '\n\n';
  const body = withLineFeeds(detail.text).replace(/(?<!\n)$/, '\n');
  const text = `${gap}<!-- done: ${json} -->\n${body}<!-- end: ${json} -->\n`.replaceAll('\n', eol);
  if (!document) return Buffer.concat([bytes, Buffer.from(text)]);
  return splice(document, [{ start: document.text.length, end: document.text.length, text }]);
}

function parseRecord(json: string): Archived | null {
  const { id, title, file } = (parseJson(json) ?? {}) as Record<string, unknown>;
  return typeof id === 'string' && typeof title === 'string' && typeof file === 'string' ? { id, title, file } : null;
}

/** Ids that lead a heading, or a line outside any task's section. Inside one, a list may name tasks still to do. */
function handWritten(text: string): string[] {
  const ids: string[] = [];
  let taskLevel = 0;
  for (const { text: line } of proseLines(text)) {
    const [, marks, title = ''] = /^(#{1,6})\s+(.*)/.exec(line) ?? [];
    const field = /^id: *["']?([\w.-]+)/.exec(line)?.[1];
    if (field) ids.push(field);
    else if (marks) {
      if (marks.length <= taskLevel) taskLevel = 0;
      const id = splitId(title).id ?? (/^\S+\.md$/.test(title) ? idOfFile(title) : undefined);
      if (!id || (taskLevel && !/^(?:task|[A-Z]+-?\d|0\d)/i.test(title))) continue;
      ids.push(id);
      taskLevel ||= marks.length;
    } else {
      const [, lead = '', box, words = ''] = /^([-*+] +|\| *|)(\[[xX]\] +)?([^|]*)/.exec(line) ?? [];
      const { id } = splitId(words);
      if (id && (taskLevel ? box && /^[A-Z]+-?\d/.test(id) && !/^AC/.test(id) : lead || isDistinct(id))) ids.push(id);
    }
  }
  return ids;
}
