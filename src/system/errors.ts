import type { ErrorKind, Problem } from '../model/problem.ts';

/** An expected failure. It is printed in one place, with no stack trace. */
export class UserError extends Error {
  readonly kind: ErrorKind;
  readonly problems: Problem[];

  constructor(kind: ErrorKind, problems: Problem | Problem[], options?: ErrorOptions) {
    const list = Array.isArray(problems) ? problems : [problems];
    super(list.map((problem) => problem.message).join('\n'), options);
    this.kind = kind;
    this.problems = list;
  }

  get exitCode(): number {
    return ['git', 'disk', 'install'].includes(this.kind) ? 1 : 2;
  }
}

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Runs `act`, and adds a UserError's problems to `problems` in place of throwing it. */
export function collecting<T>(problems: Problem[], act: () => T): T | undefined {
  try {
    return act();
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    problems.push(...error.problems);
    return undefined;
  }
}

/** What `act` returns, or `fallback` if it throws anything. */
export function orElse<T>(act: () => T, fallback: T): T {
  try {
    return act();
  } catch {
    return fallback;
  }
}
