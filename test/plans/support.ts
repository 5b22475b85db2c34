import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { readPhase } from '../../src/plans/phase/read.ts';
import { UserError } from '../../src/system/errors.ts';

export const PATH = '/shop/docs/phases/Phase-1-Shop.md';
export const HEADER = '| Status | # | Task | Module |\n|---|---|---|---|\n';

export function sprint(id, rest = '', rows = `| — | 1 | Build ${id} | src/${id}/ |\n`) {
  return `# Sprint ${id} — Part ${id}\n\n### Tasks\n${HEADER}${rows}\n${rest}\n\n`;
}

export function read(text) {
  return readPhase(Buffer.from(text), PATH).plan;
}

export function problemsOf(action) {
  try {
    action();
  } catch (error) {
    if (error instanceof UserError) return error.problems;
    throw error;
  }
  throw new Error('Expected a UserError');
}

export function workspace(files) {
  const root = mkdtempSync(join(tmpdir(), 'plans-'));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), content);
  }
  return root;
}
