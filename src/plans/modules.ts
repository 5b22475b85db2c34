import { posix } from 'node:path';
import picomatch from 'picomatch';
import { unique } from '../system/text.ts';
import { flowText, withoutComments } from './inline.ts';
import { proseLines } from './lines.ts';
import { splitPaths } from './paths.ts';

const MANIFESTS = new Set(
  `package.json package-lock.json npm-shrinkwrap.json yarn.lock pnpm-lock.yaml pnpm-workspace.yaml bun.lock bun.lockb
  deno.json deno.jsonc deno.lock pyproject.toml setup.py setup.cfg pipfile pipfile.lock poetry.lock uv.lock pdm.lock
  environment.yml environment.yaml cargo.toml cargo.lock go.mod go.sum go.work go.work.sum gemfile gemfile.lock
  composer.json composer.lock pom.xml build.gradle build.gradle.kts settings.gradle settings.gradle.kts gradle.lockfile
  libs.versions.toml build.sbt packages.config packages.lock.json directory.packages.props package.swift
  package.resolved podfile podfile.lock pubspec.yaml pubspec.lock mix.exs mix.lock deps.edn project.clj stack.yaml
  vcpkg.json conanfile.txt conanfile.py build.zig.zon flake.lock`.split(/\s+/),
);
const MANIFEST_KINDS =
  /(?:^|\/)requirements(?:[-_./][\w.-]+)?\.(?:txt|in)$|-requirements\.txt$|\.(?:(?:cs|fs|vb)proj|gemspec|podspec|cabal)$/;
const SCHEMA =
  /(?:^|\/)(?:migrations?|db\/migrate|schemas?|prisma|drizzle|alembic|flyway|liquibase)(?:\/|$)|(?:^|[/._-])(?:schemas?|migrations?)\.[^/]+$|\.(?:sql|prisma|dbml)$/;
const FILES_NOTE = /(?<!\S)\((?:files?|modules?):((?:\([^()]*\)|[^()])*)\)/gi;
const FILES_LINE = /^(\s*(?:[-*+] +)?)[*_]{0,2}(?:files?|modules?)[*_]{0,2}:(?:[*_]{2}|[*_](?=\s|$))?(.*)/i;

/**
 * The Modules that a checklist task names in its markdown: as `(files: a.ts, b/)`, on a `Files:` line, or in the
 * bullets under an empty `Files:` line.
 */
export function namedModules(markdown: string): string[] {
  if (!/(?:file|module)s?[*_]*:/i.test(markdown)) return [];
  const lines = proseLines(withoutComments(markdown)).map((line) => line.text);
  const lists = [...flowText(lines.join(' ')).matchAll(FILES_NOTE)].map((match) => match[1] ?? '');
  let bulletsFrom = Infinity;
  for (const line of lines) {
    const [, lead = '', rest] = FILES_LINE.exec(line) ?? [];
    // A bullet may say what happens to its file: "Create: src/a.ts".
    const [, indent = '', bullet] = /^(\s*)[-*+] +(?!\[.\])(?:\w+: )?(.*)/.exec(line) ?? [];
    if (rest !== undefined) lists.push(rest);
    else if (bullet && indent.length >= bulletsFrom) lists.push(bullet);
    else if (line.trim()) bulletsFrom = Infinity;
    if (rest !== undefined) bulletsFrom = rest.trim() ? Infinity : lead.length;
  }
  const paths = lists.flatMap(splitPaths).map((path) => path.replace(/:\d+(?:-\d+)?$/, ''));
  return unique(paths.filter((path) => !/\s/.test(path) || /[/.]\w/.test(path)));
}

/** A task's text without its `(files: …)`. */
export function withoutFilesNote(text: string): string {
  return flowText(text.replace(FILES_NOTE, ''));
}

/** Whether a Module cell's file, folder or glob includes `path`. Both are relative to the app root. */
export function moduleCovers(module: string, path: string): boolean {
  const shape = shapeOf(module);
  const target = tidy(path);
  if (shape.path === '') return !/^(?:\.\.(?:\/|$)|\/)/.test(target);
  if (target === shape.path || target.startsWith(`${shape.path}/`)) return true;
  return shape.matches?.(target) ?? false;
}

/** Whether two modules could include the same file; true when unsure. Case is ignored, as on some file systems. */
export function modulesOverlap(a: string, b: string): boolean {
  const [left, right] = [shapeOf(a).segments, shapeOf(b).segments];
  for (let index = 0; ; index++) {
    const [x, y] = [left[index], right[index]];
    if (!x || !y || x.deep || y.deep) return true;
    if (x.text !== y.text && !segmentsMeet(x, y)) return false;
  }
}

/** A package manifest or lockfile. */
export function isManifest(path: string): boolean {
  const name = tidy(path).toLowerCase();
  const choice = /^(.*)\{([^{}]*)\}([^{}]*)$/.exec(name);
  const names = choice ? (choice[2] ?? '').split(',').map((option) => `${choice[1]}${option}${choice[3]}`) : [name];
  return names.some((candidate) => {
    const base = posix.basename(candidate);
    if (MANIFESTS.has(base) || MANIFEST_KINDS.test(candidate)) return true;
    // package*.json names a manifest, and *.json does not.
    const matches = /^\w/.test(base) ? shapeOf(base).matches : undefined;
    return matches !== undefined && [...MANIFESTS].some((manifest) => matches(manifest));
  });
}

/** A migration or a schema, or a folder of them. */
export function isSchema(path: string): boolean {
  return SCHEMA.test(tidy(path).toLowerCase());
}

type Matcher = (text: string) => boolean;

interface Segment {
  text: string;
  /** It may stand for several folders. */
  deep: boolean;
  matches?: Matcher;
}

interface Shape {
  path: string;
  segments: Segment[];
  matches?: Matcher;
}

const shapes = new Map<string, Shape>();

function shapeOf(module: string): Shape {
  let shape = shapes.get(module);
  if (!shape) {
    const path = tidy(module);
    const names = path === '' ? [] : path.split('/');
    const pattern = names.map(escapeRoutes).join('/');
    const segments = names.map((name) => ({
      text: name.toLowerCase(),
      deep: name.includes('**') || name.split(/[{(]/).length !== name.split(/[})]/).length,
      matches: isGlob(name) ? matcher([escapeRoutes(name)], true) : undefined,
    }));
    shape = { path, segments, matches: names.some(isGlob) ? matcher([pattern, `${pattern}/**`], false) : undefined };
    shapes.set(module, shape);
  }
  return shape;
}

function tidy(path: string): string {
  const normal = posix.normalize(path.trim().replaceAll('\\', '/').normalize('NFC')).replace(/(?<=.)\/$/, '');
  return normal === '.' ? '' : normal;
}

// Routers name files [id].tsx and folders [...slug] or (auth); a glob library reads these as patterns.
const ROUTE_PARAMETER = /^\[{1,2}(?:\.{3})?[\w=-]+\]{1,2}(?=\.|$)/;

function isGlob(name: string): boolean {
  return /[*?[{]|[@+!]\(/.test(name.replace(ROUTE_PARAMETER, ''));
}

function escapeRoutes(name: string): string {
  const literal = (text: string): string => text.replace(/[[\]()]/g, '\\$&');
  return name.replace(ROUTE_PARAMETER, literal).replace(/(?<![@+!*?])\([^()]*\)/g, literal);
}

function matcher(patterns: string[], nocase: boolean): Matcher | undefined {
  try {
    const matches = picomatch(patterns, { dot: true, nonegate: true, nocase });
    return (text) => matches(text);
  } catch {
    // An invalid glob is treated as a plain name.
    return undefined;
  }
}

function segmentsMeet(x: Segment, y: Segment): boolean {
  if (!x.matches || !y.matches) return Boolean(x.matches?.(y.text) || y.matches?.(x.text));
  const [a, b] = [x.text.split(/[@+!]\(|[*?[\]{}()]/), y.text.split(/[@+!]\(|[*?[\]{}()]/)];
  const [headA = '', headB = '', tailA = '', tailB = ''] = [a[0], b[0], a.at(-1), b.at(-1)];
  return (headA.startsWith(headB) || headB.startsWith(headA)) && (tailA.endsWith(tailB) || tailB.endsWith(tailA));
}
