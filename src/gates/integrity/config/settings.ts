import type { Settings } from './values.ts';
import { put } from './values.ts';

/** Null for a text that does not parse. */
export async function readSettings(path: string, text: string): Promise<Settings | null> {
  const { readBlocks, readHooks, readObjectLiterals } = await import('./code.ts');
  try {
    if (/\.toml$/.test(path)) return flatten((await import('smol-toml')).parse(text));
    if (/\.ya?ml$/.test(path)) return flatten(await parseYaml(text));
    if (/(^|\/)package\.json$/.test(path)) return flatten(JSON.parse(text));
    if (/\.([cm]?[jt]s|jsonc?)$|\.(nyc|c8|mocha|eslint)rc$/.test(path)) return readObjectLiterals(text);
    if (/\.(xml|\w+proj|props|targets|runsettings)$/.test(path)) return readXml(text);
    if (/\.(ini|cfg|properties)$|\.(coveragerc|flake8)$/.test(path)) return readIni(text);
    if (/\.py$/.test(path)) return readHooks(text);
    if (/(\.rspec|maven\.config)$/.test(path)) return new Map([['args', [text.replace(/^\s*#.*/gm, '')]]]);
    return readBlocks(text, !/\.gradle(\.kts)?$/.test(path));
  } catch {
    return null;
  }
}

export async function parseYaml(text: string): Promise<unknown> {
  return (await import('yaml')).parse(text, { merge: true, logLevel: 'error' });
}

function flatten(value: unknown, key = '', into: Settings = new Map()): Settings {
  if (Array.isArray(value)) {
    if (value.length === 0) into.set(key, []);
    for (const item of value) flatten(item, key, into);
  } else if (value && typeof value === 'object') {
    for (const [name, item] of Object.entries(value)) flatten(item, key ? `${key}.${name}` : name, into);
  } else put(into, key, String(value));
  return into;
}

function readIni(text: string): Settings {
  const settings: Settings = new Map();
  let section = '';
  let key = '';
  for (const line of text.split(/\r?\n/)) {
    if (/^\s*([#;]|$)/.test(line)) continue;
    const header = /^\[(.*)\]/.exec(line);
    const pair = /^([^\s=:][^=:]*)[=:](.*)/.exec(line);
    if (header) section = `${header[1]}.`;
    else if (pair) key = section + pair[1]?.trim();
    const value = header ? '' : (pair?.[2] ?? line).replace(/\s#.*/, '').trim();
    if (value) put(settings, key, /^(true|false)$/i.test(value) ? value.toLowerCase() : value);
  }
  return settings;
}

/** A Maven plugin goes by its artifactId, and an attribute is a key below its element. */
function readXml(text: string): Settings {
  const settings: Settings = new Map();
  const open: string[] = [];
  const source = text.replace(/<!--[\s\S]*?-->|<\?[\s\S]*?\?>/g, '').replace(/<!\[CDATA\[|\]\]>/g, '');
  for (const match of source.matchAll(/<(\/?)([\w:.-]+)((?:"[^"]*"|'[^']*'|[^<>"'])*)>([^<]*)/g)) {
    const [, closing, name = '', attributes = '', content = ''] = match;
    if (closing) {
      open.pop();
      continue;
    }
    const plugin = name === 'plugin' && /<artifactId>\s*([^<\s]*)/.exec(source.slice(match.index))?.[1];
    open.push(plugin || name);
    for (const [, attribute, , value = ''] of attributes.matchAll(/([\w:]+)\s*=\s*(["'])(.*?)\2/g)) {
      put(settings, `${open.join('.')}.${attribute}`, value);
    }
    if (attributes.endsWith('/')) open.pop();
    else if (content.trim()) put(settings, open.join('.'), content.trim().replace(/\s+/g, ' '));
  }
  return settings;
}
