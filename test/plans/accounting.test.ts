import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sourceFor } from '../../src/plans/formats.ts';
import { workspace } from './support.ts';

// Each box of a generated plan holds a word of its own: "box7q", or "never7q" where it must not be built.

const EXCLUDING = ['Out of Scope', 'Excluded', 'Non-goals', 'Future', "Won't do"];
const CONTRACT = '# F01\n### API-01: Works\n- Given a\n- When b\n- Then c\n';

function generator(seed) {
  let state = seed;
  let count = 0;
  const below = (n) => {
    state = (state * 48271) % 2147483647;
    return state % n;
  };
  const pick = (options) => options[below(options.length)];
  const some = (make, most = 3) =>
    Array.from({ length: 1 + below(most) }, (_, at) => make(at + 1)).join(pick(['\n', '\n\n']));
  const word = (kind = 'box') => `${kind}${++count}q`;
  const box = (kind) => `- [${pick([' ', ' ', 'x'])}] ${word(kind)}`;
  const aside = () =>
    pick([
      () => `${box()}\n  ${box()}`,
      () => `${pick(['Goal: a shop', 'Depends on: none', '**Notes**', 'Some prose.'])}\n${box()}`,
      () => `#### ${pick(['Notes', 'Rollout', 'Acceptance Criteria', 'Dependencies'])}\n${some(() => box())}`,
      () => `#### ${pick(EXCLUDING)}\n${some(() => box('never'))}\n\n#### More`,
      () => `> ${box()}`,
      () => `| Status | # | Task |\n|---|---|---|\n| — | ${100 + count} | ${word()} |`,
      () => `\`\`\`\n${box('hidden')}\n\`\`\``,
      () => `<!--\n${box('hidden')}\n-->`,
    ])();
  const asides = () => `\n\n${some(() => `${aside()}\n`)}\n`;
  const tail = () => `\n## ${pick(EXCLUDING)}\n${some(() => box('never'))}\n\n## Launch\n${box()}\n`;
  return { some, word, box, asides, tail };
}

const FORMATS = {
  'docs/phases/Phase-1.md': ({ some, box, asides, tail }) =>
    `# Phase 1\n${box()}\n\n${some((n) => `## Sprint 1.${n}\n### Tasks\n${some(() => box())}${asides()}`)}${tail()}`,
  'plan.md': ({ some, word, box, asides, tail }) =>
    `# Plan\n${box()}\n\n## Steps\n${some((n) => `### Phase: P${n}\n${n}. [${n === 1 ? 'x' : ' '}] ${word()}\n   ${box()}${asides()}`)}${tail()}`,
  'tasks.md': ({ some, box, asides, tail }) =>
    `# Tasks\n${some((n) => `## Part ${n}\n${some(() => box())}${asides()}`)}${tail()}`,
  'F01-shop/plan.md': ({ some, word, box, asides, tail }) =>
    `# F01\n${box()}\n\n${some((n) => `## Phase ${n}: P\n1. [ ] ${word()}${asides()}`)}${tail()}`,
};

test.each(Object.keys(FORMATS))('every box of a generated %s is built, judged or left out with its line', (name) => {
  const root = workspace({ [name]: '', 'F01-shop/spec.md': '# F01\n', 'F01-shop/contract.md': CONTRACT });
  for (let seed = 1; seed <= 60; seed++) {
    const text = FORMATS[name](generator(seed * 7919));
    writeFileSync(join(root, name), text);
    const plan = sourceFor(join(root, name), root).read();
    const tasks = plan.units.flatMap((unit) => unit.tasks);
    const read = [...tasks.map((task) => task.text), ...plan.units.flatMap((unit) => unit.criteria)].join();
    const toBuild = tasks.filter((task) => task.status !== 'done').map((task) => task.text);
    const criteria = plan.units.flatMap((unit) => unit.criteria);
    // A feature's group is built from its whole text.
    const groups = plan.format === 'feature' ? plan.units.map((unit) => unit.text) : [];
    for (const [index, line] of text.split('\n').entries()) {
      const [word, kind] = /(box|never|hidden)\d+q/.exec(line) ?? [];
      if (!word) continue;
      const where = `seed ${seed}, line ${index + 1} of\n${text}`;
      const said = plan.leftOut.find((box) => box.line === index + 1);
      if (kind === 'hidden') expect(said, where).toBeUndefined();
      else if (kind === 'never')
        expect([said?.reason.slice(0, 7), read.includes(word)], where).toEqual(['under "', false]);
      else if (said)
        expect(said, where).toMatchObject({ text: expect.stringContaining(word), open: !line.includes('[x]') });
      else if (!line.includes('[x]')) expect([...toBuild, ...criteria, ...groups].join(), where).toContain(word);
      else expect([read, ...plan.units.map((unit) => unit.text)].join(), where).toContain(word);
    }
  }
});
