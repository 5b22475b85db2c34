import { readFileSync } from 'node:fs';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** In a hook, one installs the real agent CLIs and the other the temporal CLI. That takes minutes on a fresh checkout. */
const INSTALLER = /(agents\/claude|remote\/phase)\.test\.ts$/;
const SLOW = /\/(package|browser\/wave|cheating|streams|[\w-]*-property)\.test\.ts$/;

/** Starts the long files first, so that no core is idle at the end. vitest's own timings do not outlive `npm ci`. */
export class SlowFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const ranks = new Map(files.map((file) => [file, rank(file.moduleId)]));
    return (await super.sort(files)).sort((a, b) => Number(ranks.get(a)) - Number(ranks.get(b)));
  }
}

function rank(path: string) {
  if (INSTALLER.test(path)) return 0;
  const source = readFileSync(path, 'utf8');
  // Any sooner, and each of these would start an installation of its own.
  if (/\/support\/(real-agents|temporal)\.ts'/.test(source)) return 3;
  if (SLOW.test(path) || source.includes('KillTrials')) return 1;
  return /\bRig\b|\brig\./.test(source) ? 2 : 4;
}
