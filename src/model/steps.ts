import type { CheckResult, Finding, Verdict } from './records.ts';

/** A step that a passed phase left unmarked. */
export interface WaitingStep {
  n: number;
  text: string;
  /** Null for one that only a person can do. */
  blockedBy: string | null;
}

/** What finalizing a step plan found. */
export interface Completion {
  completed: boolean;
  /** The phases with unmarked steps. While there are any, nothing is checked or judged. */
  unfinished: { phase: string; steps: { n: number; text: string }[] }[];
  checks: Pick<CheckResult, 'command' | 'ok' | 'excerpt'>[];
  /** `verdict` is null where no reviewer judged it. */
  criteria: { text: string; verdict: Verdict['verdict'] | null; evidence: string }[];
  /** The reviewer's own flags that block. */
  flags?: Pick<Finding, 'id' | 'message'>[];
}
