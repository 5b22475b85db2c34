import { styleText } from 'node:util';
import { plain } from '../../system/text.ts';
import { clock, indent } from '../format.ts';
import type { Message, Tone } from '../wording/passage.ts';

const STYLES: Record<Tone | 'busy', Parameters<typeof styleText>[0] | null> = {
  plain: null,
  quiet: 'dim',
  heading: 'bold',
  good: 'green',
  warn: 'yellow',
  bad: 'red',
  busy: 'cyan',
};

export interface Screen {
  /** One step of progress. Off a terminal it starts with the time. */
  step(passage: Message, ts: string): void;
  /** Passages that are read as a whole, with blank lines around them. */
  block(passages: Message[]): void;
}

/** All that a view prints passes through here, and so through `plain`. */
export function createScreen(out: NodeJS.WriteStream, beforeWrite?: () => void): Screen {
  const colour = painter(out);
  let last: 'nothing' | 'step' | 'block' = 'nothing';
  // A reader that has gone away must not end the run.
  out.on('error', () => {});

  const paint = ({ tone, head }: Message): string => colour(tone, plain(head));
  const write = (kind: 'step' | 'block', lines: string[]): void => {
    const gap = last === 'block' || (last === 'step' && kind === 'block');
    last = kind;
    beforeWrite?.();
    if (out.writable) out.write(`${gap ? '\n' : ''}${lines.join('\n')}\n`);
  };
  return {
    step(passage, ts) {
      const time = out.isTTY ? '' : `${clock(ts)} `;
      write(
        'step',
        [paint(passage), ...indent(passage.body.map(plain))].map((line) => time + line),
      );
    },
    block(passages) {
      for (const passage of passages) write('block', [paint(passage), ...indent(passage.body.map(plain))]);
    },
  };
}

/** A screen that can keep its lines back. Other jobs go on while a question is open, and would write over it. */
export function holding(screen: Screen): Screen & { hold(): void; release(): void; held(): number } {
  let writes: (() => void)[] | null = null;
  const inTurn = (write: () => void): void => void (writes ? writes.push(write) : write());
  return {
    step: (passage, ts) => inTurn(() => screen.step(passage, ts)),
    block: (passages) => inTurn(() => screen.block(passages)),
    held: () => writes?.length ?? 0,
    hold() {
      writes ??= [];
    },
    release() {
      for (const write of writes ?? []) write();
      writes = null;
    },
  };
}

/** Colours text, if this is a terminal on which colour is wanted. */
export function painter(out: NodeJS.WriteStream): (tone: keyof typeof STYLES, text: string) => string {
  const isWanted = out.isTTY && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
  return (tone, text) => {
    const style = STYLES[tone];
    // Left to itself, styleText asks whether stdout is a terminal, and `out` may be stderr.
    return isWanted && style && text ? styleText(style, text, { validateStream: false }) : text;
  };
}
