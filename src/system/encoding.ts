import { isUtf8 } from 'node:buffer';
import { readFileSync } from 'node:fs';
import iconv from 'iconv-lite';
import { orElse } from './errors.ts';

export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be' | 'windows-1252';

/** Text that can be traced back to its bytes. */
export interface Decoded {
  /** Without the BOM, and with the file's own line ends. */
  text: string;
  encoding: Encoding;
  /** Where the character at `offset` starts in the bytes. */
  byteAt(offset: number): number;
}

const UNICODE: Encoding[] = ['utf-8', 'utf-16le', 'utf-16be'];
const BOMS = UNICODE.map((encoding) => ({ encoding, mark: iconv.encode('\ufeff', encoding) }));

/** The byte order mark that the bytes start with. */
export function bomOf(bytes: Buffer): { encoding: Encoding; mark: Buffer } | undefined {
  return BOMS.find(({ mark }) => mark.equals(bytes.subarray(0, mark.length)));
}

/** The text without its BOM. An invalid byte becomes U+FFFD. */
export function decodeBytes(bytes: Buffer, encoding: Encoding = bomOf(bytes)?.encoding ?? 'utf-8'): string {
  return iconv.decode(bytes, encoding);
}

/** The text of a file in UTF-8 or UTF-16, with no BOM and with LF line endings. */
export function decodeText(bytes: Buffer): string {
  // Without a BOM, UTF-16 shows in the zero half of the first character.
  const [first, second] = [bytes[0] === 0, bytes[1] === 0];
  const unmarked = first === second ? undefined : first ? 'utf-16be' : 'utf-16le';
  return decodeBytes(bytes, unmarked).replace(/\r\n?/g, '\n');
}

/** A file's text; empty if it is missing or cannot be read. */
export function readText(path: string): string {
  return orElse(() => decodeText(readFileSync(path)), '');
}

/** For a file that is to be edited in place. Reads UTF-8, UTF-16 with a BOM, and Windows-1252. */
export function decodeWithOffsets(bytes: Buffer): Decoded {
  const bom = bomOf(bytes);
  const encoding = bom?.encoding ?? 'utf-8';
  const start = { offset: 0, byte: bom?.mark.length ?? 0 };
  if (encoding === 'utf-8' && !isUtf8(bytes)) return decodeMixed(bytes, start.byte);
  const text = decodeBytes(bytes);
  // Edits come in order, so counting on from the last offset keeps a splice linear.
  let last = start;
  const byteAt = (offset: number): number => {
    const from = offset < last.offset ? start : last;
    last = { offset, byte: from.byte + encode(text.slice(from.offset, offset), encoding).length };
    return last.byte;
  };
  return { text, encoding, byteAt };
}

/** A character that Windows-1252 lacks is written as UTF-8, which `decodeWithOffsets` reads back. */
export function encode(text: string, encoding: Encoding): Buffer {
  const bytes = iconv.encode(text, encoding);
  if (encoding !== 'windows-1252' || decodeBytes(bytes, encoding) === text) return bytes;
  const characters = [...text];
  return characters.length > 1 ? Buffer.concat(characters.map((one) => encode(one, encoding))) : Buffer.from(text);
}

/** Reads each byte that is not part of a UTF-8 sequence as Windows-1252. Pasting can leave both in one file. */
function decodeMixed(bytes: Buffer, start: number): Decoded {
  const legacy = decodeBytes(bytes, 'windows-1252');
  const offsets: number[] = [];
  let text = '';
  let anyUtf8 = start > 0;
  for (let at = start; at < bytes.length; ) {
    const isAscii = (bytes[at] as number) < 0x80;
    const size = isAscii ? undefined : [2, 3, 4].find((length) => isUtf8(bytes.subarray(at, at + length)));
    text += size ? bytes.toString('utf8', at, at + size) : legacy[at];
    while (offsets.length < text.length) offsets.push(at);
    anyUtf8 ||= size !== undefined;
    at += size ?? 1;
  }
  return { text, encoding: anyUtf8 ? 'utf-8' : 'windows-1252', byteAt: (offset) => offsets[offset] ?? bytes.length };
}
