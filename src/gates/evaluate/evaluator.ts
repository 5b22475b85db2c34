import { mkdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { parseEvalResult } from '../../agents/blocks/evaluate.ts';
import { browserTool } from '../../agents/browser-tool.ts';
import { evaluatePrompt, type Setting } from '../../agents/prompts/feature.ts';
import { listFiles } from '../../git/snapshots/objects.ts';
import type { Snapshot } from '../../git/snapshots/work-tree.ts';
import type { ItemVerdict } from '../../model/feature.ts';
import { digest } from '../../system/hash.ts';
import { findBrowser } from '../browser/find.ts';
import type { GateInput } from '../gate.ts';
import { ReadOnlyCheck, voidIfTreeChanged } from '../review/read-only.ts';
import { workChanges } from '../work.ts';

const STATE = /\.(?:log|out|pid|sock|tmp|db|sqlite3?|har)(?:-wal|-shm|-journal)?$/i;
const MEDIA = /\.(?:bin|png|jpe?g|gif|mp[34]|webm|pdf)$/i;
const KEEPER = /(?:^|\/)(?:\.gitkeep|\.keep|\.gitignore|readme(?:\.\w+)?)$/i;
const STORE = /(?:^|\/)\.?(?:uploads?|storage|te?mp|cache|logs?|screenshots|test-results)\//i;
const ASSETS = /(?:^|\/)(?:public|static|assets|images?|img|icons|www|src|res|resources|fixtures|testdata)\//i;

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
