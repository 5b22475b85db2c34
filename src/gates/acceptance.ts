import { type Base, type Finding, isFailure, type Verdict } from '../model/records.ts';
import { runQualityGates } from './checks/quality.ts';
import { applyWaivers, finding, statusOf } from './findings.ts';
import type { Gate, GateInput } from './gate.ts';
import { ReadOnlyCheck, voidIfTreeChanged } from './review/read-only.ts';
import { ownFlags, reviewWork } from './review/review.ts';
import { ownershipOf, workChanges } from './work.ts';

/** The final gate of a plan whose steps have passed: runs the checks and reviews each criterion, on all work after `since`. */
export function acceptanceGate(options: {
  review: boolean;
  since: Pick<Base, 'tree' | 'confidence'>;
  extraChecks: string[];
}): Gate {
  const { review, since, extraChecks } = options;
  return {
    name: 'verify',
    async run(given) {
      const { checks, snapshot, findings: fromChecks } = await runQualityGates(given, { extraChecks });
      const input: GateInput = { ...given, base: () => ({ ...given.base(), ...since }) };
      const { work } = input;
      const reviewed = review && work.some(({ unit }) => unit.criteria.length > 0);
      let verdicts: Verdict[] = [];
      let flags: Finding[] = [];
      if (reviewed) {
        const changed = (await workChanges(input, snapshot)).map(({ path }) => path);
        const evidence = { work, tree: snapshot.tree, changed, checks, flags: [], waveTest: false };
        const judgement = await reviewWork(input, evidence);
        voidIfTreeChanged(input, 'review', await new ReadOnlyCheck(input).changedSince(snapshot));
        verdicts = judgement.verdicts;
        const ownership = ownershipOf(input);
        const own = await ownFlags(input, evidence, judgement.review, ownership);
        flags = applyWaivers(own, input.waived);
      }
      const unmet = verdicts
        .filter(({ verdict }) => verdict === 'NOT_MET')
        .map(({ unit, text, evidence }) => {
          const message = `"${text}" NOT_MET — ${evidence}`;
          return finding(`${unit} criterion ${text}`, {
            check: 'criterion',
            kind: 'not-met',
            blocking: true,
            units: [unit],
            message,
          });
        });
      const findings = [...fromChecks, ...flags, ...unmet, ...nothingShown(verdicts)];
      const affected = findings.some(isFailure) ? work.map(({ unit }) => unit.id) : [];
      const status = statusOf(findings, verdicts);
      return {
        gate: 'verify',
        status,
        tree: snapshot.tree,
        checks,
        verdicts,
        findings,
        affected,
        changed: [],
        reviewed,
      };
    },
  };
}

/** Fails a review in which every verdict is UNVERIFIED, unless all of the criteria need a person to check them. */
function nothingShown(verdicts: Verdict[]): Finding[] {
  const [first] = verdicts;
  if (
    !first ||
    verdicts.some(({ verdict }) => verdict !== 'UNVERIFIED') ||
    verdicts.every(({ tag }) => tag === 'manual')
  )
    return [];
  const message = 'no criterion is shown to be MET';
  return [finding('', { check: 'criterion', kind: 'nothing-met', blocking: true, units: [first.unit], message })];
}
