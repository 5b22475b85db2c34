import stringWidth from 'fast-string-width';

const ERASE_BELOW = '\r\x1b[J';
const [NO_WRAP, WRAP] = ['\x1b[?7l', '\x1b[?7h'];

/** Lines under the scrolling output that are drawn over again. */
interface Area {
  draw(lines: string[]): void;
  clear(): void;
}

/**
 * The cursor rests on the area's first line, so erasing needs no count of lines, which would be wrong once a terminal
 * that is made narrower has rewrapped them. No mode stays set between two writes, so a kill leaves none.
 */
export function createArea(out: NodeJS.WriteStream): Area {
  let isShown = false;
  return {
    draw(lines) {
      // Erasing a whole line also ends its having been wrapped by a resize.
      const body = lines.map((line) => `\x1b[2K${line}`).join('\n');
      const up = lines.length > 1 ? `\x1b[${lines.length - 1}A` : '';
      out.write(`\r${NO_WRAP}${body}\x1b[J${WRAP}${up}\r`);
      isShown = true;
    },
    clear() {
      if (isShown) out.write(ERASE_BELOW);
      isShown = false;
    },
  };
}

/** The text, cut with an ellipsis to this many columns. */
export function cutTo(text: string, columns: number): string {
  if (stringWidth(text) <= columns) return text;
  let [kept, used] = ['', 1];
  for (const character of text) {
    used += stringWidth(character);
    if (used > columns) break;
    kept += character;
  }
  return columns > 0 ? `${kept}…` : '';
}
