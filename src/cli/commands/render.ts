import { readFileSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { decode, readPlanBytes } from '../../plans/document.ts';
import { isFeatureOwn, isFeaturePath } from '../../plans/feature/source.ts';
import { sourceFor } from '../../plans/formats.ts';
import { phaseNumberOf } from '../../plans/phase/find.ts';
import { parsePhase } from '../../plans/phase/read.ts';
import { isStepPlan, readStepFile } from '../../plans/steps/read.ts';
import { readablePlan } from '../../plans/unit.ts';
import { errorCode, errorMessage, UserError } from '../../system/errors.ts';
import { onDisk, readIfExists, writeAtomic } from '../../system/files.ts';
import { shownPath } from '../../views/format.ts';
import { phaseOutline } from '../../views/render/from-phase.ts';
import { stepOutline } from '../../views/render/from-steps.ts';
import type { Outline } from '../../views/render/outline.ts';
import { extractPlan, isPlanPage } from '../../views/render/payload.ts';
import { planPage } from '../../views/render/plan-page.ts';

const MAX_PAGE_BYTES = 256 * 1024 * 1024;

const WRITING = {
  verb: 'write the file',
  hint: 'Check that the folder is writable and the disk has room, or name another file with -o.',
};

/** Writes a plan as a page, or with `extract` gives back the plan that a page carries. */
export async function render(file: string, flags: { output?: string; extract?: boolean }): Promise<number> {
  if (flags.output === '') {
    throw new UserError('usage', { message: '-o needs a file name.', hint: 'Name a file, or - to print.' });
  }
  const path = resolve(file);
  const content = flags.extract ? extractPlan(readPage(path), path) : pageOf(path);
  const output = flags.output ?? (flags.extract ? '-' : `${path.replace(/\.(?:md|markdown)$/i, '')}.html`);
  if (output === '-') {
    process.stdout.write(content);
    return 0;
  }
  const target = resolve(output);
  const refuse = (message: string): never => {
    throw new UserError('usage', { file: target, message, hint: 'Name another file with -o, or print with -o -.' });
  };
  const existing = onDisk(target, WRITING, () => statSync(target, { throwIfNoEntry: false }));
  if (existing) {
    const source = statSync(path);
    if (!existing.isFile()) refuse('This is not a regular file, so it cannot be written.');
    if (existing.dev === source.dev && existing.ino === source.ino) {
      refuse(`This is the ${flags.extract ? 'page' : 'plan'} itself, and it is never overwritten.`);
    }
    const old = (): Buffer => onDisk(target, WRITING, () => readIfExists(target)) ?? Buffer.of();
    if (flags.extract && !old().equals(content)) refuse('This file exists, and differs from the plan in the page.');
    if (!flags.output && !isPlanPage(old().toString()))
      refuse('This file exists, and `phase-run render` did not write it.');
  }
  if (!(flags.extract && existing)) onDisk(target, WRITING, () => writeAtomic(target, content));
  process.stdout.write(`${shownPath(target, process.cwd())}\n`);
  return 0;
}

function pageOf(path: string): Buffer {
  if (isFeaturePath(path) && isFeatureOwn(path)) throw otherFormat(path);
  const bytes = readPlanBytes(path);
  return Buffer.from(planPage(outlineOf(bytes, path), bytes));
}

function outlineOf(bytes: Buffer, path: string): Outline {
  const { text } = decode(bytes, path);
  if (isPlanPage(text)) {
    throw new UserError('usage', {
      file: path,
      message: 'This is a page, not a plan.',
      hint: 'Add --extract to get its plan.',
    });
  }
  if (isStepPlan(text)) return stepOutline(readStepFile(bytes, path));
  const format = readablePlan(sourceFor(path, dirname(path)))?.format;
  if (format && format !== 'phase') throw otherFormat(path);
  const phase = parsePhase(bytes, path);
  if (phase.sprints.length === 0 && phaseNumberOf(path) === null) throw otherFormat(path);
  if (phase.errors.length > 0) throw new UserError('plan', phase.errors);
  return phaseOutline(phase);
}

function otherFormat(file: string): UserError {
  return new UserError('plan', {
    file,
    message: 'Only a step plan or a phase file can be rendered, not a task list, a feature or other text.',
    hint: 'A step plan has a numbered list under "## Steps"; a phase file has headings such as "# Sprint 1.1 — Title".',
  });
}

function readPage(file: string): string {
  try {
    const stats = statSync(file);
    if (!stats.isFile()) throw new Error('it is not a file');
    if (stats.size > MAX_PAGE_BYTES) throw new Error('it is too large to be one');
    return readFileSync(file, 'utf8');
  } catch (error) {
    const cause = errorCode(error) === 'ENOENT' ? 'there is no such file' : errorMessage(error);
    const problem = { file, message: `Cannot read the page: ${cause}.`, hint: 'Check the path and its permissions.' };
    throw new UserError('plan', problem, { cause: error });
  }
}
