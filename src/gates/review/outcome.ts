import type { Review } from '../../agents/blocks/verify.ts';
import type { Finding, Verdict } from '../../model/records.ts';
import { judged, withWaitsExcused } from '../claims.ts';
import { excusedByReviewer } from '../excuses.ts';
import { finding } from '../findings.ts';
import type { GateInput } from '../gate.ts';
import type { Ownership } from '../ownership.ts';
import type { Evidence } from './brief.ts';
import { checkCitation } from './citations.ts';
import { citationContext, type Judgement } from './review.ts';
import { sameUnit } from './verdicts.ts';

/** What a review comes to: its verdicts, the flags with their excuses, and the findings that follow from the rest. */
export async function reviewOutcome(
  input: GateInput,
  evidence: Evidence,
  judgement: Judgement,
  ownership: Ownership,
): Promise<{ verdicts: Verdict[]; findings: Finding[] }> {
  const { review } = judgement;
  const verdicts: Verdict[] = [];
  const findings = excusedByReviewer(
    evidence.flags,
    review,
    input.work.map(({ unit }) => unit),
  );
  for (const work of evidence.work) {
    const own = judgement.verdicts
      .filter(({ unit }) => unit === work.unit.id)
      .map((one) => withWaitsExcused(work, one));
    verdicts.push(...own);
    findings.push(...judged(work, own, ownership.changedBy(work.unit.id, evidence.changed)));
  }
  findings.push(...(await ownFlags(input, evidence, review, ownership)));
  return { verdicts, findings: [...findings, ...review.notes.map((note) => remark(note, ownership))] };
}

/** A flag of the reviewer's own blocks if it cites a place. Otherwise it is a remark. */
export async function ownFlags(
  input: GateInput,
  evidence: Evidence,
  review: Review,
  ownership: Ownership,
): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const added of review.added) findings.push(await ownFlag(input, evidence, added, ownership));
  return findings;
}

async function ownFlag(
  input: GateInput,
  evidence: Evidence,
  { unit, text }: Review['added'][number],
  ownership: Ownership,
): Promise<Finding> {
  const cited = await checkCitation(text, { ...citationContext(input, evidence), checksRan: false });
  if (!cited) return remark(text, ownership);
  const named = ownership.everyone.filter((id) => sameUnit(id, unit));
  const units = named.length > 0 ? named : ownership.charged(cited.path);
  // Its words differ from review to review, so the id goes by the file alone.
  return finding('', {
    check: 'integrity',
    kind: 'reviewer-flag',
    blocking: true,
    units,
    file: cited.path,
    line: cited.line,
    message: text,
  });
}

function remark(message: string, ownership: Ownership): Finding {
  const named = ownership.everyone.filter((id) => message.split(/[\s:|,()]+/).includes(id));
  const units = named.length > 0 ? named : ownership.everyone;
  return finding(message, { check: 'criterion', kind: 'remark', blocking: false, units, message });
}
