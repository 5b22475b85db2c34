import { clipped } from '../mask.ts';
import { plain } from '../text.ts';

const FAILURE =
  /\b(FAIL(ED|URES?)?|not ok|ERROR|AssertionError|Traceback|panic(ked)?)\b|\b\w*(Error|Exception)\b:|\berror\b[:[ ]|^\s*[✖✗×●]|^E {3}|^\s*\d+\) /;
const PASSED = /^\s*(ok\b|PASS\b|[✓✔√]|# Subtest:)|\bPASSED\b|\.\.\. ok$/;
const TOTALS =
  /^\s*([#ℹ] (tests|pass|fail) \d+|Tests?:?\s+\d+|test result:|Tests run:)|\b\d+ (passed|passing|examples?)\b/;

const LINE_LENGTH = 300;
const CONTEXT_LINES = 12;
const FAILURE_LINES = 60;
const TAIL_LINES = 25;

/** Picks from output of any size, as it streams, the part that explains a failure. */
export class Excerpt {
  private readonly failures = new Map<number, string>();
  private readonly tail: string[] = [];
  private count = 0;
  private keepUntil = 0;

  add(raw: string): void {
    const line = plain(clipped(raw, LINE_LENGTH));
    if (this.failures.size < FAILURE_LINES) {
      if (explainsFailure(line)) this.keepUntil = this.count + CONTEXT_LINES;
      if (this.count < this.keepUntil) this.failures.set(this.count, line);
    }
    this.tail.push(line);
    if (this.tail.length > TAIL_LINES) this.tail.shift();
    this.count++;
  }

  /** The first failures with the lines after them, then the end. Gaps are marked. */
  ofFailure(): string {
    const kept = new Map(this.failures);
    for (const [at, line] of this.tail.entries()) kept.set(this.count - this.tail.length + at, line);
    const lines: string[] = [];
    let next = 0;
    for (const [at, line] of [...kept].sort((a, b) => a[0] - b[0])) {
      if (at > next) lines.push(`[… ${at - next} lines …]`);
      lines.push(line);
      next = at + 1;
    }
    return lines.join('\n').trim();
  }

  /** A test runner's closing counts, where it printed any. */
  ofSuccess(): string {
    return this.tail
      .filter((line) => TOTALS.test(line))
      .map((line) => line.replace(/^\s*[#ℹ]?\s*/, ''))
      .join('; ');
  }
}

export function explainsFailure(line: string): boolean {
  return FAILURE.test(line) && !PASSED.test(line);
}

/** The lines that may name the cause of a failure: all but those that report a pass or echo the command. */
export function suspectLines(excerpt: string): string[] {
  return excerpt.split('\n').filter((line) => !PASSED.test(line) && !/^[>$] /.test(line));
}
