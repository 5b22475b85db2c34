const LABEL = '(validate|validation|check|checks)(?: command)?';
/** `Check: `cmd``, as a line, a list item or a table row. Only a remark in brackets or another cell may follow. */
const INLINE = new RegExp(`^(?:[-+|]|\\d+\\.)? ?${LABEL} ?[:|=–—-] ?\`([^\`]+)\` ?(?:\\.|\\(.*\\)\\.?|\\|.*)?$`, 'i');
/** A heading or a lone label, which names the code block right under it. */
const ABOVE_BLOCK = new RegExp(`^(?:#+ ${LABEL}:?|${LABEL}:)$`, 'i');
/** `cmd  # check` inside a code block. */
const COMMENTED = new RegExp(`^(.+?) # ?${LABEL}$`, 'i');
/** "Check: `src/app.ts`" points at a file, so a command must start with a known tool or be a script. */
const COMMAND =
  /^(?:\w+=\S* )*(?:(?:npm|npx|pnpm|yarn|bun|bunx|deno|node|turbo|nx|tsc|make|just|task|mise|cargo|go|pytest|python3?|uv|poetry|pdm|hatch|tox|nox|ruff|pre-commit|mvn|gradle|sbt|dotnet|bundle|rake|composer|php|mix|swift|flutter|dart|bazel|cmake|ctest|docker|nix|sh|bash|cd)(?: |$)|(?:\.\/|bin\/|scripts?\/)(?:[\w.-]+\/)*[\w-]+(?:\.sh)?(?: |$))/;
const PLACEHOLDER = /<[\w -]+>|…|(?:^| )\.\.\.(?: |$)/;
const LONGEST_LINE = 1000;

export interface Labelled {
  command: string;
  label: string;
  line: number;
}

/** The command that a markdown text clearly labels validate, or else check. Prose about checking does not count. */
export function labelledCommand(markdown: string): Labelled | undefined {
  const found: Labelled[] = [];
  const add = (label: string | undefined, command: string | undefined, line: number): void => {
    if (label && command && isCommand(command)) found.push({ label: label.toLowerCase(), command, line });
  };
  let block: { fence: string; shell: boolean; label?: string; line: number; commands: string[] } | undefined;
  let labelAbove: string | undefined;

  const visible = markdown.replace(/^ *<!--[\s\S]*?(?:-->|$(?![\s\S]))/gm, (comment) => comment.replace(/.+/g, ''));
  for (const [index, raw] of visible.split('\n').entries()) {
    const line = raw.trim();
    if (!line) continue;
    if (!block) {
      const [, fence, language = ''] = /^(`{3,}|~{3,})([^`]*)$/.exec(line) ?? [];
      if (fence) {
        const shell = /^(?:|sh|bash|zsh|shell|console)$/.test(language.trim());
        block = { fence, shell, label: labelAbove, line: index + 2, commands: [] };
      }
      const text = line.length > LONGEST_LINE ? '' : withoutEmphasis(line);
      const inline = INLINE.exec(text);
      add(inline?.[1], inline?.[2]?.trim(), index + 1);
      const above = ABOVE_BLOCK.exec(text);
      labelAbove = above?.[1] ?? above?.[2];
    } else if (line.startsWith(block.fence)) {
      // Several lines may be steps or alternatives, and nothing says which.
      if (block.commands.length === 1) add(block.label, block.commands[0], block.line);
      block = undefined;
    } else if (block.shell && !line.startsWith('#')) {
      const command = line.replace(/^\$ /, '');
      const commented = line.length > LONGEST_LINE ? null : COMMENTED.exec(command);
      add(commented?.[2], commented?.[1]?.trim(), index + 1);
      block.commands.push(command);
    }
  }
  return found.find(({ label }) => label.startsWith('valid')) ?? found[0];
}

function isCommand(text: string): boolean {
  return COMMAND.test(text) && !PLACEHOLDER.test(text);
}

/** Drops bold, italics and padding, except in code spans. */
function withoutEmphasis(line: string): string {
  const parts = line.split('`').map((part, n) => (n % 2 ? part : part.replace(/[*_]/g, '').replace(/\s+/g, ' ')));
  return parts.join('`').trim();
}
