// The peak memory of phase-run while an agent prints a gigabyte of short lines. Exits 1 at 200 MB or more.
//   node bench/flood.mjs
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { bundle } from './support.mjs';

const url = await bundle(['kill', 'kill-flood', 'phase-file', 'scratch'].map((name) => `test/support/${name}.ts`));
copyFileSync(new URL('../test/support/kill-preload.cjs', import.meta.url), new URL('kill-preload.cjs', url));
const { clearedEnv, faultEnv, floodingAgent, phaseFile, readReport, writeFiles } = await import(url);
const cli = fileURLToPath(new URL('phase-run.js', url));

for (const flags of [[], ['--verbose']]) {
  const dir = mkdtempSync(join(tmpdir(), 'flood-'));
  try {
    const report = join(dir, 'report');
    const env = { ...clearedEnv(dir), ...faultEnv({ report }) };
    const options = { cwd: join(dir, 'project'), env, stdio: ['ignore', 'ignore', 'inherit'] };
    writeFiles(dir, {
      'bin/agent': `#!/bin/sh\n${floodingAgent(1074)}\n`,
      'project/docs/phases/Phase-4-Work.md': phaseFile(4, [{ id: '4.1', checks: ['true'] }]),
    });
    execFileSync('git', ['init', '-q'], options);
    const began = performance.now();
    execFileSync('node', [cli, '4', '--no-review', '--agent-command', 'agent', ...flags], options);
    const seconds = (performance.now() - began) / 1000;
    const { peakMb } = readReport(report);
    console.log(`${flags[0] ?? 'no flags'}: ${Math.round(peakMb)} MB at the peak, ${seconds.toFixed(1)} s`);
    if (!(peakMb < 200)) process.exitCode = 1;
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}
