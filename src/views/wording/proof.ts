import { onlyDidNotLoad, type Proof, type ProofTree, proofItems } from '../../model/proof.ts';
import type { GateResult } from '../../model/records.ts';
import { oneLine } from '../../system/text.ts';
import { count, indent } from '../format.ts';
import { type Message, section } from './passage.ts';

const LISTED = 5;

const PROOF_TREES: Record<ProofTree, string> = {
  'old-source': 'on the source as it was',
  base: 'on the base',
  work: 'on the new source, in a workspace',
};

export function proofRunText({ unit, on, command }: { unit: string; on: ProofTree; command: string }): string {
  return `Proof of ${oneLine(unit)} — running ${oneLine(command, 100)} ${PROOF_TREES[on]}`;
}

/** The proofs of a verdict, or those of one of its units. */
export function proofsIn(result: GateResult | undefined, unit?: string): Proof[] {
  return result?.proof?.filter((proof) => unit === undefined || proof.unit === unit) ?? [];
}

export function proofText(proof: Proof): string {
  if (proof.outcome === 'unknown') return `undecided, because ${oneLine(proof.why, 600)}`;
  if (proof.outcome === 'unproved') return 'no test fails on the old source';
  const notLoaded = proof.notLoaded.length;
  const doNotLoad = `${count(notLoaded, 'test')} ${notLoaded === 1 ? 'does' : 'do'} not load`;
  if (onlyDidNotLoad(proof))
    return `weak, because ${doNotLoad} on the old source, which shows only that new code is used`;
  const failed = proof.tests.length - notLoaded;
  const n = failed || proof.commands.length;
  const subject = count(n, failed > 0 ? 'test' : 'test command');
  const text = `${subject} ${n === 1 ? 'fails on the old source and passes' : 'fail on the old source and pass'} now`;
  return notLoaded > 0 ? `${text}, and ${doNotLoad} there` : text;
}

/** The first few of a proof's tests. */
export function proofTests(proof: Proof, most = LISTED): string[] {
  const items = proofItems(proof).map((item) => oneLine(item, 300));
  return items.length > most ? [...items.slice(0, most), `… and ${items.length - most} more`] : items;
}

/** One line for a step of the run. */
export function proofLine(proof: Proof): string {
  return `Proof of ${oneLine(proof.unit)}: ${proofText(proof)}`;
}

export function proofLines(proof: Proof): string[] {
  return [proofLine(proof), ...indent(proofTests(proof))];
}

/** For a report: the proofs of the jobs that passed their verify gate. */
export function proofSection(jobs: { gates: { verify?: GateResult } }[]): Message[] {
  const proofs = jobs.flatMap(({ gates }) => (gates.verify?.status === 'FAIL' ? [] : proofsIn(gates.verify)));
  const lines = proofs.flatMap((proof) => [
    `${oneLine(proof.unit)}: ${proofText(proof)}`,
    ...indent(proofTests(proof)),
  ]);
  return section('heading', 'Proof', lines);
}
