import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { errorCode, errorMessage, UserError } from '../system/errors.ts';
import { onDisk, writeAtomic } from '../system/files.ts';
import { checkSize } from './limits.ts';

export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be' | 'windows-1252';

/** A text file that can be edited by character offset without touching any other byte. */
export interface Document {
  bytes: Buffer;
  /** Without the BOM, and with the file's own line ends. */
  text: string;
  encoding: Encoding;
  /** The file's first line end. */
  eol: string;
  /** Where the character at `offset` starts in `bytes`. */
  byteAt(offset: number): number;
}

export interface Span {
  start: number;
  end: number;
}

/** Replaces a span of a document's text. A Buffer is taken as already encoded. */
export interface Edit extends Span {
  text: string | Buffer;
}

// Bytes 0x80 to 0x9f. Some Node releases decode "windows-1252" as Latin-1, which has no dashes.
const WINDOWS_1252 = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';

export function decode(bytes: Buffer, file: string): Document {
  checkSize(bytes.length, file);
  const decoded = decodeUtf16(bytes) ?? decodeUtf8(bytes);
  if (decoded.text.includes('\0')) {
    throw new UserError('plan', {
      file,
      message: 'The plan is not a text file: it holds NUL bytes.',
      hint: 'Save it as UTF-8, or as UTF-16 with a BOM.',
    });
  }
  return { bytes, eol: /\r\n|\r|\n/.exec(decoded.text)?.[0] ?? '\n', ...decoded };
}

/** The document's bytes with the edits made. Edits must not overlap; those at one offset keep their order. */
export function splice(document: Document, edits: Edit[]): Buffer {
  const pieces: Buffer[] = [];
  let done = 0;
  for (const { start, end, text } of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    const from = document.byteAt(start);
    if (from < done) throw new Error(`Two edits overlap at offset ${start}`);
    pieces.push(document.bytes.subarray(done, from), typeof text === 'string' ? encode(text, document.encoding) : text);
    done = document.byteAt(end);
  }
  return Buffer.concat([...pieces, document.bytes.subarray(done)]);
}

/** A span of one document, ready to be spliced into another: the very bytes wherever they fit. */
export function excerpt(from: Document, span: Span, into: Document): string | Buffer {
  if (from.eol !== into.eol) return from.text.slice(span.start, span.end).replace(/\r\n|\r|\n/g, into.eol);
  if (from.encoding !== into.encoding) return from.text.slice(span.start, span.end);
  return from.bytes.subarray(from.byteAt(span.start), from.byteAt(span.end));
}

export function readPlanBytes(file: string): Buffer {
  try {
    const stats = statSync(file);
    // Reading a pipe or a device might never end.
    if (!stats.isFile()) throw new Error('it is not a file');
    checkSize(stats.size, file);
    return readFileSync(file);
  } catch (error) {
    if (error instanceof UserError) throw error;
    const cause = errorCode(error) === 'ENOENT' ? 'there is no such file' : errorMessage(error);
    const problem = { file, message: `Cannot read the plan: ${cause}.`, hint: 'Check the path and its permissions.' };
    throw new UserError('plan', problem, { cause: error });
  }
}

/** Replaces the file in one step, and proves by reading it back that it holds `bytes`. */
export function writePlanBytes(file: string, bytes: Buffer): void {
  const hint = 'Check that the folder is writable and the disk has room, then run the command again.';
  onDisk(file, { verb: 'write the plan', hint }, () => {
    writeAtomic(file, bytes);
    if (!readFileSync(file).equals(bytes)) throw new Error('another program changed it at the same moment');
  });
}

type Decoded = Pick<Document, 'text' | 'encoding' | 'byteAt'>;

function decodeUtf16(bytes: Buffer): Decoded | null {
  const little = bytes[0] === 0xff && bytes[1] === 0xfe;
  if (!little && !(bytes[0] === 0xfe && bytes[1] === 0xff)) return null;
  const body = bytes.subarray(2, bytes.length - (bytes.length % 2));
  const text = (little ? body : Buffer.from(body).swap16()).toString('utf16le');
  return { text, encoding: little ? 'utf-16le' : 'utf-16be', byteAt: (offset) => 2 + offset * 2 };
}

function decodeUtf8(bytes: Buffer): Decoded {
  const bom = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 3 : 0;
  if (!isUtf8(bytes)) return decodeDamaged(bytes, bom);
  const text = bytes.toString('utf8', bom);
  // Edits come in order, so counting on from the last offset keeps a splice linear.
  let last = { offset: 0, byte: bom };
  const byteAt = (offset: number): number => {
    const from = offset < last.offset ? { offset: 0, byte: bom } : last;
    last = { offset, byte: from.byte + Buffer.byteLength(text.slice(from.offset, offset)) };
    return last.byte;
  };
  return { text, encoding: 'utf-8', byteAt };
}

/** Reads each byte that is not part of a UTF-8 sequence as Windows-1252, which is what such a file nearly always is. */
function decodeDamaged(bytes: Buffer, bom: number): Decoded {
  const characters: string[] = [];
  const offsets: number[] = [];
  let anyUtf8 = bom > 0;
  for (let at = bom; at < bytes.length; ) {
    const byte = bytes[at] as number;
    const size = byte < 0xc2 ? 1 : byte < 0xe0 ? 2 : byte < 0xf0 ? 3 : 4;
    const sequence = size > 1 && isUtf8(bytes.subarray(at, at + size));
    const character = sequence
      ? bytes.toString('utf8', at, at + size)
      : (WINDOWS_1252[byte - 0x80] ?? String.fromCharCode(byte));
    characters.push(character);
    offsets.push(at);
    if (character.length === 2) offsets.push(at);
    anyUtf8 ||= sequence;
    at += sequence ? size : 1;
  }
  const byteAt = (offset: number): number => offsets[offset] ?? bytes.length;
  return { text: characters.join(''), encoding: anyUtf8 ? 'utf-8' : 'windows-1252', byteAt };
}

function encode(text: string, encoding: Encoding): Buffer {
  if (encoding === 'utf-8') return Buffer.from(text);
  if (encoding === 'utf-16le') return Buffer.from(text, 'utf16le');
  if (encoding === 'utf-16be') return Buffer.from(text, 'utf16le').swap16();
  return Buffer.concat(
    [...text].map((character) => {
      const index = WINDOWS_1252.indexOf(character);
      if (index >= 0) return Buffer.of(0x80 + index);
      return Buffer.from(character, character <= '\xff' ? 'latin1' : 'utf8');
    }),
  );
}
