import { posix } from 'node:path';
import type { PullRequestFacts } from '../../model/feature.ts';
import { oneLine } from '../../system/text.ts';
import { bullets, code, link, page, part, text } from '../markdown.ts';
import { itemCounts, shortCommit } from './words.ts';

const SUMMARY_LENGTH = 1500;
const CLOSING =
  /(?<![a-z\d])((?:close[sd]?|fix(?:e[sd])?|resolve[sd]?)[\s:*_`]+)(?=(?:[\w.-]+\/[\w.-]+)?#\d|GH-\d|https?:\/\/\S+\/(?:issues|pull)\/\d)/gi;
const MENTION = /(?<![a-z\d])@(?=[a-z\d])/gi;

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
        .map((criterion) => `${verified ? '✓ ' : ''}${inert(criterion.text)}${itemsOf(criterion.items)}`),
    );
  const summary = oneLine(facts.summary ?? '', SUMMARY_LENGTH) || `Implements ${facts.id}: ${facts.title}.`;
  return page(
    part('## Summary', inert(summary)),
    part('## Verified criteria', criteria(true)),
    part('## Criteria that were not verified', criteria(false)),
    part(
      '## How it was built',
      bullets([
        `Phases: ${facts.groups}`,
        `Fix cycles: ${facts.fixes}`,
        `Contract items at ${shortCommit(evaluation.commit)}: ${itemCounts(evaluation)}`,
        evaluation.gates.length > 0 &&
          `Quality gates passed: ${inert(evaluation.gates.map(({ name }) => name).join(', '))}`,
      ]),
    ),
    part('## Excused flags', bullets(evaluation.excused.map(({ message, reason }) => inert(`${message}: ${reason}`)))),
    part('## Documents', files(facts.documents)),
    part('## Reports', files(facts.reports)),
    facts.closes === undefined ? '' : `Closes #${facts.closes}`,
  );
}

function itemsOf(ids: string[]): string {
  return ids.length ? ` (${inert(ids.join(', '))})` : '';
}

/**
 * Text that notifies nobody and closes nothing. A keyword is parted from its reference even in code, since a squash
 * merge copies the body into a commit message.
 */
function inert(value: string): string {
  return text(oneLine(value, Infinity).replace(CLOSING, '$1issue '), (prose) => prose.replace(MENTION, '@&#8203;'));
}
