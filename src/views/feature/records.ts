import { resolve } from 'node:path';
import type { Entry, Listener } from '../../model/events.ts';
import type { Problem } from '../../model/problem.ts';
import type { RunSummary } from '../../state/run-summary.ts';
import { errorMessage } from '../../system/errors.ts';
import { readIfExists, writeAtomic } from '../../system/files.ts';
import { isWarning } from '../wording/warnings.ts';
import { orchestrationJournal } from './orchestration.ts';
import { evaluationReport } from './report.ts';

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
