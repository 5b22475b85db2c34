import type { Problem } from '../../model/problem.ts';
import type { ConfigValue } from '../../project/config-merge.ts';
import type { UserError } from '../../system/errors.ts';

/** One line of `doctor`. Only `fail` would stop a run; a `note` needs nothing done. */
export interface Diagnosis {
  name: string;
  status: 'ok' | 'note' | 'warn' | 'fail';
  detail: string;
  fix?: string;
  problems?: Problem[];
  /** For the config: each value in force, and where it comes from. */
  values?: ConfigValue[];
}

/** The line for an error that would stop a run. */
export function faultOf(name: string, error: UserError): Diagnosis {
  const [{ message, hint } = { message: error.message }] = error.problems;
  return { name, status: 'fail', detail: message.replace(/\.$/, ''), fix: hint };
}
