import { onlyDidNotLoad, type Proof } from '../../model/proof.ts';
import { type CheckResult, type Finding, isFailure, type Verdict } from '../../model/records.ts';
import { newFailures } from '../../model/tests.ts';
import { clipped } from '../../system/mask.ts';
import { unique } from '../../system/text.ts';
import { capital, count, duration } from '../format.ts';
import { type Content, type Html, html } from '../html/html.ts';
import type { Look } from '../run-view/status.ts';
import { checkOutcome, findingText } from '../wording/causes.ts';
import { proofTests, proofText } from '../wording/proof.ts';
import type { Linker } from './citations.ts';
import { badge, planText, prose } from './scene.ts';

const MAX_OUTPUT = 8000;
const MAX_TESTS = 50;

export const VERDICTS: Record<Verdict['verdict'] | 'none', Look> = {
  MET: { tone: 'good', sign: '✓', word: 'Met' },
  NOT_MET: { tone: 'bad', sign: '✗', word: 'Not met' },
  UNVERIFIED: { tone: 'warn', sign: '?', word: 'Unverified' },
  none: { tone: 'idle', sign: '○', word: 'Not judged' },
};

/** One row of a list of judged things: the verdict, what was judged, and what shows it. A string is a plan's markdown. */
export function judged(look: Look, text: string | Html, under?: Content): Html {
  return html`<li>${badge(look)}<div>${typeof text === 'string' ? planText(text) : text}${under}</div></li>`;
}

export function judgedList(rows: Content[]): Content {
  return rows.length > 0 && html`<ul class="judged">${rows}</ul>`;
}

export function cited(evidence: string | undefined, link?: Linker): Content {
  return evidence && html`<p class="evidence">${(link ?? prose)(evidence)}</p>`;
}

export function output(text: string | undefined): Content {
  return text?.trim() && html`<pre>${clipped(text, MAX_OUTPUT)}${text.length > MAX_OUTPUT && '\n…'}</pre>`;
}

export function verdictRow({ verdict, subject, n, text, evidence }: Verdict, link: Linker): Html {
  return judged(VERDICTS[verdict], subject === 'task' ? `Task ${n}: ${text}` : text, cited(evidence, link));
}

export function findingRow(finding: Finding, link: Linker): Html {
  const { excused, check, detail } = finding;
  const look: Look = isFailure(finding)
    ? { tone: 'bad', sign: '✗', word: 'Finding' }
    : { tone: excused ? 'idle' : 'warn', sign: '!', word: excused ? 'Excused' : 'Remark' };
  const why = [`${check} [${finding.id}]`, excused?.by, excused?.reason].filter(Boolean).join(' · ');
  // A failed command's output is shown with its check.
  return judged(look, html`${link(findingText(finding), finding)}`, [
    cited(why, link),
    check !== 'command' && output(detail),
  ]);
}

export function checkRow(check: CheckResult): Html {
  const look: Look = check.ok
    ? { tone: 'good', sign: '✓', word: 'Check' }
    : { tone: check.optional ? 'warn' : 'bad', sign: '✗', word: 'Check' };
  return judged(
    look,
    html`<code>${check.command}</code> ${checkOutcome(check)} in ${duration(check.ms)}`,
    output(check.excerpt),
  );
}

/** The failed tests of these checks by kind. A test that was flaky in one of the `earlier` checks still is. */
export function testRows(checks: CheckResult[], earlier: CheckResult[] = []): Html[] {
  const flaky = [...earlier, ...checks].flatMap(({ command, flaky }) =>
    flaky?.length === 0 ? command : (flaky ?? []),
  );
  const fresh = checks.flatMap((check) => newFailures(check).filter((id) => !check.flaky?.includes(id)));
  const known = checks.flatMap((check) => check.known ?? []);
  const row = (look: Look, all: string[], what: string): Html[] => {
    const ids = unique(all);
    const more = ids.length > MAX_TESTS ? [`… and ${ids.length - MAX_TESTS} more`] : [];
    const names = output([...ids.slice(0, MAX_TESTS), ...more].join('\n'));
    return ids.length > 0 ? [judged(look, html`${count(ids.length, 'test')} ${what}`, names)] : [];
  };
  return [
    ...row({ tone: 'bad', sign: '✗', word: 'New failure' }, fresh, 'failed with this work'),
    ...row({ tone: 'idle', sign: '!', word: 'Known' }, known, 'failed as expected'),
    ...row({ tone: 'warn', sign: '?', word: 'Flaky' }, flaky, 'failed, then passed on the same files'),
  ];
}

export function proofRow(proof: Proof): Html {
  const look: Look =
    proof.outcome === 'proved' && !onlyDidNotLoad(proof)
      ? { tone: 'good', sign: '✓', word: 'Proof' }
      : { tone: 'warn', sign: '?', word: proof.outcome === 'proved' ? 'Proof' : 'No proof' };
  return judged(look, html`${prose(capital(proofText(proof)))}`, output(proofTests(proof, MAX_TESTS).join('\n')));
}
