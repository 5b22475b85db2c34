import { expect, test } from 'vitest';
import { compact, duration, money, quoted } from '../../src/views/format.ts';
import { problemText } from '../../src/views/problems.ts';

test.each([
  [400, '0.4s'],
  [9960, '10s'],
  [59_600, '1m00s'],
  [252_000, '4m12s'],
  [3_900_000, '1h05m'],
])('%d ms reads as %s', (ms, text) => expect(duration(ms)).toBe(text));

test('a small cost is not rounded to nothing', () => {
  expect([0, 0.001, 0.61].map(money)).toEqual(['$0.00', '<$0.01', '$0.61']);
});

test('token counts are shortened', () => {
  expect([950, 12_340, 999_999].map(compact)).toEqual(['950', '12.3k', '1.0M']);
});

test('long output keeps both ends and says how much is missing', () => {
  expect(quoted('a\nb\nc\nd\ne\nf\ng', 4)).toEqual(['│ a', '│ b', '│ … 3 lines left out', '│ f', '│ g']);
});

test.each([
  [{ message: 'Bad.' }, 'error: Bad.'],
  [{ message: 'Bad.', file: '/p/a.md', line: 3, column: 5, hint: 'Fix.' }, 'a.md:3:5: error: Bad.\n  hint: Fix.'],
  [{ message: 'Bad.', file: '/p/a.md', column: 5 }, 'a.md: error: Bad.'],
  [{ message: 'Bad.', file: '/etc/a.md', line: 1 }, '/etc/a.md:1: error: Bad.'],
  [{ message: '\x1b[2JOne\nTwo', file: 'a\x07.md' }, 'a.md: error: One\n  Two'],
])('a problem gives its place, cause and hint: %j', (problem, text) => {
  expect(problemText(problem, 'error', '/p')).toBe(text);
});
