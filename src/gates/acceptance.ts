import { type Base, type Finding, isFailure, type Verdict } from '../model/records.ts';
import { runQualityGates } from './checks/quality.ts';
import { finding, settle, statusOf } from './findings.ts';
import type { Gate, GateInput } from './gate.ts';
import { Ownership } from './ownership.ts';
import { ownFlags } from './review/outcome.ts';
import { ReadOnlyCheck, voidIfMoved } from './review/read-only.ts';
import { reviewWork } from './review/review.ts';
import { workChanges } from './work.ts';

/** The checks, and a verdict on each criterion, for work that has passed its gates piece by piece. `since` is where it began. */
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
        voidIfMoved(input, 'review', await new ReadOnlyCheck(input).changedSince(snapshot));
        verdicts = judgement.verdicts;
        const ownership = new Ownership(work, input.tree.root, input.project.appRoot);
        const own = await ownFlags(input, evidence, judgement.review, ownership);
        flags = settle(own, { strict: false, waived: input.waived });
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

/** A reviewer that decides nothing has passed nothing, unless every criterion waits for a person. */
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
