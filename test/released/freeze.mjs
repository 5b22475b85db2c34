// Stores what a release leaves on disk and what it offers, for the tests in this folder.
//   node test/released/freeze.mjs RELEASE     a checkout or an installed package, with its dist/ built
import { existsSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { bundle } from '../../bench/support.mjs';

const release = process.argv[2] && resolve(process.argv[2]);
if (!release || !existsSync(join(release, 'dist', 'phase-run.js'))) {
  console.error('Give the folder of a built release, which holds dist/phase-run.js.');
  process.exit(2);
}

process.chdir(fileURLToPath(new URL('../..', import.meta.url)));
const { freeze } = await import(await bundle(['test/released/freeze.ts']));
await freeze(realpathSync(release));
