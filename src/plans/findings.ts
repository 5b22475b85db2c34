import type { Problem } from '../model/problem.ts';

/** What a reader gathers as it goes, so that every problem is reported at once. */
export interface Findings {
  errors: Problem[];
  warnings: Problem[];
}
