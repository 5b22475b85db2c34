import { join } from 'node:path';
import type { Finding } from '../model/records.ts';
import { oneLine } from '../system/text.ts';
import { finding } from './findings.ts';
import type { Demands } from './verify.ts';

/** No person reviews a queued task before it is committed, so an uncertain verdict fails. */
export function unattendedDemands(acceptUnverified: boolean): Demands {
  return (input, changed, verdicts) =>
    input.work.flatMap(({ unit, claim }) => {
      const fail = (kind: string, key: string, message: string): Finding =>
        finding(`${unit.id} ${key}`, { check: 'criterion', kind, blocking: true, units: [unit.id], message });
      const touched = [...changed, ...input.excluded].map((path) => join(input.tree.root, path));
      const isTouched = (doc: string): boolean => touched.some((path) => path.endsWith(join('/', doc)));
      const doubts = acceptUnverified ? [] : verdicts.filter(({ verdict }) => verdict === 'UNVERIFIED');
      return [
        ...claim.blocked.map((n) =>
          fail('blocked', String(n), `the worker reported it BLOCKED: ${claim.reasons[n] || 'no reason given'}`),
        ),
        ...claim.manual.map((n) =>
          fail('manual', String(n), `the worker reported it MANUAL: ${oneLine(claim.notes) || 'no reason given'}`),
        ),
        ...(changed.length === 0 ? [fail('no-change', '', 'nothing was changed')] : []),
        ...doubts.map(({ text, evidence }) =>
          fail('unverified', text, `"${oneLine(text, 160)}" is not shown to be met — ${evidence}`),
        ),
        ...(unit.mustUpdate ?? [])
          .filter((doc) => !isTouched(doc))
          .map((doc) => fail('doc-not-updated', doc, `the task says to update ${doc}, and it was not changed`)),
      ];
    });
}
