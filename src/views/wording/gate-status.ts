import type { GateResult } from '../../model/records.ts';
import { count } from '../format.ts';

/**
 * A gate's status for a person. PARTIAL is spelled out, as in "passed, 3 remarks".
 * Work that was not all verified is not called passed, since `--strict` and a task list do not accept it.
 */
export function statusText({ status, verdicts, findings }: GateResult): string {
  if (status !== 'PARTIAL') return status;
  const open = findings.filter(({ excused }) => !excused);
  const remarks = open.filter(({ kind }) => kind !== 'no-checks').length;
  const unverified = verdicts.filter(({ verdict }) => verdict === 'UNVERIFIED').length;
  const gaps = [unverified > 0 && `${unverified} unverified`, remarks < open.length && 'no check ran'].filter(Boolean);
  return [gaps.length > 0 ? 'nothing failed' : 'passed', ...gaps, remarks > 0 && count(remarks, 'remark')]
    .filter(Boolean)
    .join(', ');
}
