import { posix, resolve } from 'node:path';
import type { Entry, Listener } from '../../model/events.ts';
import { type Evaluation, idsWith, lastEvaluation } from '../../model/feature.ts';
import type { Problem } from '../../model/problem.ts';
import { type FeatureSummary, flips, type GroupSummary } from '../../state/feature-summary.ts';
import type { RunSummary } from '../../state/run-summary.ts';
import { errorMessage } from '../../system/errors.ts';
import { readIfExists, writeAtomic } from '../../system/files.ts';
import { unique } from '../../system/text.ts';
import { capital } from '../format.ts';
import { bullets, code, fenced, grid, link, page, part, text } from '../markdown.ts';
import { problemLine } from '../problems.ts';
import { endingPassages } from '../wording/endings.ts';
import { commitRange } from '../wording/names.ts';
import { isWarning, warningProblem } from '../wording/warnings.ts';
import { evaluationReport } from './report.ts';
import {
  criteriaCounts,
  FIX_WORDS,
  featureName,
  itemCounts,
  mergeText,
  optionWords,
  outcomeReason,
  pullRequestText,
  STATUS_WORDS,
  STATUSES,
  shortCommit,
  undoneTasks,
} from './words.ts';

const FORMAT = '<!-- phase-run orchestration, format 1 -->';

type Step = FeatureSummary['cycles'][number];

/** The text of `orchestration-<run-id>.md`, for the run as it stands. */
export function orchestrationJournal(feature: FeatureSummary, summary: RunSummary): string {
  const { schedule, started, conclusion, merge } = feature;
  const treeRoot = summary.treeRoot ?? summary.root;
  const warnings = summary.notices.filter(isWarning).map((warning) => problemLine(warningProblem(warning), treeRoot));
  const status = conclusion?.outcome ?? summary.ending?.kind ?? 'running';
  return page(
    FORMAT,
    `# Orchestration of ${text(featureName(schedule))}`,
    bullets([
      `Status: ${code(status)}`,
      started && `Run: ${code(started.id)}`,
      started?.branch && `Branch: ${code(started.branch)}`,
      `Options: ${code(optionWords(schedule.options).join(' '))}`,
      ...(started?.notes ?? []).map((note) => `Note for the implementer: ${text(note)}`),
    ]),
    part('## Groups', grid(['Group', 'Title', 'State', 'Commits'], feature.groups.map(groupRow))),
    part(
      '## Cycles',
      grid(
        [
          'Cycle',
          'Step',
          'Result',
          ...STATUSES.map((word) => STATUS_WORDS[word].replace(/^./, capital)),
          'Commit',
          'Report',
        ],
        feature.cycles.map((step) => cycleRow(step, feature)),
      ),
      ...feature.cycles.map((step) => part(`### Cycle ${step.cycle}: ${stepName(step)}`, details(step, feature))),
    ),
    part('## Merge', merge ? `${text(mergeText(merge).replace(/^(?:merged|up) /, capital))}.` : ''),
    part('## Soft failures', bullets(unique([...undoneTasks(feature), ...warnings]).map((line) => text(line)))),
    part('## Verdict', ...verdict(feature, summary)),
    part('## Pull request', ...pullRequest(feature)),
    part('## Kept environment', ...environment(feature)),
  );
}

function groupRow({ unit, skipped, claim, committed, commits }: GroupSummary): string[] {
  const changed = commits && commits.from !== commits.to;
  const built = committed ? (commits && !changed ? 'changed nothing' : 'committed') : 'implemented, not committed';
  const idle = { committed: 'committed earlier', 'not-selected': 'not selected', open: 'not built' }[skipped ?? 'open'];
  const state = !skipped && (committed || claim) ? built : idle;
  return [text(unit.id), text(unit.title), state, changed ? code(commitRange(commits)) : ''];
}

function stepName(step: Step): string {
  if (step.kind === 'fix') return 'fix';
  return step.afterMerge ? 'evaluation after the merge' : 'evaluation';
}

function cycleRow(step: Step, feature: FeatureSummary): string[] {
  const judged = step.kind === 'evaluation';
  return [
    String(step.cycle),
    stepName(step),
    text(step.status),
    ...STATUSES.map((status) => (judged ? String(idsWith(step, status).length) : '')),
    code(shortCommit(step.commit ?? '')),
    judged ? reportLink(step, feature) : '',
  ];
}

function reportLink({ report }: Evaluation, { started }: FeatureSummary): string {
  return link(posix.basename(report), posix.relative(posix.dirname(started?.journal ?? report), report));
}

function details(step: Step, feature: FeatureSummary): string {
  const named = (label: string, value: string | null | undefined): string => (value ? `${label}: ${text(value)}` : '');
  if (step.kind === 'fix') {
    return bullets([
      named('Result', FIX_WORDS[step.status]),
      named('Items addressed', step.items.join(', ')),
      named('Cause', step.cause),
      named("The fixer's notes", step.notes === step.cause ? '' : step.notes),
    ]);
  }
  const { gained, lost } = flips(feature, step);
  return bullets([
    named('Flipped to PASS', gained.join(', ')),
    named('Flipped from PASS', lost.join(', ')),
    named('Failing gate', step.gates.find((gate) => !gate.ok)?.command),
    named('The environment failed', step.abort),
    ...(['FAIL', 'BLOCKED', 'MANUAL', 'SKIPPED'] as const).map((status) =>
      named(capital(STATUS_WORDS[status]), idsWith(step, status).join(', ')),
    ),
  ]);
}

function verdict(feature: FeatureSummary, summary: RunSummary): string[] {
  const { conclusion } = feature;
  if (!conclusion) {
    const told = summary.ending && endingPassages(summary.ending, summary)[0]?.head;
    return told ? [`None was reached. ${text(told.replace(/^\W+ /, ''))}`] : [];
  }
  const { outcome, cycles, cause, uncommitted } = conclusion;
  const last = lastEvaluation(feature);
  return [
    `${code(outcome)}: ${text(outcomeReason(conclusion))}`,
    bullets([
      `Fix cycles: ${cycles}`,
      last && `Items: ${itemCounts(last)}`,
      last && last.criteria.length > 0 && `Criteria: ${criteriaCounts(last)}`,
      last && `Last report: ${reportLink(last, feature)}`,
      cause?.kind === 'merge' && cause.files.length > 0 && `Files: ${cause.files.map(code).join(', ')}`,
      cause?.kind === 'merge' && (cause.open ? 'The merge was left open in the tree.' : 'No merge was left open.'),
      uncommitted.length > 0 && `Left uncommitted: ${uncommitted.map(code).join(', ')}`,
    ]),
  ];
}

function pullRequest({ pullRequest: result }: FeatureSummary): string[] {
  if (!result) return [];
  const line = text(pullRequestText(result).replace(/^no/, capital));
  if (result.status !== 'by-hand') return [line];
  const commands = result.commands.length ? ['To open it by hand:', fenced(result.commands.join('\n'))] : [];
  return [`${line}.`, result.detail.trim() && fenced(result.detail), ...commands];
}

function environment({ environment: kept }: FeatureSummary): string[] {
  if (!kept) return [];
  const stop = kept.stop ? `To stop it: ${code(kept.stop)}` : 'Nothing was left running.';
  return [bullets([...kept.urls.map(code), stop, kept.notes && `Notes: ${text(kept.notes)}`])];
}

/** Keeps a feature's evaluation reports and its orchestration journal, in the feature's folder. */
export function featureRecords(summary: RunSummary, treeRoot: string, warn: (problem: Problem) => void): Listener {
  const warned = new Set<string>();
  const write = (path: string, text: string): void => {
    const file = resolve(treeRoot, path);
    try {
      if (readIfExists(file)?.toString() !== text) writeAtomic(file, text);
    } catch (error) {
      // The warning may come back as a notice, which is written too.
      if (warned.has(file)) return;
      warned.add(file);
      warn({ file, message: `This record could not be written: ${errorMessage(error)}`, hint: 'The run goes on.' });
    }
  };
  return (entry) => {
    const { feature } = summary;
    if (!feature) return;
    if (entry.type === 'feature.cycle' && entry.cycle.kind === 'evaluation') {
      write(entry.cycle.report, evaluationReport(feature.schedule, entry.cycle));
    }
    // A concluded run's journal may be committed before the run ends, and the tree must stay clean.
    const due = entry.type === 'run.ended' ? !feature.conclusion : isStep(entry);
    if (due && feature.started) write(feature.started.journal, orchestrationJournal(feature, summary));
  };
}

function isStep(entry: Entry): boolean {
  if (entry.type === 'notice') return isWarning(entry.notice);
  return entry.type.startsWith('feature.') || entry.type === 'unit.implemented' || entry.type === 'gate.finished';
}
