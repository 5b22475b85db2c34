import { execSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './install.mjs';

/** Only the tests and the linters use these, and they are most of node_modules. */
const NOT_FOR_THE_BUILD = /^(@(temporalio|biomejs|commitlint|types)\/.*|jest|mocha|pnpm|typescript|vitest)$/;

/** Makes a node_modules with what the build needs, at the lockfile's versions. */
export function installBuildPackages() {
  const { dependencies, devDependencies } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  const needed = Object.entries(devDependencies).filter(([name]) => !NOT_FOR_THE_BUILD.test(name));
  const scratch = mkdtempSync(join(ROOT, '.build-'));
  try {
    const manifest = { dependencies, devDependencies: Object.fromEntries(needed) };
    writeFileSync(join(scratch, 'package.json'), JSON.stringify(manifest));
    copyFileSync(join(ROOT, 'package-lock.json'), join(scratch, 'package-lock.json'));
    execSync('npm ci --global=false --prefix . --include=dev --ignore-scripts', { cwd: scratch, stdio: 'inherit' });
    rmSync(join(ROOT, 'node_modules'), { recursive: true, force: true });
    renameSync(join(scratch, 'node_modules'), join(ROOT, 'node_modules'));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
