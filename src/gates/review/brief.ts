import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { ReviewBrief } from '../../agents/prompts/review.ts';
import { writePatch } from '../../git/snapshots/diff.ts';
import type { Proof } from '../../model/proof.ts';
import type { CheckResult, Finding } from '../../model/records.ts';
import { maskFile } from '../../system/mask.ts';
import { unique } from '../../system/text.ts';
import { flagId } from '../excuses.ts';
import type { GateInput, Work } from '../gate.ts';
import { judgedTasks } from './verdicts.ts';

/** A larger diff is given as a list of files and a file to read. */
const INLINE_DIFF_BYTES = 120_000;

/** What the mechanical part of the gate gathered. */
export interface Evidence {
  work: Work[];
  tree: string;
  changed: string[];
  checks: CheckResult[];
  proof?: Proof[];
  /** The findings that the reviewer may excuse. */
  flags: Finding[];
  /** Whether a wave test follows. */
  waveTest: boolean;
  midway?: boolean;
}

export async function reviewBrief(input: GateInput, evidence: Evidence): Promise<ReviewBrief> {
  return {
    units: evidence.work.map((work) => ({
      unit: work.unit,
      notes: work.notes,
      judged: judgedTasks(work).map((task) => ({
        task,
        claim: work.claim.manual.includes(task.n) ? 'manual' : 'completed',
      })),
      blocked: work.unit.tasks.filter((task) => work.claim.blocked.includes(task.n)),
    })),
    context: input.plan.context,
    appRoot: input.project.appRoot,
    repoRoot: input.project.repoRoot,
    conventionFiles: input.project.conventionFiles,
    diff: await diffOf(input, evidence),
    unattributed: unattributedPaths(input),
    lowConfidence: input.base().confidence === 'low',
    checks: evidence.checks,
    proof: evidence.proof,
    flags: evidence.flags.map((finding, at) => ({ id: flagId(at), finding })),
    waveTest: evidence.waveTest,
    midway: evidence.midway,
  };
}

/** Files that either the implementer or the user changed. The reviewer sees them, but mechanical findings skip them. */
function unattributedPaths({ base, excluded }: GateInput): string[] {
  return unique(base().unattributed?.flatMap(({ paths }) => paths) ?? []).filter((path) => !excluded.includes(path));
}

async function diffOf(input: GateInput, { tree, changed }: Evidence): Promise<ReviewBrief['diff']> {
  if (!input.tree.repo) return null;
  const path = join(input.checks.context.dir, 'wave.diff');
  let { tree: from, unattributed = [] } = input.base();
  for (const { before, paths } of unattributed.toReversed()) from = await input.tree.overlay(from, before, paths);
  await writePatch(input.tree.repo, [from, tree], input.excluded, path);
  await maskFile(path);
  const files = unique([...changed, ...unattributedPaths(input)]);
  return statSync(path).size > INLINE_DIFF_BYTES ? { files, path } : { text: readFileSync(path, 'utf8') };
}
