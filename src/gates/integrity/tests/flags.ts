import type { FileChange, Flag, Surroundings } from '../flag.ts';
import { compareTests, type Side } from './compare.ts';
import { LANGUAGES } from './languages/index.ts';
import type { Language } from './model.ts';
import { parserFor } from './parser.ts';

/** Code that tests lean on, and tests that follow a convention of the project's own. */
const TEST_PLACE = /(^|[/_.-])(tests?|specs?|testing|e2e|conftest|test-?(utils?|helpers?))([/_.-])/i;
const VENDORED = /(^|\/)(node_modules|site-packages)\//;

/** Whether a changed file may hold tests or their helpers. It loads no parser. */
export function concernsTests({ path, before, after }: FileChange): boolean {
  const language = languageOf(path);
  if (!language || VENDORED.test(path)) return false;
  if (language.isCollected(path) || TEST_PLACE.test(path)) return true;
  return [before, after].some((text) => text !== null && language.mayHoldTests(text));
}

/** Every sign that the tests in these files run less, or prove less, than they did. */
export async function testFlags(files: FileChange[], _around: Surroundings): Promise<Flag[]> {
  const before: Side[] = [];
  const after: Side[] = [];
  const flags: Flag[] = [];
  for (const file of files) {
    const { path } = file;
    const language = languageOf(path);
    const grammar = language?.grammarFor(path);
    if (!language || !grammar) continue;
    const parse = await parserFor(grammar);
    const [old, now] = [file.before, file.after].map((text) => {
      if (text === null) return undefined;
      const { root, errorLine } = parse(text);
      const read = language.read(root, path);
      const side: Side = { ...read, path, text, language };
      return { side, errorLine: errorLine ?? (read.parses === false ? 1 : undefined) };
    });
    if (old) before.push(old.side);
    if (now) after.push(now.side);
    if (old?.side.tests.length && old.errorLine === undefined && now?.errorLine !== undefined) {
      const message = `no longer parses, so "${old.side.tests[0]?.name}" and any other tests in it may not run`;
      flags.push({ level: 'suspect', kind: 'tests-unreadable', file: path, line: now.errorLine, key: '', message });
    }
  }
  return [...flags, ...compareTests(before, after)];
}

function languageOf(path: string): Language | undefined {
  return LANGUAGES.find((language) => language.grammarFor(path) !== null);
}
