import type { Problem } from '../../model/problem.ts';
import { columnAt, type Line } from '../lines.ts';

export type Place = Pick<Line, 'start' | 'line'>;

/** Collects what is wrong with one file, so that all of it is shown at once. */
export class Report {
  readonly errors: Problem[] = [];
  readonly warnings: Problem[] = [];
  readonly #file: string;
  readonly #text: string;

  constructor(file: string, text: string) {
    this.#file = file;
    this.#text = text;
  }

  error(at: Place, message: string, hint: string): void {
    this.errors.push(this.#problem(at, message, hint));
  }

  warn(at: Place, message: string, hint: string): void {
    this.warnings.push(this.#problem(at, message, hint));
  }

  #problem(at: Place, message: string, hint: string): Problem {
    return { file: this.#file, line: at.line, column: columnAt(this.#text, at.start), message, hint };
  }
}
