import type { PlanPullRequest } from '../../model/pull-request.ts';
import { oneLine } from '../../system/text.ts';
import { byHand } from '../feature/ending.ts';
import { quoted } from '../format.ts';
import { type Message, passage } from './passage.ts';

export function pullRequestPassages(pullRequest: PlanPullRequest | undefined): Message[] {
  if (!pullRequest) return [];
  if (pullRequest.status === 'by-hand') return byHand(pullRequest);
  if (pullRequest.status === 'empty')
    return [passage('warn', `! Nothing was pushed: there is no commit that ${oneLine(pullRequest.base)} lacks.`)];
  const url = oneLine(pullRequest.url, 1000);
  if (pullRequest.status === 'not-updated')
    return [
      passage('warn', `! warning: the branch is pushed, but ${url} was not updated.`, [
        ...quoted(pullRequest.detail, 10),
        'To try again: phase-run pr',
      ]),
    ];
  const head = `✓ ${pullRequest.status === 'created' ? 'Opened' : 'Updated'} the pull request: ${url}`;
  return [
    passage(
      'good',
      head,
      pullRequest.draft ? ['It is a draft. Its body says what is parked, blocked or unverified.'] : [],
    ),
  ];
}
