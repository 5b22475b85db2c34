import { parseVerifyResult, type Review } from '../../agents/blocks/verify.ts';
import { type ReviewBrief, reviewPrompt } from '../../agents/prompts/review.ts';
import type { Finding, Verdict } from '../../model/records.ts';
import { digest } from '../../system/hash.ts';
import { excuseIfWaitingOnUser, judged } from '../claims.ts';
import { excusedByReviewer } from '../excuses.ts';
import { finding } from '../findings.ts';
import { GateAgentFailed, type GateInput } from '../gate.ts';
import type { Ownership } from '../ownership.ts';
import { type Evidence, reviewBrief } from './brief.ts';
import { type CitationContext, checkCitation } from './citations.ts';
import { judgedTasks, sameUnit, subjectName, subjectsOf, verdictOn } from './verdicts.ts';

export interface Judgement {
  verdicts: Verdict[];
  review: Review;
}

/** Has a model judge the work, and checks its answers. Missing or miscited verdicts are asked for once more. */
export async function reviewWork(input: GateInput, evidence: Evidence): Promise<Judgement> {
  const brief = await reviewBrief(input, evidence);
  const subjects = evidence.work.flatMap(subjectsOf);
  const context = citationContext(input, evidence);
  const miscited = async (verdict: Verdict): Promise<boolean> =>
    verdict.verdict !== 'UNVERIFIED' && !(await checkCitation(verdict.evidence, context));

  let review = await ask(input, evidence, brief);
  let given = subjects.map((subject) => verdictOn(subject, review));
  const problems: string[] = [];
  for (const [at, subject] of subjects.entries()) {
    const verdict = given[at];
    if (!verdict) problems.push(`${subjectName(subject)}: no verdict`);
    else if (await miscited(verdict))
      problems.push(`${subjectName(subject)}: the citation does not exist in "${verdict.evidence}"`);
  }
  if (problems.length > 0) {
    input.emit({ type: 'notice', notice: { kind: 'verdicts-asked-again', problems } });
    const second = await ask(input, evidence, { ...brief, problems });
    given = subjects.map((subject, at) => verdictOn(subject, second) ?? given[at]);
    review = merged(review, second);
  }

  const missing = subjects.filter((_, at) => !given[at]).map(subjectName);
  if (missing.length > 0) {
    throw new GateAgentFailed('review', { kind: 'no-result', detail: `No verdict on: ${missing.join('; ')}` });
  }
  const verdicts: Verdict[] = [];
  for (const verdict of given as Verdict[]) {
    const unproven = verdict.verdict === 'MET' && problems.length > 0 && (await miscited(verdict));
    const evidence = `a citation that exists; the reviewer gave "${verdict.evidence}"`;
    verdicts.push(unproven ? { ...verdict, verdict: 'UNVERIFIED', tag: undefined, evidence } : verdict);
  }
  return { verdicts, review };
}

function citationContext(input: GateInput, evidence: Evidence): CitationContext {
  const checksRan = evidence.checks.length > 0;
  return { tree: input.tree, appRoot: input.project.appRoot, baseTree: input.base().tree, checksRan };
}

function ask(input: GateInput, evidence: Evidence, brief: ReviewBrief): Promise<Review> {
  const asked = [
    evidence.tree,
    evidence.work.map(({ unit, claim }) => [unit.id, unit.digest, claim.completed, claim.manual]),
    evidence.flags.map((flag) => flag.id),
    brief.problems,
  ];
  return input.consult({
    role: 'review',
    key: digest(JSON.stringify(asked)),
    units: evidence.work.map((work) => ({ unit: work.unit, tasks: judgedTasks(work) })),
    prompt: reviewPrompt(input.skills, brief),
    parse: parseVerifyResult,
  });
}

/** The second answer may hold only the missing verdicts, so the first one's flags and notes are kept. */
function merged(first: Review, second: Review): Review {
  return {
    verdicts: second.verdicts,
    flags: [...first.flags.filter((old) => !second.flags.some((flag) => flag.id === old.id)), ...second.flags],
    added: second.added.length > 0 ? second.added : first.added,
    notes: second.notes.length > 0 ? second.notes : first.notes,
  };
}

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
