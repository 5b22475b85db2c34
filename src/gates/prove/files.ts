import { posix } from 'node:path';
import { isManifest } from '../../plans/modules.ts';
import { RUNNERS } from '../integrity/config/runners.ts';
import type { FileChange } from '../integrity/flag.ts';
import { isCode } from '../scope/kinds.ts';

/**
 * `test` is a test or a helper, and `fixture` is what one reads. `setup` is what runs them: a manifest or a runner's config.
 * `other` is neither source nor test, such as a document.
 */
export type FileKind = 'test' | 'fixture' | 'setup' | 'source' | 'other';

const FIXTURE =
  /(^|\/)(__(snapshots|mocks|fixtures)__|testdata|test[-_]?(fixtures|utils?|helpers?))\/|\.(snap|snapshot|ambr|golden)$/i;
const TEST_FOLDER = /(^|\/)(tests?|specs?|__tests__|e2e|cypress|src\/\w+Test|[\w.]+\.\w*Tests?)\//;
const TEST_NAME =
  /^(tests?|conftest|test[-_]?(utils?|helpers?|setup)|setupTests)\.\w+$|^test[-_]|[._-](test|spec|cy)(-d)?\.\w+$|[a-z\d]Tests?\.(java|kt|cs|php|swift|scala)$/;
const RUNNER_SETUP = /^((vite|babel)\.config|(jest|vitest)\.setup|tsconfig)\.|^(\.babelrc|tox\.ini|Makefile|justfile)$/;
const DOCUMENT = /\.(mdx?|rst|adoc)$/i;
const NOT_PRODUCT = /(^|\/)\.|^(docs?|examples?|bench(es|marks?)?)\/|^[^/]+\.config\.\w+$|\.(d\.[cm]?ts|pyi)$/;
const SOURCE_FOLDER = /(^|\/)(src|lib|app)\//;
const LOCKFILE = /lock|shrinkwrap|\.sum$/;

/** `path` is relative to the app root. */
export function kindOf(path: string): FileKind {
  const name = posix.basename(path);
  const isTestName = isCode(name) && TEST_NAME.test(name);
  if (FIXTURE.test(path)) return 'fixture';
  if (isManifest(path) || RUNNER_SETUP.test(name)) return 'setup';
  if (isTestName) return 'test';
  if (TEST_FOLDER.test(path)) return isCode(name) ? 'test' : /^readme/i.test(name) ? 'other' : 'fixture';
  if (RUNNERS.some(({ own }) => own?.test(name))) return 'setup';
  if (DOCUMENT.test(name) || NOT_PRODUCT.test(path.replace(/^(\.\.\/)+/, ''))) return 'other';
  return isCode(name) || SOURCE_FOLDER.test(path) ? 'source' : 'other';
}

/** False if the change only takes lines out, reorders them or indents them. */
export function addsLines({ before, after }: Pick<FileChange, 'before' | 'after'>): boolean {
  const linesOf = (text: string | null): string[] => (text ?? '').split('\n').flatMap((line) => line.trim() || []);
  const old = new Set(linesOf(before));
  return linesOf(after).some((line) => !old.has(line));
}

/** Whether the old source names a package that these manifests have dropped, and so needs the old ones to load. */
export function needsOldManifests(manifests: FileChange[], source: FileChange[]): boolean {
  const namesIn = (text: string | null): Set<string> => new Set(text?.match(/[@a-z][\w./-]*/gi));
  const dropped = manifests
    .filter(({ path }) => !LOCKFILE.test(posix.basename(path)))
    .flatMap(({ before, after }) => {
      const kept = namesIn(after);
      return [...namesIn(before)].filter((name) => !kept.has(name));
    });
  return source.some(({ before, after }) => {
    const [old, now] = [namesIn(before), namesIn(after)];
    return dropped.some((name) => old.has(name) && !now.has(name));
  });
}
