import { closeSync, openSync, readSync } from 'node:fs';
import { posix } from 'node:path';
import { diskPath, existsOnDisk } from '../../git/run/names.ts';
import { CLUTTER } from '../../git/snapshots/ignore.ts';
import { GENERATED_HEADER, GENERATED_PATH } from './kinds.ts';

const OUTPUT_NAME =
  /\.(map|min\.\w+|chunk\.\w+|so|a|d|dylib|dll|exe|jar|war|whl|tgz|tar\.gz|rlib|wasm|node)$|[.-](?=[\w-]{0,7}\d)[\w-]{8,}\.(js|css)$|(^|[/.])bundle\.\w+$|(^|\/)(_version\.py|asset-manifest\.json)$|(^|\/)build\/(classes|tmp|reports|test-results|intermediates|kotlin|libs|assets|static|bdist[^/]*)\//;

/** What a compiler makes, and from what. */
const COMPILED: [output: RegExp, source: RegExp][] = [
  [/\.([cm]?js|d\.[cm]?ts)$/, /(?<!\.d)\.([cm]?ts|[jt]sx|vue|svelte|coffee|res)$/],
  [/\.css$/, /\.(s[ac]ss|less|styl)$/],
  [/\.html$/, /\.(mdx?|rst|pug|njk|adoc)$/],
  [/\.(c|cpp|h)$/, /\.(pyx|y|l|in)$/],
];

/** Tells a build's output from what somebody wrote, given the files of a snapshot. It goes by names and headers. */
export function builtFrom(root: string, visible: string[]): (path: string) => boolean {
  const byStem = new Map<string, string[]>();
  for (const path of visible) if (!byStem.get(stem(path))?.push(path)) byStem.set(stem(path), [path]);
  return (path) =>
    CLUTTER.test(path) ||
    OUTPUT_NAME.test(path) ||
    GENERATED_PATH.test(path) ||
    (byStem.get(stem(path)) ?? []).some((source) => isMadeFrom(path, source)) ||
    existsOnDisk(root, `${path}.map`) ||
    hasToolHeader(root, path);
}

function isMadeFrom(path: string, source: string): boolean {
  // Builds write beside a source folder. Inside one, they write only next to the file that they compile.
  const isBeside = posix.dirname(path) === posix.dirname(source);
  if (/(^|\/)src\//.test(path) && !isBeside && !/(^|\/)(dist|build|out)\//.test(path)) return false;
  if (COMPILED.some(([output, input]) => output.test(path) && input.test(source))) return true;
  // A copy, or a file transpiled within its language, keeps its path below the source folder.
  const below = /(?:^|\/)(?:src|source|public|static|assets)\/(.+)$/.exec(source)?.[1] ?? source;
  const sameKind = path.replace(/\.([cm]js|d\.ts)$/, '.js');
  return [path, sameKind].some(
    (name) => name.endsWith(`/${below}`) && (below !== source || /(^|\/)(dist|build|out)\//.test(path)),
  );
}

function hasToolHeader(root: string, path: string): boolean {
  const head = Buffer.alloc(2000);
  try {
    const file = openSync(diskPath(root, path), 'r');
    const text = head.subarray(0, readSync(file, head)).toString();
    closeSync(file);
    const isProgram = text.startsWith('\x7fELF');
    return isProgram || GENERATED_HEADER.test(text.slice(0, 500)) || /__esModule|__webpack_|^.{1000}/m.test(text);
  } catch {
    return false;
  }
}

function stem(path: string): string {
  return posix.basename(path).split('.')[0] ?? '';
}
