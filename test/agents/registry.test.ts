import { expect, test } from 'vitest';
import { AGENTS } from '../../src/agents/registry.ts';
import { sensitivity } from '../../src/gates/scope/kinds.ts';
import { allToolFiles } from '../../src/project/tools.ts';

test.each([
  '.claude/settings.local.json',
  'web/.mcp.json',
  '.codex/config.toml',
  '.codex/rules/default.rules',
  'web/.gemini/settings.json',
  '.gemini/policies/shell.toml',
  'opencode.jsonc',
  '.opencode/opencode.json',
  '.opencode/plugins/notify.js',
  '.github/hooks/format.json',
  '.github/mcp.json',
  '.github/copilot/settings.local.json',
])("%s is an agent's settings, which nobody changes in passing", (path) => {
  expect(sensitivity(path)).toBe('auth or security config');
});

test.each(['GEMINI.md', '.codex/skills/a/SKILL.md', 'src/settings.json', 'my-opencode.json'])('%s is not', (path) => {
  expect(sensitivity(path)).toBeNull();
});

test("an agent's files join those of the other tools, with the plain names first", () => {
  const fifth = { skills: ['.agents/skills', '.fifth/skills'], conventions: ['.fifth/rules.md', 'FIFTH.md'] };
  const { skills, conventions } = allToolFiles([...AGENTS.map(({ reads }) => reads), fifth]);

  expect(skills.slice(0, 3)).toEqual(['.claude/skills', '.agents/skills', '.codex/skills']);
  expect(skills.slice(-3)).toEqual(['.fifth/skills', '.cursor/skills', '.github/skills']);
  expect(conventions.slice(0, 7).join(' ')).toBe(
    'AGENTS.md CLAUDE.md GEMINI.md FIFTH.md CONTRIBUTING.md .claude/CLAUDE.md .fifth/rules.md',
  );
});
