import type { FileChange } from '../flag.ts';

const TEST_START =
  /^(?:(?:test|it)[( ]|(?:async )?def test|func Test|@Test\b|#\[(?:tokio::)?test\]|\[(?:Fact|Test|TestMethod)\])/;
const ANNOTATION = /^(?:@|#?\[)/;
/** With one of these, indentation may not show where a test ends. */
const UNSURE = /\/\*|\*\/|<<|r#*"|@"|\\\n|^=(?:begin|end)|^\s*#(?:if|else|endif)/m;

interface Piece {
  text: string;
  isTest: boolean;
  /** Its text and its position among the non-test lines, so that a move to another suite counts as a change. */
  key: string;
}

/**
 * The file with most of its unchanged tests blanked, since parsing them is nearly all of the cost. That is done only
 * when nothing outside the tests changed, and the tests beside a change stay, so one that spills over still shows.
 */
export function abridged(file: FileChange): FileChange {
  if (file.before === null || file.after === null) return file;
  const sides = [piecesOf(file.before), piecesOf(file.after)] as const;
  const [old, now] = sides.map((pieces) =>
    pieces.flatMap(({ text, isTest }) => (isTest ? [] : text.trimEnd() || [])).join('\n'),
  );
  if (old !== now) return file;

  const [was, is] = sides.map((pieces) => new Set(pieces.map(({ key }) => key))) as [Set<string>, Set<string>];
  const isChanged = (piece?: Piece): boolean => piece !== undefined && !(was.has(piece.key) && is.has(piece.key));
  const changed = sides
    .flat()
    .filter(isChanged)
    .map(({ text }) => text)
    .join('');
  const kept = new Set<string>();
  for (const pieces of sides) {
    const seen = new Set<string>();
    pieces.forEach((piece, at) => {
      const { key } = piece;
      const previous = pieces[at - 1];
      // Keep a suite's first test so that the suite is not empty, and any test that a changed one may shadow or call.
      const isNeeded = !piece.isTest || !previous?.isTest || isChanged(piece) || isChanged(previous) || seen.has(key);
      const name = /(?:def|func|fn|void|fun|Task) (\w+)/.exec(key)?.[1];
      if (isNeeded || !isSelfContained(key) || (name && changed.includes(name))) kept.add(key);
      seen.add(key);
    });
  }
  const [before = '', after = ''] = sides.map((pieces) =>
    pieces.map(({ text, key }) => (kept.has(key) ? text : text.replace(/[^\n]+/g, ''))).join(''),
  );
  return { path: file.path, before, after };
}

/** Cuts a file into tests and what lies between them, by indentation alone. */
function piecesOf(source: string): Piece[] {
  const lines = source.split(/(?<=\n)/);
  const pieces: Piece[] = [];
  for (let at = 0, place = 0; at < lines.length; ) {
    const line = lines[at] as string;
    const isAnnotated = ANNOTATION.test(lines[at - 1]?.trimStart() ?? '') || /^\s*\)/.test(lines[at - 1] ?? '');
    const isTest = !isAnnotated && TEST_START.test(line.trimStart());
    const end = isTest ? endOfTest(lines, at) : at + 1;
    const text = lines.slice(at, end).join('');
    if (!isTest && text.trim()) place++;
    pieces.push({ text, isTest, key: `${place}\n${text.trimEnd()}` });
    at = end;
  }
  return pieces;
}

function endOfTest(lines: string[], start: number): number {
  const depth = (at: number): number => lines[at]?.search(/\S/) ?? 0;
  const holds = (pattern: RegExp, at: number): boolean =>
    depth(at) === depth(start) && pattern.test(lines[at]?.trimStart() ?? '');
  let at = start;
  while (holds(ANNOTATION, at)) at++;
  at++;
  if (holds(/^\{/, at)) at++;
  while (at < lines.length && (depth(at) < 0 || depth(at) > depth(start))) at++;
  if (holds(/^(?:\}\)?;?|end)\s*$/, at)) at++;
  while (depth(at) < 0) at++;
  return Math.min(at, lines.length);
}

function isSelfContained(text: string): boolean {
  const count = (mark: string): number => {
    let found = 0;
    for (let at = text.indexOf(mark); at >= 0; at = text.indexOf(mark, at + mark.length)) found++;
    return found;
  };
  const isPaired = ['`', '"""', "'''"].every((quote) => count(quote) % 2 === 0);
  return isPaired && count('{') === count('}') && count('(') === count(')') && !UNSURE.test(text);
}
