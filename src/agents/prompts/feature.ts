import { join } from 'node:path';
import type { Item, ItemVerdict } from '../../model/feature.ts';
import type { Feature } from '../../plans/feature/feature.ts';
import { oneLine } from '../../system/text.ts';
import type { Failure } from './implement.ts';
import { compose, instructions, render, type Skills } from './skills.ts';
import { clip, commaList, inline, type Values } from './template.ts';

export interface Setting {
  feature: Feature;
  appRoot: string;
  prd: string | null;
  conventionFiles: string[];
}

export interface FixBrief {
  cycle: number;
  /** Absolute. */
  report: string;
  /** A finding that counts as a failed item has no `item`. */
  items: { verdict: ItemVerdict; item?: Item }[];
  abort: string | null;
  /** The output of failing gates, or why the last fix was not committed. */
  failures: Failure[];
  gates: string[];
  /** From the user. */
  instruction: string;
}

const EVIDENCE_LENGTH = 1000;
const ABORT_LENGTH = 2000;
const FAILURE_DETAIL_LENGTH = 8000;

/** What the implementer of every group is told of the feature. */
export function groupContext(skills: Skills, setting: Setting): string {
  const context = setting.feature.plan.context.trim();
  return render(skills, 'implement/feature.md', { ...settingValues(setting), context }).trim();
}

export function evaluatePrompt(
  skills: Skills,
  setting: Setting,
  { items, browser, scratch }: { items: Item[]; browser: boolean; scratch: string },
): string {
  const assignment = render(skills, 'evaluate/brief.md', {
    ...settingValues(setting),
    scratch: inline(scratch),
    browser,
    noBrowser: !browser && items.some((item) => item.ui),
    items: items.map((item, index) => ({
      item: inline(item.id),
      text: item.text.trim(),
      mode: item.mode === items[index - 1]?.mode ? '' : inline(item.mode),
    })),
  });
  return compose(skills, 'evaluate', [instructions(skills, 'evaluate'), assignment]);
}

/** This prompt asks for its own result block, not the usual one of its role. */
export function keepEnvPrompt(skills: Skills, setting: Setting, { scratch }: { scratch: string }): string {
  const assignment = render(skills, 'evaluate/keep.md', { ...settingValues(setting), scratch: inline(scratch) });
  return `${assignment.trim()}\n\n${render(skills, 'evaluate/keep-result.md')}`;
}

export function fixPrompt(skills: Skills, setting: Setting, brief: FixBrief): string {
  const share = FAILURE_DETAIL_LENGTH / Math.max(1, brief.failures.filter(({ detail }) => detail).length);
  const assignment = render(skills, 'fix/brief.md', {
    ...settingValues(setting),
    cycle: brief.cycle,
    report: inline(brief.report),
    instruction: inline(brief.instruction),
    gates: brief.gates.join('\n'),
    abort: clip(brief.abort ?? '', ABORT_LENGTH),
    failures: brief.failures.map(({ line, detail }) => ({ line: inline(line), detail: clip(detail ?? '', share) })),
    items: brief.items.map(({ verdict, item }) => ({
      item: inline(verdict.id),
      status: verdict.status,
      evidence: oneLine(verdict.evidence, EVIDENCE_LENGTH),
      text: item?.text.trim() ?? '',
    })),
  });
  return compose(skills, 'fix', [instructions(skills, 'fix'), assignment]);
}

export function resolvePrompt(
  skills: Skills,
  setting: Setting,
  { ref, conflicts, gates }: { ref: string; conflicts: string[]; gates: string[] },
): string {
  const assignment = render(skills, 'resolve-conflict/brief.md', {
    ...settingValues(setting),
    ref: inline(ref),
    conflicts: conflicts.map((path) => ({ path: inline(path) })),
    gates: gates.join('\n'),
  });
  return compose(skills, 'resolve-conflict', [instructions(skills, 'resolve-conflict'), assignment]);
}

/** For the merge with which `finish` brings a phase up to date. */
export function resolvePhasePrompt(
  skills: Skills,
  merge: Pick<Setting, 'appRoot' | 'conventionFiles'> & {
    /** Such as "phase 4". */
    subject: string;
    title: string;
    plan: string;
    ref: string;
    conflicts: string[];
    gates: string[];
    notes: string[];
  },
): string {
  const assignment = render(skills, 'resolve-conflict/phase-brief.md', {
    subject: merge.subject,
    title: inline(merge.title),
    plan: inline(merge.plan),
    appRoot: inline(merge.appRoot),
    conventionFiles: commaList(merge.conventionFiles),
    notes: merge.notes.map((note) => ({ note: inline(note) })),
    ref: inline(merge.ref),
    conflicts: merge.conflicts.map((path) => ({ path: inline(path) })),
    gates: merge.gates.join('\n'),
  });
  return compose(skills, 'resolve-conflict', [instructions(skills, 'resolve-conflict'), assignment]);
}

function settingValues({ feature, appRoot, prd, conventionFiles }: Setting): Values {
  return {
    id: inline(feature.id),
    title: inline(feature.title),
    appRoot: inline(appRoot),
    spec: inline(join(feature.folder, 'spec.md')),
    contract: inline(join(feature.folder, 'contract.md')),
    prd: inline(prd ?? ''),
    conventionFiles: commaList(conventionFiles),
    prerequisites: feature.contract.prerequisites.trim(),
  };
}
