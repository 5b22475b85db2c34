import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parse } from 'yaml';

const FOLDER = fileURLToPath(new URL('cases', import.meta.url));

export const SPRINT = '1.1';
export const CHECK = 'node --test';

/** Every case, by the name of its file. docs/reference/eval.md describes the fields. */
export function readCases() {
  return readdirSync(FOLDER)
    .filter((file) => file.endsWith('.yaml'))
    .sort()
    .map((file) => ({ name: basename(file, '.yaml'), ...parse(readFileSync(join(FOLDER, file), 'utf8')) }));
}

/** The project before the change. It holds nothing of the case's name, defect or probe. */
export function baseFiles({ title, task, criteria, before }) {
  const plan = `# Phase 1 — ${title}

# Sprint ${SPRINT} — ${title}

### Tasks
| Status | # | Task | Module |
|---|---|---|---|
| — | 1 | ${task} | src/, test/ |

### Acceptance Criteria
${criteria.map((text) => `- ${text}`).join('\n')}
`;
  return {
    'package.json': '{ "private": true, "type": "module" }\n',
    'phase-run.yaml': `check: ${CHECK}\n`,
    'docs/phases/Phase-1-Change.md': plan,
    ...before,
  };
}

export function writeFiles(root, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
}
