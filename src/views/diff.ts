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
