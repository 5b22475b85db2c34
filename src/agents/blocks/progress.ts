import { plain } from '../../system/text.ts';

const MARK = /^[^\p{L}\p{N}\n]{0,12}TASK #?(\d{1,9}):? (START|DONE)[*_`\]]*(?:[.!]?[ \t]*$|:| [-–—(])/gimu;

/** The `TASK 3 START` and `TASK 3 DONE` lines of an agent's message, in order. */
export function taskProgress(text: string): { n: number; state: 'start' | 'done' }[] {
  return [...plain(text).matchAll(MARK)].map(([, n, state]) => ({
    n: Number(n),
    state: state?.toLowerCase() === 'start' ? 'start' : 'done',
  }));
}
