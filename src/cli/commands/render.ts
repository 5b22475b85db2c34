import { readFileSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { decode, readPlanBytes } from '../../plans/document.ts';
import { isFeatureOwn, isFeaturePath } from '../../plans/feature/format.ts';
import { sourceFor } from '../../plans/formats.ts';
import { findPhaseFile, phaseNumberOf } from '../../plans/phase/find.ts';
import { parsePhase } from '../../plans/phase/read.ts';
import { readablePlan } from '../../plans/source.ts';
import { isStepPlan, readStepFile } from '../../plans/steps/read.ts';
import { errorCode, errorMessage, UserError } from '../../system/errors.ts';
import { shownPath } from '../../views/format.ts';
import { phaseOutline } from '../../views/render/from-phase.ts';
import { stepOutline } from '../../views/render/from-steps.ts';
import type { Outline } from '../../views/render/outline.ts';
import { extractPlan, isPlanPage } from '../../views/render/payload.ts';
import { planPage } from '../../views/render/plan-page.ts';
import { locateForReading } from '../location.ts';
import { unlessPage, writeOutput } from '../output.ts';

const MAX_PAGE_BYTES = 256 * 1024 * 1024;

/** Writes a plan as a page, or with `extract` gives back the plan that a page carries. */
export async function render(file: string, flags: { output?: string; extract?: boolean }): Promise<number> {
  const path = flags.extract ? resolve(file) : await planPath(file);
  const content = flags.extract ? extractPlan(readPage(path), path) : pageOf(path);
  const name = flags.output ?? (flags.extract ? '-' : `${path.replace(/\.(?:md|markdown)$/i, '')}.html`);
  const refusal = (old: Buffer, target: string): string | undefined => {
    const [source, existing] = [statSync(path), statSync(target)];
    if (existing.dev === source.dev && existing.ino === source.ino)
      return `This is the ${flags.extract ? 'page' : 'plan'} itself, and it is never overwritten.`;
    if (flags.extract)
      return old.equals(content) ? undefined : 'This file exists, and differs from the plan in the page.';
    if (flags.output) return unlessPage(old);
    return isPlanPage(old.toString()) ? undefined : 'This file exists, and `phase-run render` did not write it.';
  };
  const written = writeOutput(content, { name, flag: '-o', what: 'the file', refusal });
  if (written) process.stdout.write(`${shownPath(written, process.cwd())}\n`);
  return 0;
}

/** A number names a phase, unless a file has that name. */
async function planPath(name: string): Promise<string> {
  if (!/^\d{1,9}$/.test(name) || statSync(name, { throwIfNoEntry: false })?.isFile()) return resolve(name);
  const { project } = await locateForReading();
  return findPhaseFile(project.workspaceRoot, Number(name));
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
