import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { parseDesignResult } from '../../agents/blocks/design.ts';
import { type DesignBrief, designCheckPrompt } from '../../agents/prompts/design-check.ts';
import {
  commitFiles,
  Halt,
  pauseIfRefused,
  type Run,
  refuseDirty,
  request,
  uncommitted,
  watchEdits,
} from '../../engine/index.ts';
import type { DesignSync } from '../../model/design.ts';
import { type Plan, type Unit, unitJson } from '../../model/unit.ts';
import { designFolder, publishedDesign } from '../../project/design.ts';
import { UserError } from '../../system/errors.ts';
import { isInside, relativePath } from '../../system/files.ts';
import { oneLine, unique } from '../../system/text.ts';
import { designConflicts } from './design-check-conflicts.ts';

/** Brings `docs/design/` up to date, and stops the run while the plan lags behind it. `units` are the first wave's. */
export async function checkDesign(run: Run, plans: Plan[], units: Unit[]): Promise<void> {
  const published = publishedDesign(run.project);
  if (published.length === 0) return;
  const brief: DesignBrief = { folder: designFolder(run.project), published, notes: run.settings.notes, answers: [] };
  for (;;) {
    const { status, notes: question } = await sync(run, brief, plans, units);
    if (status !== 'needs-user') break;
    const answer = await run.ask({ kind: 'design-question', question });
    if (answer === 'stop') throw new Halt({ kind: 'design-question', question });
    brief.answers.push({ question, answer: answer.slice('answer:'.length) });
  }
  const { moves } = run.state.design;
  if (moves.length === 0) return;
  const conflicts = designConflicts(moves, plans);
  if (conflicts.length > 0 && !run.settings.yes && (await run.ask({ kind: 'design-moved', conflicts })) === 'stop')
    throw new Halt({ kind: 'design-moved', conflicts });
  run.emit({ type: 'design.accepted', conflicts });
}

/** The design files that were synced are committed with the next wave, so they do not make the tree dirty. */
export async function refuseDirtyButDesign(run: Run): Promise<void> {
  refuseDirty((await uncommitted(run)).filter((path) => !run.state.design.files.has(path)));
}

/** An isolated sprint's commit holds only its own work, so the synced design files get a commit of their own. */
export async function commitDesign(run: Run): Promise<void> {
  const { files } = run.state.design;
  if (files.size === 0) return;
  const pending = async (): Promise<string[]> => (await uncommitted(run)).filter((path) => files.has(path));
  const subject = { type: 'docs', id: 'design', title: 'sync the design', standard: 'Sync the design' } as const;
  pauseIfRefused(await commitFiles(run, 'design', subject, pending));
}

async function sync(run: Run, brief: DesignBrief, plans: Plan[], units: Unit[]): Promise<DesignSync> {
  const { tree } = run;
  const { edited, changed, endGuards } = await watchEdits(run, () => [
    ...filesIn(brief.folder),
    ...plans.map(({ path }) => path),
  ]);
  const inFolder = (path: string): boolean => isInside(brief.folder, path);
  const inTree = (path: string): string => relativePath(tree.root, path);
  let touched: string[] = [];
  const reply = await request(run, {
    role: 'design-check',
    key: String(brief.answers.length),
    units: units.map((unit) => unitJson(unit)),
    prompt: () => designCheckPrompt(run.skills, brief),
    parse: parseDesignResult,
  }).finally(() => {
    touched = edited().map(({ path }) => path);
    if (touched.some(inFolder)) run.emit({ type: 'design.copied', files: touched.filter(inFolder).map(inTree).sort() });
  });
  if (reply.ok) {
    const planned = Object.fromEntries(plans.flatMap((plan) => plan.units).map((unit) => [unit.id, unit.digest]));
    run.emit({ type: 'design.checked', result: reply.value, digests: planned });
  }
  await endGuards();
  const strays = unique([...touched, ...(await changed()).paths])
    .filter((path) => !inFolder(path))
    .map(inTree);
  if (strays.length > 0)
    throw new UserError('agent', {
      message: `The design check may write only docs/design/, and these changed while it ran: ${strays.join(', ')}.`,
      hint: 'They are left as they are. Keep them or take them back before you go on.',
    });
  if (reply.ok) return reply.value;
  throw new UserError('agent', {
    message: `The design check failed (${reply.failure.kind}): ${oneLine(reply.failure.detail, 500)}`,
    hint: 'Try again, or add --no-design-check to build from the local copy.',
  });
}

function filesIn(folder: string): string[] {
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    return entry.isDirectory() ? filesIn(path) : entry.isFile() ? [path] : [];
  });
}
