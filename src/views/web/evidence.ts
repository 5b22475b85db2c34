import { onlyDidNotLoad, type Proof } from '../../model/proof.ts';
import { type CheckResult, type Finding, isFailure, type Verdict } from '../../model/records.ts';
import { clipped } from '../../system/mask.ts';
import { duration } from '../format.ts';
import { type Content, type Html, html } from '../html/html.ts';
import type { Look } from '../run-view/status.ts';
import { checkOutcome, findingText } from '../wording/causes.ts';
import { proofTests, proofText } from '../wording/proof.ts';
import { badge, prose } from './scene.ts';

const MAX_OUTPUT = 8000;

export const VERDICTS: Record<Verdict['verdict'] | 'none', Look> = {
  MET: { tone: 'good', sign: '✓', word: 'Met' },
  NOT_MET: { tone: 'bad', sign: '✗', word: 'Not met' },
  UNVERIFIED: { tone: 'warn', sign: '?', word: 'Unverified' },
  none: { tone: 'idle', sign: '○', word: 'Not judged' },
};

/** One row of a list of judged things: the verdict, what was judged, and what shows it. */
export function judged(look: Look, text: string, under?: Content): Html {
  return html`<li>${badge(look)}<div>${prose(text)}${under}</div></li>`;
}

export function judgedList(rows: Content[]): Content {
  return rows.length > 0 && html`<ul class="judged">${rows}</ul>`;
}

export function cited(evidence: string | undefined): Content {
  return evidence && html`<p class="evidence">${prose(evidence)}</p>`;
}

export function output(text: string | undefined): Content {
  return text?.trim() && html`<pre>${clipped(text, MAX_OUTPUT)}${text.length > MAX_OUTPUT && '\n…'}</pre>`;
}

export function verdictRow({ verdict, subject, n, text, evidence }: Verdict): Html {
  return judged(VERDICTS[verdict], subject === 'task' ? `Task ${n}: ${text}` : text, cited(evidence));
}

export function findingRow(finding: Finding): Html {
  const { excused, check, detail } = finding;
  const look: Look = isFailure(finding)
    ? { tone: 'bad', sign: '✗', word: 'Finding' }
    : { tone: excused ? 'idle' : 'warn', sign: '!', word: excused ? 'Excused' : 'Note' };
  const why = [`${check} [${finding.id}]`, excused?.by, excused?.reason].filter(Boolean).join(' · ');
  // A failed command's output is shown with its check.
  return judged(look, findingText(finding), [cited(why), check !== 'command' && output(detail)]);
}

export function checkRow(check: CheckResult): Html {
  const look: Look = check.ok
    ? { tone: 'good', sign: '✓', word: 'Check' }
    : { tone: check.optional ? 'warn' : 'bad', sign: '✗', word: 'Check' };
  return judged(look, `\`${check.command}\` ${checkOutcome(check)} in ${duration(check.ms)}`, output(check.excerpt));
}

export function proofRow(proof: Proof): Html {
  const look: Look =
    proof.outcome === 'proved' && !onlyDidNotLoad(proof)
      ? { tone: 'good', sign: '✓', word: 'Proof' }
      : { tone: 'warn', sign: '?', word: proof.outcome === 'proved' ? 'Proof' : 'No proof' };
  return judged(look, proofText(proof), output(proofTests(proof, 50).join('\n')));
}
