import { resolve } from 'node:path';
import type { Ending, EndingOf } from '../../model/endings.ts';
import {
  type Conclusion,
  type ItemStatus,
  type KeptEnvironment,
  lastEvaluation,
  type PullRequest,
} from '../../model/feature.ts';
import type { RunSummary } from '../../state/run-summary.ts';
import { oneLine, plain, shellQuote } from '../../system/text.ts';
import { count, indent, list, quoted, shownPath, table } from '../format.ts';
import { agentHeadline } from '../wording/causes.ts';
import { goOn, offer, without } from '../wording/go-on.ts';
import { GATE_NAMES } from '../wording/names.ts';
import { type Message, passage, section } from '../wording/passage.ts';
import { timeAndCost } from '../wording/usage.ts';
import { verdictLines } from './steps.ts';
import {
  criteriaCounts,
  featureName,
  itemCounts,
  outcomeReason,
  pausePoint,
  pullRequestText,
  undoneTasks,
} from './words.ts';

const MAX_ITEMS = 20;
const GOOD = ['good', '✓'] as const;
const WARN = ['warn', '!'] as const;
const BAD = ['bad', '✗'] as const;

const MAX_LENGTH = 200;

/** The closing report of a feature run. */
export function featureEnding(ending: EndingOf<'feature' | 'groups-built' | 'paused'>, summary: RunSummary): Message[] {
  const { feature } = summary;
  const id = oneLine(feature?.schedule.id ?? 'The feature');
  const undone = section('warn', 'Steps that the implementer did not do', feature ? undoneTasks(feature) : []);
  if (ending.kind === 'paused') {
    const head = `! Paused before ${pausePoint(ending.before)}. The work so far is kept.`;
    return [passage('warn', head, factLines(summary)), ...timeAndCost(summary), ...goOn(summary, 'To go on:')];
  }
  if (ending.kind === 'groups-built') {
    const built = ending.units.length ? `Built ${list(ending.units)}` : 'The chosen groups are committed already';
    return [
      passage('good', `✓ ${built}. Nothing was evaluated (--only-phases).`, factLines(summary)),
      ...undone,
      ...timeAndCost(summary),
      ...goOn(without(summary, '--only-phases', true), 'To build the rest and evaluate it:'),
    ];
  }
  const { outcome } = ending;
  const [tone, mark] = outcome === 'success' ? GOOD : outcome === 'manual-pending' ? WARN : BAD;
  const items = (...statuses: ItemStatus[]): string[] =>
    verdictLines(lastEvaluation(feature)?.items.filter(({ status }) => statuses.includes(status)) ?? [], MAX_ITEMS);
  return [
    passage(tone, `${mark} ${id}: ${outcome} — ${sentence(outcomeReason(ending))}`, factLines(summary, ending)),
    ...section('bad', 'Failed and blocked items', items('FAIL', 'BLOCKED')),
    ...section('warn', 'For you to judge', items('MANUAL')),
    ...undone,
    ...treePassages(ending),
    ...keptPassages(feature?.environment),
    ...timeAndCost(summary),
    ...byHand(feature?.pullRequest),
    ...nextStep(ending, summary),
  ];
}

/** How far a feature is, for an ending that it shares with the other workflows. */
export function featureProgressPassages(summary: RunSummary): Message[] {
  const { feature, ending, calls } = summary;
  if (!feature || !ending || calls.length === 0 || ['feature', 'groups-built', 'paused'].includes(ending.kind))
    return [];
  const { groups, schedule } = feature;
  const built = groups.filter(({ committed }) => committed).length;
  const head = `${featureName(schedule)}: ${built} of ${count(groups.length, 'group')} built`;
  return [passage('heading', head, factLines(summary)), ...timeAndCost(summary)];
}

function sentence(text: string): string {
  return /[.!?…]$/.test(text) ? text : `${text}.`;
}

function factLines({ feature, root, treeRoot }: RunSummary, conclusion?: Conclusion): string[] {
  const last = lastEvaluation(feature);
  const pullRequest = feature?.pullRequest;
  const path = (file: string): string => shownPath(resolve(treeRoot ?? root, file), root);
  const rows = [
    conclusion && last && ['Fix cycles', String(conclusion.cycles)],
    last && ['Items', itemCounts(last)],
    last?.criteria.length && ['Criteria', criteriaCounts(last)],
    last && ['Report', path(last.report)],
    feature?.started && ['Journal', path(feature.started.journal)],
    pullRequest && pullRequest.status !== 'by-hand' && ['Pull request', pullRequestText(pullRequest)],
  ];
  return table(rows.filter((row) => Array.isArray(row)));
}

function treePassages({ cause, uncommitted }: Conclusion): Message[] {
  if (cause?.kind !== 'merge') {
    return section('warn', 'Left uncommitted by the last fix', uncommitted.length ? [list(uncommitted, 40)] : []);
  }
  const ref = oneLine(cause.ref);
  const files = cause.files.length ? ['Files:', ...indent(cause.files.map((file) => oneLine(file, 500)))] : [];
  const state = cause.open
    ? [
        "The feature's own commits are safe. Either finish the merge, or abort it:",
        ...indent(
          table([
            ['git commit', 'once you have fixed the files and run `git add` on them'],
            ['git merge --abort', 'to return to the commit that passed'],
          ]),
        ),
      ]
    : ["The feature's own commits are safe. Remove the cause, or merge by hand:", `  git merge ${shellQuote(ref)}`];
  const head = cause.open ? `The merge of ${ref} is still open in the tree` : 'No merge is open in the tree';
  return [passage('warn', `${head}, and nothing was pushed`, [...files, ...state])];
}

function keptPassages(environment: KeptEnvironment | undefined): Message[] {
  if (!environment) return [];
  const { urls, stop, notes } = environment;
  if (!stop) return [passage('warn', '! The environment could not be left running (--keep-env).', quoted(notes, 10))];
  return [
    passage('heading', 'The environment is left running (--keep-env)', [
      ...urls.map((url) => oneLine(url, 1000)),
      ...quoted(notes, 10),
      `To stop it: ${plain(stop)}`,
    ]),
  ];
}

export function byHand(pullRequest: PullRequest | undefined): Message[] {
  if (pullRequest?.status !== 'by-hand') return [];
  const { detail, commands } = pullRequest;
  return [
    passage('warn', `! warning: the pull request was ${pullRequestText(pullRequest)}.`, quoted(detail, 10)),
    ...section('heading', 'To open it by hand:', commands.map(plain)),
  ];
}

function nextStep({ outcome, cause, handOver }: Conclusion, summary: RunSummary): Message[] {
  const { feature } = summary;
  switch (outcome) {
    case 'success': {
      if (feature?.pullRequest?.status === 'not-asked') {
        return offer(without(summary, '--no-pr'), 'To evaluate it again and open a pull request:');
      }
      const opened = feature?.pullRequest && 'url' in feature.pullRequest ? feature.pullRequest.url : '';
      return section(
        'heading',
        'To review it:',
        opened ? [`gh pr view ${shellQuote(oneLine(opened, 1000))} --web`] : [],
      );
    }
    case 'manual-pending': {
      const manual = lastEvaluation(feature)?.items.filter(({ status }) => status === 'MANUAL').length ?? 0;
      const { detail = '', commands = [] } = handOver ?? {};
      const then = `commit the reports${feature?.schedule.options.pr ? ' and open the pull request' : ''}`;
      const lead = `Judge the ${count(manual, 'manual item')}. If all is well, ${then}`;
      const head = commands.length > 0 ? `${lead}, from the repository's root:` : `${lead}.`;
      return [passage('heading', head, [...quoted(detail, 10), ...commands.map(plain)])];
    }
    case 'stuck':
      return goOn(summary, 'Read the report, fix the code or the contract and commit that, then run:');
    case 'exhausted':
      return goOn(summary, 'To evaluate and fix again:', [
        ['--max-retries N', 'allow more fix cycles, or `unlimited`'],
      ]);
    case 'pr-blocked':
      return goOn(summary, 'Then run:');
    case 'aborted':
      if (cause?.kind !== 'dependencies') return goOn(summary, 'Once the cause is gone, run:');
      return goOn(summary, 'Once those are done, run:', [['--ignore-deps', 'build it all the same']]);
  }
}

/** The progress file's `failure_reason`: one line that starts with the outcome's name. */
export function failureReason(ending: Ending): string {
  return oneLine(`${ending.kind === 'feature' ? ending.outcome : 'aborted'}: ${reason(ending)}`, MAX_LENGTH);
}

function reason(ending: Ending): string {
  switch (ending.kind) {
    case 'feature':
      return outcomeReason(ending);
    case 'agent-failed':
    case 'agent-paused':
      return agentHeadline(ending).replace(/^The/, 'the');
    case 'attempts-used': {
      const first = ending.failures[0]?.message;
      const gate = GATE_NAMES[ending.gate].toLowerCase();
      return `the ${gate} gate used up its attempts on ${list(ending.units)}${first ? `: ${first}` : ''}`;
    }
    case 'git-moved':
      return `the repository changed during the run (${ending.how}): ${ending.detail}`;
    case 'error':
    case 'sync-failed':
      return ending.problems[0]?.message ?? 'an error stopped the run';
    default:
      return `the run stopped (${ending.kind})`;
  }
}
