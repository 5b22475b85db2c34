import { readFileSync } from 'node:fs';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** Files that take up to minutes: by their path, or by the support code that they use. */
const LONG = /\/(package|browser\/wave|cheating|streams|undo|finish-kill|released\/\w+|[\w-]*-property)\.test\.ts$/;
const LONG_SUPPORT = /\/support\/(real-agents|temporal)\.ts'|\bKillTrials\b/;
/** Files that start processes, likewise. */
const MEDIUM = /\/test\/(system|gates\/(browser|results))\//;
const MEDIUM_SUPPORT = /\bRig\b|\brig\./;

/** Starts the long files first, so that no core is idle at the end. vitest's own timings do not outlive `npm ci`. */
export class SlowFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const ranks = new Map(files.map((file) => [file, rank(file.moduleId)]));
    return (await super.sort(files)).sort((a, b) => Number(ranks.get(a)) - Number(ranks.get(b)));
  }
}

function rank(path: string) {
  const source = readFileSync(path, 'utf8');
  if (LONG.test(path) || LONG_SUPPORT.test(source)) return 0;
  return MEDIUM.test(path) || MEDIUM_SUPPORT.test(source) ? 1 : 2;
}
