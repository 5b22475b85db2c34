import { oneLine } from '../system/text.ts';
import { count, list } from './format.ts';

/** Comment lines above a unit's diff, which `git apply` passes over. */
export function diffHeading(diff: {
  unit: string;
  outcome: string;
  own: string[];
  shared: { path: string; with: string[] }[];
}): string {
  const lines = [
    `${oneLine(diff.unit)} (${diff.outcome}): ${count(diff.own.length, 'file')} changed`,
    ...diff.shared.map((file) => `shared with ${list(file.with)}: ${oneLine(file.path, 500)}`),
  ];
  return lines.map((line) => `# ${line}\n`).join('');
}

/** The same above a phase's diff, or above a later section of it. `open` are the units that have yet to pass. */
export function phaseDiffHeading(phase: number, units: string[], open: string[], isLater = false): string {
  const lines = [
    `Phase ${phase}: ${units.length > 0 ? list(units, 40) : 'no work has passed'}`,
    ...(isLater ? ['shown separately, as it builds on changes that others made to the same lines'] : []),
    ...(open.length > 0 ? [`unfinished, and not shown: ${list(open, 40)}`] : []),
  ];
  return lines.map((line) => `# ${line}\n`).join('');
}
