import { plain } from '../system/text.ts';

const OPENING = String.raw`^[^\p{L}\p{N}\n]{0,12}TASK #?(\d{1,9}):? (START|DONE)`;
const MARK = new RegExp(`${OPENING}[*_\`\\]]*(?:[.!]?[ \\t]*$|:| [-–—(])`, 'gimu');
const BARE_MARK = new RegExp(String.raw`${OPENING}[^\p{L}\p{N}\n]*$`, 'gimu');

/** The `TASK 3 START` and `TASK 3 DONE` lines of an agent's message, in order. */
export function taskProgress(text: string): { n: number; state: 'start' | 'done' }[] {
  return [...plain(text).matchAll(MARK)].map(([, n, state]) => ({
    n: Number(n),
    state: state?.toLowerCase() === 'start' ? 'start' : 'done',
  }));
}

/** An agent's message without the lines that hold only a progress mark. */
export function withoutProgress(text: string): string {
  return text.replace(BARE_MARK, '').trim();
}
