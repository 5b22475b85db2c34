import { readFileSync } from 'node:fs';

/** The text of a file in UTF-8 or UTF-16, with no BOM and with LF line endings. */
export function decodeText(bytes: Buffer): string {
  return new TextDecoder(encodingOf(bytes)).decode(bytes).replace(/\r\n?/g, '\n');
}

/** Without a BOM, UTF-16 shows in the zero half of the first character. */
function encodingOf([first, second]: Buffer): string {
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || (first === 0 && second !== 0)) return 'utf-16be';
  return 'utf-8';
}

/** A file's text; empty if it is missing or cannot be read. */
export function readText(path: string): string {
  try {
    return decodeText(readFileSync(path));
  } catch {
    return '';
  }
}
