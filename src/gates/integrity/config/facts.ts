import picomatch from 'picomatch';

/** How a runner reads a pattern: as a path or glob, a regular expression, or the name of a class. */
export type Style = 'glob' | 'regex' | 'class';
export interface Pattern {
  text: string;
  style: Style;
}

/** What a config file or a command line says about a check. */
export interface Facts {
  /** Settings under which the check cannot fail. */
  off: string[];
  /** The least coverage that passes. */
  bars: Map<string, number>;
  /** A test file runs if it matches a pattern of every list. */
  includes: Map<string, Pattern[]>;
  excludes: Pattern[];
  /** Selections by name or tag. `drops` is set when what matches is left out. */
  filters: { text: string; value: string; drops: boolean }[];
  /** Every other setting. */
  rest: string[];
}

export function noFacts(): Facts {
  return { off: [], bars: new Map(), includes: new Map(), excludes: [], filters: [], rest: [] };
}

export function addIncludes(facts: Facts, key: string, texts: string[], style: Style): void {
  const patterns = facts.includes.get(key) ?? [];
  for (const text of texts) {
    if (text.startsWith('!')) facts.excludes.push({ text: text.slice(1), style });
    else patterns.push({ text, style });
  }
  if (patterns.length > 0 || texts.length === 0) facts.includes.set(key, patterns);
}

export function addFilter(facts: Facts, key: string, value: string): void {
  const drops = /invert|exclu|skip|deselect/i.test(key) || /^\(?(not |[~!])|!=|!~/.test(value);
  facts.filters.push({ text: `${key} ${value}`.trim(), value, drops });
}

/** Whether a test file runs. The path is relative to the config's folder. */
export function selector({ includes, excludes }: Facts): (path: string) => boolean {
  // A pattern that is computed may match anything.
  const known = [...includes.values()].filter((list) => !list.some(({ text }) => /^`|\$[\w{(]|\{posargs/.test(text)));
  const wanted = known.map((list) => list.map(matcher));
  const unwanted = excludes.map(matcher);
  return (path) => wanted.every((list) => list.some((is) => is(path))) && !unwanted.some((is) => is(path));
}

function matcher({ text, style }: Pattern): (path: string) => boolean {
  const literal = /^\/(.+)\/[a-z]?$/.exec(text)?.[1];
  if (style === 'regex' || (literal && /[\\$|]/.test(literal))) {
    try {
      const regex = new RegExp(style === 'regex' ? text.replace(/^<rootDir>\/?/, '^/') : (literal as string));
      return (path) => regex.test(`/${path}`) || regex.test(path);
    } catch {
      // It is not a valid regular expression, so it is read as a glob.
    }
  }
  let glob = text.replaceAll('\\', '/').replace(/^(<rootDir>|\.)(\/|$)|\/?\.\.\.$|\/$|::.*/g, '');
  if (style === 'class')
    glob = glob
      .replace(/\.(java|class|kt)$|#.*/, '')
      .replace(/\.\*$/, '*')
      .replaceAll('.', '/');
  if (glob === '') return () => true;
  const is = picomatch([glob, `${glob}/**`, `**/${glob}`, `**/${glob}/**`], { dot: true });
  return (path) => `${path}/`.startsWith(`${glob}/`) || is(style === 'class' ? path.replace(/\.\w+$/, '') : path);
}
