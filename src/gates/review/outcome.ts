import type { Review } from '../../agents/blocks/verify.ts';
import type { Finding, Verdict } from '../../model/records.ts';
import { excuseIfWaitingOnUser, judged } from '../claims.ts';
import { excusedByReviewer } from '../excuses.ts';
import { finding } from '../findings.ts';
import type { GateInput } from '../gate.ts';
import type { Ownership } from '../ownership.ts';
import type { Evidence } from './brief.ts';
import { checkCitation } from './citations.ts';
import { citationContext, type Judgement } from './review.ts';
import { sameUnit } from './verdicts.ts';

/** Turns a review into verdicts and findings, with its excuses applied to the flags. */
export async function reviewOutcome(
  input: GateInput,
  evidence: Evidence,
  judgement: Judgement,
  ownership: Ownership,
): Promise<{ verdicts: Verdict[]; findings: Finding[] }> {
  const { review } = judgement;
  const verdicts: Verdict[] = [];
  const units = input.work.map(({ unit }) => unit);
  const findings = excusedByReviewer(evidence.flags, review, units);
  for (const work of evidence.work) {
    const own = judgement.verdicts
      .filter(({ unit }) => unit === work.unit.id)
      .map((one) => excuseIfWaitingOnUser(work, one));
    verdicts.push(...own);
    findings.push(...judged(work, own, ownership.changedBy(work.unit.id, evidence.changed)));
  }
  findings.push(...(await ownFlags(input, evidence, review, ownership)));
  return { verdicts, findings: [...findings, ...review.notes.map((note) => remark(note, ownership))] };
}

/** A flag that the reviewer raised blocks if its citation is valid. Otherwise it is a note. */
export async function ownFlags(
  input: GateInput,
  evidence: Evidence,
  review: Review,
  ownership: Ownership,
): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const { unit, text } of review.added) {
    const cited = await checkCitation(text, { ...citationContext(input, evidence), checksRan: false });
    if (!cited) {
      findings.push(remark(text, ownership));
      continue;
    }
    const { path: file, line } = cited;
    const named = ownership.everyone.filter((id) => sameUnit(id, unit));
    const units = named.length > 0 ? named : ownership.charged(file);
    const fields = { check: 'integrity', kind: 'reviewer-flag', blocking: true } as const;
    // The wording differs from review to review, so the id depends only on the file.
    findings.push(finding('', { ...fields, units, file, line, message: text }));
  }
  return findings;
}

function remark(message: string, ownership: Ownership): Finding {
  const named = ownership.everyone.filter((id) => message.split(/[\s:|,()]+/).includes(id));
  const units = named.length > 0 ? named : ownership.everyone;
  return finding(message, { check: 'criterion', kind: 'remark', blocking: false, units, message });
}
