import type { Findings } from '../findings.ts';
import { bareText, codeSpans, isPlaceholder, literalSpans, withoutNotes } from '../inline.ts';
import type { Block } from '../markdown.ts';
import type { QualityGate } from './feature.ts';
import { gateName } from './gate-name.ts';
import { slug, tablesIn } from './outline.ts';

const PROGRAMS =
  'npm npx pnpm yarn bun bunx deno node make just task cargo go python3? pytest uv poetry tox ruff mypy sh bash cd tsc ' +
  'eslint biome vitest jest mvn gradle dotnet bundle rake rspec composer php mix swift flutter docker';
const RUNNABLE = new RegExp(
  `^(?:\\w+=\\S* +)*(?:(?:${PROGRAMS.replaceAll(' ', '|')})(?: |$)|\\./|\\S+\\.(?:sh|mjs)(?: |$))`,
);

/** The gates that the blocks of a "Quality gates" section list, in order. */
export function readGates(blocks: Block[], file: string, found: Findings): QualityGate[] {
  const gates: QualityGate[] = [];
  const add = ({ label, command }: Picked): void => {
    const base = gateName(slug(label) ? label : command);
    let name = base;
    for (let n = 2; gates.some((gate) => gate.name === name); n++) name = `${base}-${n}`;
    gates.push({ name, command });
  };
  let gateDepth = Infinity;
  for (const [index, block] of blocks.entries()) {
    // What stands under a gate describes it.
    if (block.depth > gateDepth) continue;
    gateDepth = Infinity;
    for (const row of tablesIn([block]).flatMap((table) => table.rows)) {
      const picked = pick(row.cells.map((cell) => cell.text).join(' — '));
      if (picked) add(picked);
    }
    if (block.kind !== 'item') continue;
    const next = blocks[index + 1];
    const under = next && next.depth > block.depth ? next : undefined;
    const picked = pick(block.text) ?? (under?.kind === 'code' ? fenced(block.text, under.text) : null);
    if (picked) {
      add(picked);
      gateDepth = block.depth;
    } else if (under?.kind !== 'item' && !isPlaceholder(bareText(block.text).replace(/\.$/, ''))) {
      const message = 'This quality gate has no command, so it is not run.';
      found.warnings.push({ file, line: block.line, message, hint: 'Write it as in "- **Lint**: `npm run lint`".' });
    }
  }
  return gates;
}

interface Picked {
  label: string;
  command: string;
}

/** A bullet may also quote a name, a file or a flag. The command looks like one and stands apart from the prose. */
function pick(bullet: string): Picked | null {
  const text = bullet.replace(/^\[[ xX]\]\s+/, '').replace(/\s*\n\s*/g, ' ');
  const spans = literalSpans(text).filter((span) => span.kind === 'code');
  const scored = spans.map(({ start, end }) => {
    const command = codeSpans(text.slice(start, end))[0]?.replace(/^\$ /, '') ?? '';
    const [before, after] = [text.slice(0, start), text.slice(end)];
    const apart = /(?:^|[:–—→-]|\*\*)[\s*]*$/.test(before) && /^[\s*]*(?:$|[:;.,(–—-])/.test(after);
    const introduced = /\b(?:runs?|execute|command|rodar?):?\s*$/i.test(before) && !/[–—] .*`/.test(before);
    const aside = spans.length > 1 && before.lastIndexOf('(') > before.lastIndexOf(')');
    const isLabel =
      spans.length > 1 && /^\**$/.test(before) && !command.includes(' ') && /^\**\s*[:–—-]\s*`/.test(after);
    const isData = /^-|^\S+\.(?:json|ya?ml|toml|md|lock|xml)$|^\S+\/$/.test(command);
    const looks = (RUNNABLE.test(command) ? 2 : 0) + (command.includes(' ') ? 1 : 0);
    const score = looks + (apart ? 4 : introduced ? 2 : 0) - (aside ? 2 : 0) - (isLabel ? 5 : 0);
    return { command, before, score: command && !isData ? score : 0 };
  });
  const [best] = scored.toSorted((a, b) => b.score - a.score);
  return best && best.score > 0 ? { label: labelOf(best.before), command: best.command } : null;
}

function fenced(bullet: string, code: string): Picked | null {
  const lines = code.split('\n').map((line) => line.trim().replace(/^\$ /, ''));
  const commands = lines.filter((line) => line && !/^(?:```|~~~|#)/.test(line));
  const command = commands.join('\n').replaceAll('\\\n', '').replaceAll('\n', ' && ');
  return command ? { label: labelOf(bullet), command } : null;
}

function labelOf(before: string): string {
  const bold = /^(\*\*|__)(.+?)\1/.exec(before)?.[2];
  const label = withoutNotes(bareText(bold ?? before)).split(/:(?: |$)| [–—-](?: |$)/)[0] ?? '';
  return /^run$/i.test(label) ? '' : label;
}
