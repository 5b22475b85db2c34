import type { Cycle, ItemStatus } from '../../model/feature.ts';
import { lastEvaluation } from '../../model/feature.ts';
import type { FeatureSummary } from '../../state/feature-summary.ts';
import { FIX_WORDS, itemCounts, mergeText, pullRequestText } from '../feature/words.ts';
import { type Content, type Html, html, link } from '../html/html.ts';
import { LOOKS, type Look } from '../run-view/status.ts';
import { passage } from '../wording/passage.ts';
import { cited, judged, judgedList, output, VERDICTS } from './evidence.ts';
import { panel, part, type Scene, signed } from './scene.ts';

const ITEMS: Record<ItemStatus, Look> = {
  PASS: { ...LOOKS.done, word: 'Passed' },
  FAIL: LOOKS.failed,
  BLOCKED: LOOKS.blocked,
  MANUAL: { ...LOOKS.manual, word: 'Manual' },
  SKIPPED: LOOKS.skipped,
};

/** What the whole plan is held to: a feature's contract, or a step plan's acceptance. */
export function contract({ runView }: Scene): Content {
  const { feature, ending } = runView.summary;
  if (feature) return featurePanel(feature);
  if (ending?.kind !== 'finalized') return null;
  const rows = [
    ...ending.criteria.map(({ text, verdict, evidence }) => judged(VERDICTS[verdict ?? 'none'], text, cited(evidence))),
    ...ending.checks.map(({ command, ok, excerpt }) =>
      judged(ITEMS[ok ? 'PASS' : 'FAIL'], `\`${command}\``, output(excerpt)),
    ),
  ];
  return rows.length > 0 && panel('contract', 'Acceptance', judgedList(rows));
}

function featurePanel(feature: FeatureSummary): Html {
  const { schedule, cycles, merge, pullRequest } = feature;
  const last = lastEvaluation(feature);
  const items = schedule.items.map(({ id, title }) => {
    const verdict = last?.items.find((item) => item.id === id);
    return judged(verdict ? ITEMS[verdict.status] : VERDICTS.none, `\`${id}\` ${title}`, cited(verdict?.evidence));
  });
  const published = pullRequest && [
    html`<p>${'url' in pullRequest ? link(pullRequest.url, pullRequestText(pullRequest)) : pullRequestText(pullRequest)}</p>`,
    pullRequest.status === 'by-hand' && output(pullRequest.commands.join('\n')),
  ];
  return panel(
    'contract',
    'Contract',
    [
      judgedList(items),
      part('contract', 'Cycles', cycles.length > 0 && cycles.map(cycle)),
      part('contract', 'Merge', merge && html`<p>${mergeText(merge)}</p>`),
      published && html`<div id="pull-request"><h3>Pull request</h3>${published}</div>`,
    ],
    last && html`<p class="key">${itemCounts(last)}</p>`,
  );
}

function cycle(one: Cycle & { notes?: string }, index: number): Html {
  const good = one.status === 'clean' || one.status === 'committed';
  const mild = one.status === 'manual-pending' || one.status === 'unchanged';
  const head =
    one.kind === 'fix'
      ? `Fix: ${FIX_WORDS[one.status]}`
      : `Evaluation${one.afterMerge ? ' after the merge' : ''}: ${one.status} (${itemCounts(one)})`;
  const line = good ? passage('good', `✓ ${head}`) : mild ? passage('warn', `! ${head}`) : passage('bad', `✗ ${head}`);
  const body =
    one.kind === 'fix'
      ? html`<p class="lines">${[`For ${one.items.join(', ')}`, one.notes, one.cause].filter(Boolean).join('\n')}</p>`
      : [
          output(one.abort ?? ''),
          judgedList([
            ...one.gates.map(({ command, ok, excerpt }) =>
              judged(ITEMS[ok ? 'PASS' : 'FAIL'], `\`${command}\``, output(excerpt)),
            ),
            ...one.items.map(({ id, status, evidence }) => judged(ITEMS[status], `\`${id}\``, cited(evidence))),
          ]),
        ];
  return html`<details class="history-item" id="cycle-${index}"><summary class="summary">${signed(line)}<span class="when">cycle ${one.cycle}</span></summary><div class="body">${body}</div></details>`;
}
