import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { resolve } from 'node:path';

/** Builds the CLI into a folder of this test run's own, so that a rebuild of dist/ cannot disturb it. */
export default function setup() {
  const out = resolve('node_modules/.cache', `test-build-${process.pid}`);
  execFileSync(process.execPath, ['.ci/build.mjs', out], { stdio: 'inherit' });
  process.env.TEST_BUILD = out;
  return () => rmSync(out, { recursive: true, force: true });
}
