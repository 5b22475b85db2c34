/** One thing wrong with the user's input: where it is, why, and what to do. */
export interface Problem {
  message: string;
  hint?: string;
  file?: string;
  line?: number;
  column?: number;
}

/** `usage` to `lock` mean that nothing ran (exit 2); the others, that work failed (exit 1). */
export type ErrorKind = 'usage' | 'config' | 'plan' | 'agent' | 'tree' | 'lock' | 'git' | 'disk' | 'install';

/** What a reader gathers as it goes, so that every problem is reported at once. */
export interface Findings {
  errors: Problem[];
  warnings: Problem[];
}
