import type { Contract, Evaluation, Item, ItemStatus, ItemVerdict } from '../../model/feature.ts';

/** If an item has two answers, the one that comes first in this list is used. */
const WORST_FIRST: ItemStatus[] = ['FAIL', 'BLOCKED', 'MANUAL', 'SKIPPED', 'PASS'];
const NO_EVIDENCE = /^[\W_]*(none|n\/?a|ok|pass(ed)?|skip(ped)?|evidence)?[\W_]*$/iu;

/** The verdict on each item of the contract, from the evaluator's answers. A PASS needs evidence. */
export function itemVerdicts(items: Item[], answers: ItemVerdict[], abort: string | null): ItemVerdict[] {
  const verdicts = items.map(({ id, manual }): ItemVerdict => {
    if (manual) return { id, status: 'MANUAL', evidence: 'the contract notes it as subjective' };
    const [answer] = answers
      .filter((one) => one.id.toUpperCase() === id.toUpperCase())
      .sort((a, b) => WORST_FIRST.indexOf(a.status) - WORST_FIRST.indexOf(b.status));
    if (!answer) return blocked(id, abort ? 'not reached before the abort' : 'the evaluator gave no verdict');
    const isBare = NO_EVIDENCE.test(answer.evidence) && !/[^\p{ASCII}\P{L}]/u.test(answer.evidence);
    if (isBare && answer.status === 'PASS') return blocked(id, 'the evaluator passed it without evidence');
    if (isBare && answer.status === 'SKIPPED') return blocked(id, 'the evaluator skipped it without a reason');
    return { ...answer, id };
  });
  if (verdicts.some(({ status }) => status !== 'SKIPPED')) return verdicts;
  return verdicts.map(({ id, evidence }) => blocked(id, `every item was skipped: ${evidence}`));
}

export function blocked(id: string, evidence: string): ItemVerdict {
  return { id, status: 'BLOCKED', evidence };
}

export function evaluationStatus(items: ItemVerdict[], abort: string | null): Evaluation['status'] {
  if (abort !== null) return 'aborted';
  if (items.some(({ status }) => status === 'FAIL' || status === 'BLOCKED')) return 'fail';
  return items.some(({ status }) => status === 'MANUAL') ? 'manual-pending' : 'clean';
}

export function criterionMarks(manifest: Contract['manifest'], verdicts: ItemVerdict[]): Evaluation['criteria'] {
  return manifest.map(({ criterion: text, items }) => {
    const statuses = verdicts.filter(({ id }) => items.includes(id)).map(({ status }) => status);
    if (statuses.includes('FAIL')) return { text, items, mark: 'failed' };
    const isShown = statuses.length > 0 && statuses.every((status) => status === 'PASS');
    return { text, items, mark: isShown ? 'verified' : 'undetermined' };
  });
}
