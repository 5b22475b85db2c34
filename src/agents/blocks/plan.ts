const SPRINT = /^#{1,4}[ \t]+\W*sprint[ \t]+\d/im;
const TASK = /^[ \t]*(?:\|.*\||[-*+] \[)/m;
const TITLE = /^#{1,4}[ \t]+\W*(?:phase|sprint)[ \t]+\d/im;
const FENCE = /^(`{3,}|~{3,})[ \t]*(\S*)/;

/** The phase file in an answer, fenced or bare. A summary that only names sprints does not count. */
export function planInAnswer(answer: string): string | null {
  const text = answer.replaceAll('\r\n', '\n');
  const isPlan = (part: string): boolean => SPRINT.test(part) && TASK.test(part);
  const fenced = fencedParts(text).findLast(isPlan);
  if (fenced) return `${fenced.trim()}\n`;
  return isPlan(text) ? `${text.slice(text.search(TITLE)).trim()}\n` : null;
}

/** Models nest fences of one length, so one that names a language opens an inner block. */
function fencedParts(text: string): string[] {
  const parts: string[] = [];
  let open: { fence: string; lines: string[]; depth: number } | undefined;
  for (const line of text.split('\n')) {
    const [, fence, language] = FENCE.exec(line) ?? [];
    if (!open) {
      if (fence) open = { fence, lines: [], depth: 1 };
      continue;
    }
    if (fence?.startsWith(open.fence)) open.depth += language ? 1 : -1;
    if (open.depth > 0) open.lines.push(line);
    else {
      parts.push(open.lines.join('\n'));
      open = undefined;
    }
  }
  return parts;
}
