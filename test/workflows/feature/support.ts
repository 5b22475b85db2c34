import { readdirSync } from 'node:fs';
import { FEATURE_FOLDER, type FeatureOptions, featureFiles, PROGRESS_FILE } from '../../support/feature.ts';
import { Rig } from '../../support/rig.ts';

export const [FIRST, SECOND] = ['API-UPLOAD-01', 'API-UPLOAD-02'];
export const FIXED = 'FIX RESULT:\nSTATUS: fixed\nNOTES: mended\n';

export function evalResult(first = 'PASS', second = 'PASS', abort = 'NONE') {
  return `EVAL RESULT:\nITEMS:\n- ${FIRST} | ${first} | saw the answer\n- ${SECOND} | ${second} | saw the status\nABORT: ${abort}\n`;
}

/** A feature on a branch of its own, whose evaluator passes everything and whose fixer writes a file. */
export class FeatureRig extends Rig {
  constructor(options: FeatureOptions = {}, files = {}) {
    super({ files: { ...featureFiles(options), ...files } });
    this.git('switch', '-qc', 'upload');
    this.behave();
  }

  behave() {
    this.agent.reset();
    this.agent.on({ role: 'evaluate' }, { answer: evalResult() });
    this.agent.on({ role: 'fix' }, (call) => ({ write: { 'fix.txt': `${call.attempt}\n` }, answer: FIXED }));
  }

  /** The evaluator's answers in turn; the last one is repeated. */
  evaluations(...answers: string[]) {
    this.agent.on({ role: 'evaluate' }, () => ({ answer: answers.length > 1 ? answers.shift() : answers[0] }));
  }

  feature(...flags: string[]) {
    return this.run('feature', 'F03', '--no-pr', ...flags);
  }

  roles(start = 0) {
    return this.agent.calls.slice(start).map(({ role }) => role);
  }

  subjects() {
    return this.git('log', '--reverse', '--format=%s', 'main..').split('\n').filter(Boolean);
  }

  progress() {
    return JSON.parse(this.read(PROGRESS_FILE)).features.F03;
  }

  records(kind: string) {
    return readdirSync(this.path(FEATURE_FOLDER))
      .filter((name) => name.startsWith(kind))
      .sort()
      .map((name) => this.read(`${FEATURE_FOLDER}/${name}`));
  }
}
