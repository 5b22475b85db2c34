import type { Problem } from '../../model/problem.ts';

/** One line of `doctor`. Only `fail` would stop a run; a `note` needs nothing done. */
export interface Diagnosis {
  name: string;
  status: 'ok' | 'note' | 'warn' | 'fail';
  detail: string;
  fix?: string;
  problems?: Problem[];
}
