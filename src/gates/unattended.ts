import { join } from 'node:path';
import { type Finding, isFailure } from '../model/records.ts';
import { oneLine } from '../system/text.ts';
import { applyWaivers, finding } from './findings.ts';
import type { Gate, Work } from './gate.ts';
import type { Demands } from './verify.ts';
import { beforeChecks } from './work.ts';

/** No person reviews a queued task before it is committed, so an uncertain verdict fails. */
export function unattendedDemands(acceptUnverified: boolean): Demands {
  return (input, changed, verdicts) =>
    input.work.flatMap(({ unit }) => {
      const fail = (kind: string, key: string, message: string): Finding =>
        finding(`${unit.id} ${key}`, { check: 'criterion', kind, blocking: true, units: [unit.id], message });
      const touched = [...changed, ...input.excluded].map((path) => join(input.tree.root, path));
      const isTouched = (doc: string): boolean => touched.some((path) => path.endsWith(join('/', doc)));
      const doubts = acceptUnverified ? [] : verdicts.filter(({ verdict }) => verdict === 'UNVERIFIED');
      const isShown = verdicts.length > 0 && verdicts.every(({ verdict }) => verdict === 'MET');
      return [
        ...(changed.length === 0 && !isShown
          ? [fail('no-change', '', 'nothing was changed, and no review shows that the task is done')]
          : []),
        ...doubts.map(({ text, evidence }) =>
          fail('unverified', text, `"${oneLine(text, 160)}" is not shown to be met — ${evidence}`),
        ),
        ...(unit.mustUpdate ?? [])
          .filter((doc) => !isTouched(doc))
          .map((doc) => fail('doc-not-updated', doc, `the task says to update ${doc}, and it was not changed`)),
      ];
    });
}

/** No retry mends a task that needs a person, so it fails at once and for good, with no check and no review. */
export function unlessPersonNeeded(verify: Gate): Gate {
  return {
    name: verify.name,
    async run(input) {
      const needs = applyWaivers(input.work.flatMap(needsOfPerson), input.waived).filter(isFailure);
      if (needs.length === 0) return verify.run(input);
      const { before, worked, unseen } = await beforeChecks(input);
      return {
        gate: verify.name,
        status: 'FAIL',
        final: true,
        tree: before.tree,
        checks: [],
        verdicts: [],
        // The first finding is the cause, so a forbidden edit still parks the task as a failure.
        findings: [...input.tampered(), ...needs, ...unseen],
        affected: input.work.map(({ unit }) => unit.id),
        changed: worked.map(({ path }) => path),
        reviewed: false,
      };
    },
  };
}

function needsOfPerson({ unit, claim }: Work): Finding[] {
  const need = (kind: string, n: number, reason = ''): Finding => {
    const detail = oneLine(reason, 1000) || 'no reason given';
    const message = `the implementer reported it ${kind.toUpperCase()}: ${detail}`;
    return finding(`${unit.id} ${n}`, { check: 'criterion', kind, blocking: true, units: [unit.id], message, detail });
  };
  return [
    ...claim.blocked.map((n) => need('blocked', n, claim.reasons[n])),
    ...claim.manual.map((n) => need('manual', n, claim.notes)),
  ];
}
