import { mkdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { parseEvalResult } from '../../agents/blocks/evaluate.ts';
import { browserTool } from '../../agents/browser-tool.ts';
import { evaluatePrompt, type Setting } from '../../agents/prompts/feature.ts';
import { listFiles } from '../../git/snapshots/objects.ts';
import type { Snapshot } from '../../git/snapshots/work-tree.ts';
import type { ItemVerdict } from '../../model/feature.ts';
import { type CheckResult, type Finding, isFailure } from '../../model/records.ts';
import type { Feature } from '../../plans/feature/feature.ts';
import { digest } from '../../system/hash.ts';
import { findBrowser } from '../browser/find.ts';
import { excusedByReviewer, excusedByTasks } from '../excuses.ts';
import { applyWaivers } from '../findings.ts';
import type { GateInput, Work } from '../gate.ts';
import { mechanicalReview } from '../mechanical.ts';
import { ReadOnlyCheck, voidIfTreeChanged } from '../review/read-only.ts';
import { ownFlags, reviewWork } from '../review/review.ts';
import { ownershipOf, workChanges } from '../work.ts';

const STATE = /\.(?:log|out|pid|sock|tmp|db|sqlite3?|har)(?:-wal|-shm|-journal)?$/i;
const MEDIA = /\.(?:bin|png|jpe?g|gif|mp[34]|webm|pdf)$/i;
const KEEPER = /(?:^|\/)(?:\.gitkeep|\.keep|\.gitignore|readme(?:\.\w+)?)$/i;
const STORE = /(?:^|\/)\.?(?:uploads?|storage|te?mp|cache|logs?|screenshots|test-results)\//i;
const ASSETS = /(?:^|\/)(?:public|static|assets|images?|img|icons|www|src|res|resources|fixtures|testdata)\//i;

/** A feature's plan declares no paths, so deleting a few files is ordinary work. */
const ORDINARY_DELETIONS = 5;

export interface Audit {
  feature: Feature;
  /** The tree that the whole feature is compared with. */
  since: string;
  snapshot: Snapshot;
  checks: CheckResult[];
  /** Whether a reviewer may excuse flags. */
  review: boolean;
}

/** Has a fresh agent exercise the contract's items. If the code changes under it, its verdict is void. */
export async function runEvaluator(
  input: GateInput,
  setting: Setting,
  ready: Snapshot,
): Promise<{ items: ItemVerdict[]; abort: string | null }> {
  const all = setting.feature.contract.items;
  const items = all.filter(({ manual }) => !manual);
  if (items.length === 0) return { items: [], abort: null };
  const { dir, env } = input.checks.context;
  const scratch = join(dir, 'evaluation');
  mkdirSync(scratch, { recursive: true });
  const browser = items.some(({ ui }) => ui) ? findBrowser(input.project.config.ui?.browser, env) : null;
  const answer = await input.consult({
    role: 'evaluate',
    key: digest(JSON.stringify([await workChanges(input, ready), all.map(({ text }) => text)])),
    units: input.work.map(({ unit }) => ({ unit, tasks: unit.tasks })),
    prompt: evaluatePrompt(input.skills, setting, { items, browser: browser !== null, scratch }),
    tools: browser ? [browserTool({ browser, dir: scratch })] : undefined,
    details: { items: all.map(({ id, title, text, manual, ui }) => ({ id, title, text, manual, ui })) },
    scratch,
    parse: parseEvalResult,
  });
  await requireUnchanged(input, ready);
  return answer;
}

async function requireUnchanged(input: GateInput, ready: Snapshot): Promise<void> {
  const moved = await new ReadOnlyCheck(input).changedSince(ready);
  if (moved.length === 0) return;
  const after = await input.snapshot();
  const files = input.tree.repo ? await listFiles(input.tree.repo, ready.tree) : [];
  const existing = files.filter((path) => !input.leftovers().has(path));
  const left = (await input.tree.changes(ready.tree, after.tree))
    .filter(({ path, before }) => input.leftovers().has(path) || (!before && isRuntimeFile(path, existing)))
    .map(({ path }) => path);
  await input.moveIntoBase(left, after.tree, []);
  const putBack = input.tampered().map(({ file }) => file);
  const paths = moved.filter((path) => !left.includes(path) && !putBack.includes(path));
  voidIfTreeChanged(input, 'evaluate', paths);
}

/**
 * Whether a new file is output of the running app. Any other new file could be what made an item pass.
 * An image counts as output only if it is not beside the sources and assets in `existing`.
 */
export function isRuntimeFile(path: string, existing: string[]): boolean {
  if (STATE.test(path)) return true;
  if (!MEDIA.test(path) || !path.includes('/')) return false;
  const kept = existing.filter((other) => !KEEPER.test(other) && !STATE.test(other));
  if (STORE.test(path))
    return !kept.some((other) => posix.dirname(other) === posix.dirname(path) && !MEDIA.test(other));
  const top = path.slice(0, path.indexOf('/') + 1);
  return !ASSETS.test(path) && !kept.some((other) => other.startsWith(top));
}

/** Test integrity and secrets, over all that the feature has changed. Only flags need a model. */
export async function auditFeature(given: GateInput, audit: Audit): Promise<Finding[]> {
  const { snapshot, checks } = audit;
  const work = stepsAsWork(given.work[0] as Work, audit.feature);
  const input: GateInput = { ...given, work: [work], base: () => ({ ...given.base(), tree: audit.since }) };
  const changes = await workChanges(input, snapshot);
  const ownership = ownershipOf(input);
  const commands = checks.map(({ command }) => command);
  const found = await mechanicalReview({ ...input, base: input.base(), snapshot, changes, ownership, commands });
  const fewDeleted = changes.filter(({ status }) => status === 'deleted').length <= ORDINARY_DELETIONS;
  const findings = applyWaivers(
    found.filter(({ check, kind }) => !(check === 'scope' && kind === 'deleted' && fewDeleted)),
    input.waived,
  );
  const flags = findings.filter((item) => item.flag && isFailure(item));
  const rest = findings.filter((item) => !flags.includes(item));
  // A diff that holds a credential is shown to no model.
  if (flags.length === 0 || !audit.review || rest.some((item) => item.check === 'secret' && isFailure(item)))
    return [...rest, ...excusedByTasks(flags, [work.unit])];
  const changed = changes.map(({ path }) => path);
  const evidence = { work: [work], tree: snapshot.tree, changed, checks, flags, waveTest: false };
  const { review } = await reviewWork(input, evidence);
  const own = applyWaivers(await ownFlags(input, evidence, review, ownership), input.waived);
  return [...rest, ...excusedByReviewer(flags, review, [work.unit]), ...own];
}

/** The plan's steps, any of which may excuse a flag, with nothing else for the reviewer to judge. */
function stepsAsWork(work: Work, { groups }: Feature): Work {
  const steps = groups.flatMap(({ unit }) => unit.tasks);
  const tasks = steps.map((task, at) => ({ ...task, n: at + 1, status: 'done' as const }));
  const text = tasks.map(({ n, text }) => `${n}. ${text}`).join('\n');
  const claim = { ...work.claim, completed: [], blocked: [], manual: [] };
  return { ...work, claim, unit: { ...work.unit, text, tasks, criteria: [] } };
}
