const LONGEST_LINE = 8 * 1024 * 1024;
const NEWLINE = 0x0a;

/** The last `limit` bytes of a stream. */
export class Tail {
  private readonly limit: number;
  private buffer = Buffer.alloc(0);
  private length = 0;

  constructor(limit: number) {
    this.limit = limit;
  }

  add(chunk: Buffer): void {
    const part = chunk.subarray(-this.limit);
    if (this.length + part.length > 2 * this.limit) {
      this.buffer.copyWithin(0, this.length - this.limit, this.length);
      this.length = this.limit;
    }
    if (this.length + part.length > this.buffer.length) {
      const size = Math.min(2 * (this.length + part.length), 2 * this.limit);
      this.buffer = Buffer.concat([this.buffer.subarray(0, this.length)], size);
    }
    this.length += part.copy(this.buffer, this.length);
  }

  text(): string {
    let start = Math.max(0, this.length - this.limit);
    // The cut may fall inside a character.
    while (start < this.length && (this.buffer.readUInt8(start) & 0xc0) === 0x80) start++;
    return this.buffer.toString('utf8', start, this.length);
  }
}

/** Splits a stream into lines, and drops one that is too long to hold. */
export class Lines {
  private readonly onLine: (line: string) => void;
  private parts: Buffer[] = [];
  private length = 0;

  constructor(onLine: (line: string) => void) {
    this.onLine = onLine;
  }

  add(chunk: Buffer): void {
    let from = 0;
    for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, from)) {
      if (this.length === 0) this.emit(chunk.toString('utf8', from, end));
      else {
        this.hold(chunk.subarray(from, end));
        this.flush();
      }
      from = end + 1;
    }
    if (from < chunk.length) this.hold(chunk.subarray(from));
  }

  flush(): void {
    const parts = this.parts;
    this.parts = [];
    this.length = 0;
    if (parts.length > 0) this.emit(Buffer.concat(parts).toString());
  }

  private hold(part: Buffer): void {
    this.length += part.length;
    if (this.length > LONGEST_LINE) this.parts = [];
    else this.parts.push(part);
  }

  private emit(line: string): void {
    this.onLine(line.endsWith('\r') ? line.slice(0, -1) : line);
  }
}
