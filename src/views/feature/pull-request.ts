import { posix } from 'node:path';
import type { PullRequestFacts } from '../../model/feature.ts';
import { oneLine } from '../../system/text.ts';
import { bullets, code, inertText, link, page, part } from '../markdown.ts';
import { itemCounts, shortCommit } from './words.ts';

const SUMMARY_LENGTH = 1500;

export function pullRequestBody(facts: PullRequestFacts): string {
  const { evaluation, linkBase } = facts;
  const files = (paths: string[]): string =>
    bullets(
      paths.map((path) => (linkBase ? link(posix.basename(path), path, linkBase.replace(/\/?$/, '/')) : code(path))),
    );
  const criteria = (verified: boolean): string =>
    bullets(
      evaluation.criteria
        .filter(({ mark }) => (mark === 'verified') === verified)
        .map((criterion) => `${verified ? '✓ ' : ''}${inertText(criterion.text)}${itemsOf(criterion.items)}`),
    );
  const summary = oneLine(facts.summary ?? '', SUMMARY_LENGTH) || `Implements ${facts.id}: ${facts.title}.`;
  return page(
    part('## Summary', inertText(summary)),
    part('## Verified criteria', criteria(true)),
    part('## Criteria that were not verified', criteria(false)),
    part(
      '## How it was built',
      bullets([
        `Phases: ${facts.groups}`,
        `Fix cycles: ${facts.fixes}`,
        `Contract items at ${shortCommit(evaluation.commit)}: ${itemCounts(evaluation)}`,
        evaluation.gates.length > 0 &&
          `Quality gates passed: ${inertText(evaluation.gates.map(({ name }) => name).join(', '))}`,
      ]),
    ),
    part(
      '## Excused flags',
      bullets(evaluation.excused.map(({ message, reason }) => inertText(`${message}: ${reason}`))),
    ),
    part('## Documents', files(facts.documents)),
    part('## Reports', files(facts.reports)),
    facts.closes === undefined ? '' : `Closes #${facts.closes}`,
  );
}

function itemsOf(ids: string[]): string {
  return ids.length ? ` (${inertText(ids.join(', '))})` : '';
}
