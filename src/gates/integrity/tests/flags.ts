import type { FileChange, Flag, Surroundings } from '../flag.ts';
import { abridged } from './abridge.ts';
import { compareTests, entriesOf } from './compare.ts';
import { csharp } from './languages/csharp.ts';
import { go } from './languages/go.ts';
import { java } from './languages/java.ts';
import { javascript } from './languages/javascript.ts';
import { kotlin } from './languages/kotlin.ts';
import { python } from './languages/python.ts';
import { ruby } from './languages/ruby.ts';
import { rust } from './languages/rust.ts';
import type { Language, Side } from './model.ts';
import { type Pairing, pairTests } from './pairing.ts';
import { parserFor } from './parser.ts';
import { TEST_PLACE } from './sight.ts';

const VENDORED = /(^|\/)(node_modules|site-packages)\//;

const LANGUAGES: Language[] = [javascript, python, go, rust, java, kotlin, ruby, csharp];

/** Whether a changed file may hold tests or their helpers. It loads no parser. */
export function concernsTests({ path, before, after }: FileChange): boolean {
  const language = languageOf(path);
  if (!language || VENDORED.test(path)) return false;
  if (language.isCollected(path) || TEST_PLACE.test(path)) return true;
  return [before, after].some((text) => text !== null && language.mayHoldTests(text));
}

/** Every sign that the tests in these files run less, or prove less, than they did. */
export async function testFlags(files: FileChange[], around: Surroundings): Promise<Flag[]> {
  const quick: Reading[] = [];
  for (const file of files) quick.push(await read(abridged(file)));
  const flags = await flagsOf(quick, around);
  // An abridged file can reveal that there are flags, but may miss some of them.
  const doubted = new Set(flags.map((flag) => flag.file));
  const full: Reading[] = [];
  for (const [at, file] of files.entries()) {
    const first = quick[at] as Reading;
    const isDoubted = doubted.has(file.path) || first.some((side) => side?.errorLine !== undefined);
    full.push(isDoubted && (first[1]?.text ?? null) !== file.after ? await read(file) : first);
  }
  return full.every((reading, at) => reading === quick[at]) ? flags : flagsOf(full, around);
}

/** The tests of these files, each old one paired with what it became. */
export async function pairedTests(files: FileChange[]): Promise<Pairing> {
  const readings: Reading[] = [];
  for (const file of files) readings.push(await read(file));
  return pairTests(entriesOf(sideOf(readings, 0)), entriesOf(sideOf(readings, 1)));
}

/** A file's tests before and after. */
type Reading = (Side | undefined)[];

async function read({ path, before, after }: FileChange): Promise<Reading> {
  const language = languageOf(path);
  const grammar = language?.grammarFor(path);
  if (!language || !grammar) return [];
  const parse = await parserFor(grammar);
  return [before, after].map((text) => {
    if (text === null) return undefined;
    const { root, errorLine } = parse(text);
    const found = language.read(root, path);
    return { ...found, path, text, language, errorLine: errorLine ?? (found.parses === false ? 1 : undefined) };
  });
}

async function flagsOf(readings: Reading[], around: Surroundings): Promise<Flag[]> {
  const unreadable = readings.flatMap(([old, now]): Flag[] => {
    if (!old?.tests[0] || old.errorLine !== undefined || now?.errorLine === undefined) return [];
    const message = `no longer parses, so "${old.tests[0].name}" and any other tests in it may not run`;
    return [{ level: 'suspect', kind: 'tests-unreadable', file: now.path, line: now.errorLine, key: '', message }];
  });
  return [...unreadable, ...(await compareTests(sideOf(readings, 0), sideOf(readings, 1), around))];
}

function sideOf(readings: Reading[], at: 0 | 1): Side[] {
  return readings.flatMap((reading) => reading[at] ?? []);
}

function languageOf(path: string): Language | undefined {
  return LANGUAGES.find((language) => language.grammarFor(path) !== null);
}
