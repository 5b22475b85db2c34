import { isUtf8 } from 'node:buffer';
import { lstatSync } from 'node:fs';
import { orElse } from '../../system/errors.ts';

// A file name is bytes. One that is not UTF-8 is held with each high byte as a lone surrogate,
// so that it reaches git and the file system again unchanged.

const ESCAPED = /(?<![\ud800-\udbff])[\udc80-\udcff]/;

/** Decodes git's output, one NUL-separated field at a time. */
export function decodeNames(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return bytes
    .toString('latin1')
    .split('\0')
    .map((field) => {
      const raw = Buffer.from(field, 'latin1');
      if (isUtf8(raw)) return raw.toString();
      return field.replace(/[\x80-\xff]/g, (byte) => String.fromCharCode(0xdc00 + byte.charCodeAt(0)));
    })
    .join('\0');
}

export function encodeNames(text: string): Buffer {
  if (!ESCAPED.test(text)) return Buffer.from(text);
  return Buffer.concat(
    [...text].map((char) => (ESCAPED.test(char) ? Buffer.of(char.charCodeAt(0) - 0xdc00) : Buffer.from(char))),
  );
}

/** Where a path from git is on disk. */
export function diskPath(root: string, path: string): Buffer {
  return encodeNames(`${root}/${path}`);
}

/** The input of a command that reads `-z --stdin`. */
export function nulList(items: string[]): string {
  return items.map((item) => `${item}\0`).join('');
}

/** Whether a file or a link is there. A folder is neither. */
export function existsOnDisk(root: string, path: string): boolean {
  return orElse(() => !lstatSync(diskPath(root, path)).isDirectory(), false);
}
