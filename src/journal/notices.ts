import type { Problem } from '../system/errors.ts';
import type { AgentFailure, Role } from './records.ts';

/** Something a person should know that changes nothing about what happens next. */
export type Notice =
  | { kind: 'warning'; problem: Problem }
  | { kind: 'lock-taken-over'; pid: number }
  | { kind: 'outside-git' }
  /** The base is HEAD, because the unit was begun elsewhere or no snapshot could be made. */
  | { kind: 'low-confidence'; units: string[]; cause?: string }
  | { kind: 'no-checks'; units: string[] }
  | { kind: 'checks-found'; checks: { command: string; why: string }[] }
  | { kind: 'user-edits'; paths: string[] }
  | { kind: 'check-leftovers'; paths: string[] }
  | { kind: 'marks-restored'; marks: { unit: string; n: number }[] }
  | { kind: 'unassigned-tasks'; unit: string; numbers: number[] }
  | { kind: 'agent-committed'; head: string }
  | { kind: 'call-repeated'; role: Role; units: string[]; failure: AgentFailure; how: 'block-only' | 'fresh' }
  | { kind: 'handed-over'; role: Role; units: string[]; from: string; to: string }
  /** A token budget cannot count this agent's calls. */
  | { kind: 'tokens-unknown'; agent: string }
  | { kind: 'verdicts-asked-again'; problems: string[] }
  | { kind: 'review-void'; paths: string[] };
