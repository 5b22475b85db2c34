import { readFileSync, statSync } from 'node:fs';
import { type Decoded, decodeWithOffsets, encode } from '../system/encoding.ts';
import { errorCode, errorMessage, UserError } from '../system/errors.ts';
import { onDisk, writeAtomic } from '../system/files.ts';
import { checkSize } from './limits.ts';

/** A text file that can be edited by character offset without touching any other byte. */
export interface Document extends Decoded {
  bytes: Buffer;
  /** The file's first line end. */
  eol: string;
}

export interface Span {
  start: number;
  end: number;
}

/** Replaces a span of a document's text. A Buffer is taken as already encoded. */
export interface Edit extends Span {
  text: string | Buffer;
}

export function decode(bytes: Buffer, file: string): Document {
  checkSize(bytes.length, file);
  const decoded = decodeWithOffsets(bytes);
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

/** A span of one document, ready to be spliced into another: its original bytes, if the encodings and line ends agree. */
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
