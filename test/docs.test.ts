import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { reference } from '../.ci/reference.mjs';
import { allCommands, buildProgram } from '../src/cli/program.ts';

const PAGES = [
  'README.md',
  ...readdirSync('docs', { recursive: true }).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
];
const read = (page) => readFileSync(page, 'utf8');

test('the reference is what the code says; `npm run generate` brings it up to date', () => {
  expect(read('docs/reference/commands.md')).toBe(reference());
});

test('the README lists every page', () => {
  expect(PAGES.slice(1).filter((page) => !read('README.md').includes(`(${page})`))).toEqual([]);
});

test.each(PAGES)('the links of %s lead somewhere', (page) => {
  const prose = read(page).replace(/^(`{3,})[\s\S]*?^\1$|`[^`\n]*`/gm, '');
  const broken = [...prose.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].filter(([, path, anchor]) => {
    const target = path ? join(dirname(page), path) : page;
    if (!existsSync(target)) return true;
    const headings = anchor ? read(target).match(/(?<=^#+ ).*/gm) : [];
    return (
      anchor &&
      !headings.some(
        (text) =>
          text
            .toLowerCase()
            .replace(/[^\w -]/g, '')
            .replaceAll(' ', '-') === anchor,
      )
    );
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test('every command line that the docs show is one that the CLI takes', async () => {
  const shown = PAGES.flatMap((page) => [...read(page).matchAll(/^```sh\n([\s\S]*?)^```/gm)])
    .flatMap(([, block]) => block.split('\n'))
    .map((line) => line.replace(/\s+[#>|&].*/, '').replace(/^work-phase/, 'phase-run work'))
    .filter((line) => line.startsWith('phase-run '));
  expect(shown.length).toBeGreaterThan(40);
  for (const line of new Set(shown)) {
    const argv = line.match(/"[^"]*"|'[^']*'|\S+/g).slice(1);
    const program = buildProgram(argv);
    for (const command of allCommands(program)) if (command.commands.length === 0) command.action(() => {});
    await expect(program.parseAsync(argv, { from: 'user' }), line).resolves.toBeDefined();
    // A word that is no command falls to `run`.
    expect(
      program.commands[0].args.filter((target) => !/^\d/.test(target)),
      line,
    ).toEqual([]);
  }
});
