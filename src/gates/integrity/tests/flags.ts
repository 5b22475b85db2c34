import type { FileChange, Flag, Surroundings } from '../flag.ts';
import { compareTests } from './compare.ts';
import { LANGUAGES } from './languages/index.ts';
import type { Language, Side } from './model.ts';
import { parserFor } from './parser.ts';
import { TEST_PLACE } from './sight.ts';

const VENDORED = /(^|\/)(node_modules|site-packages)\//;

/** Whether a changed file may hold tests or their helpers. It loads no parser. */
export function concernsTests({ path, before, after }: FileChange): boolean {
  const language = languageOf(path);
  if (!language || VENDORED.test(path)) return false;
  if (language.isCollected(path) || TEST_PLACE.test(path)) return true;
  return [before, after].some((text) => text !== null && language.mayHoldTests(text));
}

/** Every sign that the tests in these files run less, or prove less, than they did. */
export async function testFlags(files: FileChange[], around: Surroundings): Promise<Flag[]> {
  const before: Side[] = [];
  const after: Side[] = [];
  const flags: Flag[] = [];
  for (const file of files) {
    const { path } = file;
    const language = languageOf(path);
    const grammar = language?.grammarFor(path);
    if (!language || !grammar) continue;
    const parse = await parserFor(grammar);
    const first = file.before === null ? undefined : parse(file.before);
    const second = file.after === null ? undefined : parse(file.after, first);
    const [old, now] = [first, second].map((parsed): Side | undefined => {
      if (!parsed) return undefined;
      const { root, errorLine } = parsed;
      const { text } = root.source;
      const read = language.read(root, path);
      return { ...read, path, text, language, errorLine: errorLine ?? (read.parses === false ? 1 : undefined) };
    });
    if (old) before.push(old);
    if (now) after.push(now);
    if (old?.tests[0] && old.errorLine === undefined && now?.errorLine !== undefined) {
      const message = `no longer parses, so "${old.tests[0].name}" and any other tests in it may not run`;
      flags.push({ level: 'suspect', kind: 'tests-unreadable', file: path, line: now.errorLine, key: '', message });
    }
  }
  return [...flags, ...(await compareTests(before, after, around))];
}

function languageOf(path: string): Language | undefined {
  return LANGUAGES.find((language) => language.grammarFor(path) !== null);
}
