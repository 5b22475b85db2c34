import type { QualityGate } from '../../model/feature.ts';
import type { Findings } from '../../model/problem.ts';
import { unique } from '../../system/text.ts';
import { bareText, codeSpans, flowText, isPlaceholder } from '../inline.ts';
import type { Block } from '../markdown.ts';
import { fenced, forbids, isRunnable, labelOf, mentioned, type Picked, pick } from './gate-commands.ts';
import { gateName } from './names.ts';
import { slug, tablesIn } from './outline.ts';

/** A place that could declare a gate, and what it does declare. */
interface Entry {
  line: number;
  picked: Picked | null;
}

const HINT = 'Write it as in "- **Lint**: `npm run lint`".';

/** The gates that the blocks of a "Quality gates" section list, in order. What is listed and not run gets a warning. */
export function readGates(section: Block[], file: string, found: Findings): QualityGate[] {
  const warnings = new Map<number, string>();
  const gates: QualityGate[] = [];
  const blocks = withoutForbidden(section);
  for (const { line, picked } of entriesIn(blocks)) {
    if (!picked) warnings.set(line, 'This quality gate has no command, so it is not run.');
    for (const command of picked?.commands ?? []) {
      const base = gateName(picked && slug(picked.label) ? picked.label : command);
      let name = base;
      for (let n = 2; gates.some((gate) => gate.name === name); n++) name = `${base}-${n}`;
      gates.push({ name, command });
    }
  }
  const banned = section.find((block) => !blocks.includes(block));
  if (banned) warnings.set(banned.line, 'The text above says not to run this, so it is not treated as a quality gate.');
  const run = gates.flatMap(({ command }) => [command, ...command.split(' && ')]);
  for (const { kind, text, line } of blocks) {
    const named = kind === 'code' ? [fenced(text, false) ?? []].flat() : mentioned(text);
    const left = unique(named).filter((command) => !run.includes(command));
    const list = left.map((command) => `\`${command}\``).join(', ');
    if (list) warnings.set(line, `This is not clearly a quality gate, so it is not run: ${list}.`);
  }
  const said = blocks.find(({ kind, text }) => kind !== 'rule' && kind !== 'heading' && !saysNothing(text));
  if (said && gates.length + warnings.size === 0) {
    warnings.set(said.line, "The quality gates name no command, so only the project's check is run.");
  }
  for (const [line, message] of warnings) found.warnings.push({ file, line, message, hint: HINT });
  return gates;
}

function entriesIn(blocks: Block[]): Entry[] {
  const entries: Entry[] = [];
  let gateDepth = Infinity;
  for (const [index, block] of blocks.entries()) {
    // What stands under a gate describes it.
    if (block.depth > gateDepth) continue;
    gateDepth = Infinity;
    const { line, text } = block;
    for (const row of tablesIn([block]).flatMap((table) => table.rows)) {
      const cells = row.cells.map((cell) => cell.text);
      if (!cells.every(saysNothing)) entries.push({ line: row.line, picked: pick(cells.join(' — ')) });
    }
    if (block.kind === 'code') {
      const above = blocks[index - 1];
      const isLabelled = above?.kind === 'item' && above.depth < block.depth;
      const command = fenced(text, isLabelled);
      entries.push({
        line,
        picked: command ? { label: isLabelled ? labelOf(above.text) : '', commands: [command] } : null,
      });
    }
    if (block.kind !== 'item') continue;
    const under = nestedIn(blocks, index);
    const picked = pick(text);
    const holdsCommands = under.some((one) => one.kind === 'code' || (one.kind === 'item' && pick(one.text)));
    const isLabel = holdsCommands && /^\W*`/.test(text) && !codeSpans(text).some(isRunnable);
    if (picked && !isLabel) {
      entries.push({ line, picked });
      gateDepth = block.depth;
    } else if (!under.some(({ kind }) => kind === 'item' || kind === 'code') && !saysNothing(text)) {
      entries.push({ line, picked: null });
    }
  }
  return entries;
}

/** Without the lists and fences that a heading, a line of prose or a bullet says never to run. */
function withoutForbidden(blocks: Block[]): Block[] {
  const forbidden = new Set<Block>();
  for (const [index, { kind, text, depth, level }] of blocks.entries()) {
    if (kind === 'code' || !forbids(text.split(/\.\s/).at(-1) ?? '')) continue;
    if (kind === 'item') for (const block of nestedIn(blocks, index)) forbidden.add(block);
    if (kind !== 'heading' && !(kind === 'paragraph' && /:[\s*_]*$/.test(text))) continue;
    for (const block of blocks.slice(index + 1)) {
      const isNext = block.kind === 'heading' ? !level || block.level <= level : !level && block.kind === 'paragraph';
      if (block.depth < depth || (isNext && block.depth === depth)) break;
      forbidden.add(block);
    }
  }
  return blocks.filter((block) => !forbidden.has(block));
}

function nestedIn(blocks: Block[], index: number): Block[] {
  const depth = blocks[index]?.depth ?? 0;
  const end = blocks.findIndex((block, at) => at > index && block.depth <= depth);
  return blocks.slice(index + 1, end < 0 ? undefined : end);
}

function saysNothing(text: string): boolean {
  return !flowText(text) || isPlaceholder(bareText(text).replace(/\.$/, ''));
}
