import { expect, test } from 'vitest';
import { subjectsFor, templateProblem } from '../../src/project/subject.ts';

test.each([
  [undefined, 'Add a cart.', ['T-1: plain', 'feat(T-1): add a cart']],
  ['{id} {title}', 'add\na {id} $&', ['T-1 add a {id} $&']],
  ['{type}: {title}', 'OAuth for Bob', ['feat: OAuth for Bob', 'feat: oauth for Bob']],
  ['{title}', 'x'.repeat(120), [120, 100, 72].map((length) => 'x'.repeat(length))],
  ['{title}', '...', ['...', 'update']],
])('%s with the title %j', (template, title, expected) => {
  expect(subjectsFor(template, { type: 'feat', id: 'T-1', title, standard: 'T-1: plain' })).toEqual(expected);
});

test.each([
  ['{title} {ID}', 'not a placeholder'],
  ['{title', 'not a placeholder'],
  ['{id}', 'must contain {title}'],
  ['{id}\n{title}', 'one line'],
])('%j is refused', (template, problem) => {
  expect(templateProblem(template)).toContain(problem);
});
