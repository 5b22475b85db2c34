// Phrases that the terminal and the records share. They are plain text on one line.
import {
  type Conclusion,
  type Evaluation,
  type FeatureOptions,
  type Fix,
  type ItemStatus,
  idsWith,
  type Merge,
  type PullRequest,
} from '../../model/feature.ts';
import type { FeatureSummary } from '../../state/feature-summary.ts';
import { oneLine } from '../../system/text.ts';
import { count, list } from '../format.ts';

export const STATUS_WORDS: Record<ItemStatus, string> = {
  PASS: 'passed',
  FAIL: 'failed',
  BLOCKED: 'blocked',
  MANUAL: 'manual',
  SKIPPED: 'skipped',
};
export const STATUSES = Object.keys(STATUS_WORDS) as ItemStatus[];

export const FIX_WORDS: Record<Fix['status'], string> = {
  committed: 'committed',
  unchanged: 'changed nothing',
  'gates-failed': 'not committed, since a gate fails',
  'commit-refused': 'not committed, since the commit was refused',
  aborted: 'aborted by the fixer',
};

const BY_HAND: Record<Extract<PullRequest, { status: 'by-hand' }>['cause'], string> = {
  'default-branch': 'the work is on the default branch',
  'no-remote': 'the repository has no remote',
  'no-gh': 'gh is not installed',
  fetch: 'the fetch failed',
  commit: 'the reports could not be committed',
  secret: 'what would be pushed seems to hold a secret',
  push: 'the push failed',
  create: 'gh could not create it',
};

export function featureName({ id, title }: { id: string; title: string }): string {
  return title ? `${oneLine(id)} — ${oneLine(title, 100)}` : oneLine(id);
}

export function shortCommit(commit: string): string {
  return oneLine(commit).slice(0, 7);
}

/** `4 passed, 1 failed`. */
export function itemCounts(evaluation: Evaluation): string {
  return STATUSES.map((status) => ({ status, n: idsWith(evaluation, status).length }))
    .filter(({ status, n }) => n > 0 || status === 'PASS')
    .map(({ status, n }) => `${n} ${STATUS_WORDS[status]}`)
    .join(', ');
}

/** `2 of 3 verified`. */
export function criteriaCounts({ criteria }: Evaluation): string {
  return `${criteria.filter(({ mark }) => mark === 'verified').length} of ${criteria.length} verified`;
}

export function optionWords({ maxRetries, pause, keepEnv, onlyPhases, pr, ignoreDeps }: FeatureOptions): string[] {
  return [
    `--max-retries ${maxRetries ?? 'unlimited'}`,
    onlyPhases ? `--only-phases ${onlyPhases.join(',')}` : '',
    pause ? '--pause' : '',
    keepEnv ? '--keep-env' : '',
    pr ? '' : '--no-pr',
    ignoreDeps ? '--ignore-deps' : '',
  ].filter(Boolean);
}

/** `before` is a group's id, or the number of a fix cycle. */
export function pausePoint(before: string): string {
  return /^\d+$/.test(before) ? `fix cycle ${before}` : `group ${oneLine(before)}`;
}

export function dependencyList(waitsFor: { id: string; status: string }[]): string {
  return list(waitsFor.map(({ id, status }) => `${id} (${status})`));
}

/** Why the run ended so, to follow the outcome's name. */
export function outcomeReason({ outcome, cycles, cause }: Conclusion): string {
  if (outcome === 'success') return 'nothing failed, and nothing is blocked or left for a person';
  if (outcome === 'manual-pending') return 'only items that a person must judge are left';
  switch (cause?.kind) {
    case 'dependencies':
      return `it depends on features that are not done: ${dependencyList(cause.waitsFor)}`;
    case 'blocked':
      return `the implementer is blocked: ${oneLine(cause.reason, 1000) || 'it gave no reason'}`;
    case 'fixer':
      return `the fixer gave up: ${oneLine(cause.reason, 1000) || 'it gave no reason'}`;
    case 'merge':
      return `${oneLine(cause.ref)} could not be merged${cause.files.length ? ` (${list(cause.files, 4)})` : ''}: ${oneLine(cause.reason, 300)}`;
    default: {
      const spent = cycles === 0 ? 'no fix cycle is allowed' : `${count(cycles, 'fix cycle')} did not get it to pass`;
      const left = [
        cause?.failed.length && `failed: ${list(cause.failed, 4)}`,
        cause?.blocked.length && !cause.abort && `blocked: ${list(cause.blocked, 4)}`,
        cause?.abort && `the environment failed: ${oneLine(cause.abort, 200)}`,
      ];
      return [outcome === 'stuck' ? `fix cycle ${cycles} made no progress` : spent, ...left].filter(Boolean).join('; ');
    }
  }
}

export function mergeText({ ref, status, conflicts, commit }: Merge): string {
  const [name, at] = [oneLine(ref), commit ? ` (${shortCommit(commit)})` : ''];
  switch (status) {
    case 'up-to-date':
      return `up to date with ${name}`;
    case 'merged':
      return `merged ${name}${at}`;
    case 'conflict':
      return `${name} conflicts in ${list(conflicts)}`;
    case 'resolved':
      return `merged ${name}${at}, with conflicts resolved in ${list(conflicts)}`;
  }
}

export function pullRequestText(pullRequest: PullRequest): string {
  if (pullRequest.status === 'not-asked') return 'none, as asked (--no-pr)';
  if (pullRequest.status === 'by-hand') return `not opened, since ${BY_HAND[pullRequest.cause]}`;
  const facts = [
    pullRequest.status === 'existing' ? 'already open' : 'created',
    pullRequest.closes && `closes #${pullRequest.closes}`,
  ];
  return `${oneLine(pullRequest.url, 1000)} (${facts.filter(Boolean).join('; ')})`;
}

/** The tasks that the groups' implementers did not do. */
export function undoneTasks({ groups }: FeatureSummary): string[] {
  return groups.flatMap(({ unit, claim }) => {
    if (!claim) return [];
    const step = (n: number): string => {
      const text = unit.tasks.find((task) => task.n === n)?.text;
      return `${oneLine(unit.id)} step ${n}${text ? ` (${oneLine(text, 60)})` : ''}`;
    };
    return [
      ...claim.blocked.map(
        (n) => `${step(n)} is BLOCKED: ${oneLine(claim.reasons[n] ?? '', 500) || 'no reason given'}`,
      ),
      ...claim.manual.map((n) => `${step(n)} is MANUAL`),
    ];
  });
}
