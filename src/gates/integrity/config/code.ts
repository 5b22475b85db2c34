import { CODE, put, type Settings } from './values.ts';

const STRING = String.raw`"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`;
const JS = new RegExp(
  String.raw`\/\/.*|\/\*[\s\S]*?\*\/|${STRING}|\x60[^\x60]*\x60|(?<=[:,[(=]\s*)\/(?:\\.|[^/\\\n])+\/\w*|-?[\w$.]+|\S`,
  'g',
);
const GRADLE = new RegExp(String.raw`\/\/.*|\/\*[\s\S]*?\*\/|${STRING}|\d[\d.]*\d|\w+|\n|\S`, 'g');
const RUBY = new RegExp(String.raw`#.*|${STRING}|\d[\d.]*\d|\w+|\n|\S`, 'g');

/** The properties of every object literal in JavaScript, TypeScript or JSON with comments. Nothing is run. */
export function readObjectLiterals(text: string): Settings {
  const tokens = (text.match(JS) ?? []).filter((token) => !/^\/[/*]/.test(token));
  const settings: Settings = new Map();
  const constants = new Map<string, string>();
  const frames: { opener: string; base: string; key: string }[] = [{ opener: '', base: '', key: '' }];
  tokens.forEach((token, at) => {
    const frame = frames.at(-1) as (typeof frames)[number];
    if (/^[{[(]$/.test(token)) frames.push({ opener: token, base: frame.key, key: frame.key });
    else if (/^[}\])]$/.test(token)) frames.length = Math.max(1, frames.length - 1);
    else if (token === ',' || token === ';') frame.key = frame.base;
    else if (frame.opener === '{' && tokens[at + 1] === ':' && /^[{,]$/.test(tokens[at - 1] ?? '')) {
      frame.key = [frame.base, unquote(token)].filter(Boolean).join('.');
      if (tokens[at + 2] === '[' && tokens[at + 3] === ']') settings.set(frame.key, []);
    } else if (token === ':') return;
    else if (frame.key) {
      const value = constants.get(token) ?? token;
      const literal = frame.opener !== '(' && /^(["'/].|`[^$]*$|-?\d|true$|false$)/.test(value);
      put(settings, frame.key, literal ? unquote(value) : CODE + unquote(value));
    } else if (tokens[at - 1] === '=' && /^["'\d]/.test(token)) constants.set(tokens[at - 2] as string, token);
    else if (/^process\.exit/.test(token)) put(settings, 'code', token + tokens.slice(at + 1, at + 3).join(''));
  });
  return settings;
}

/** Gradle or Ruby. A statement's key is the words of its blocks and its own; its values are its literals. */
export function readBlocks(text: string, ruby: boolean): Settings {
  const settings: Settings = new Map();
  const blocks: string[] = [];
  let words: string[] = [];
  let values: string[] = [];
  let previous = '';
  const flush = (): void => {
    const key = [...blocks, ...words].filter(Boolean).join('.');
    if (words.length + values.length > 0) for (const value of values.length ? values : ['']) put(settings, key, value);
    [words, values] = [[], []];
  };
  for (const token of `${text}\n`.match(ruby ? RUBY : GRADLE) ?? []) {
    if (ruby ? token.startsWith('#') : /^\/[/*]/.test(token)) continue;
    if (token === '{' || (ruby && token === 'do')) {
      blocks.push([...words, ...values].join('.'));
      [words, values] = [[], []];
    } else if (token === '}' || (ruby && token === 'end')) {
      flush();
      blocks.pop();
    } else if (token === ';' || (token === '\n' && !/^[,([=]$/.test(previous))) {
      if (ruby && /^(if|unless|def|class|module|begin|case)$/.test(words[0] ?? ''))
        blocks.push(words.splice(0).join('.'));
      flush();
    } else if (/^(["'].|\d|true$|false$)/.test(token)) values.push(unquote(token));
    else if (/^\w/.test(token) && !/^(set|toBigDecimal|BigDecimal|listOf|FileList)$/.test(token)) words.push(token);
    previous = token;
  }
  return settings;
}

/** The hooks, ignore lists and automatic skips in a conftest.py. Fixtures are left out. */
export function readHooks(text: string): Settings {
  const settings: Settings = new Map();
  const source = text.replace(
    new RegExp(String.raw`"""[\s\S]*?"""|'''[\s\S]*?'''|(${STRING})|#.*`, 'g'),
    (_, string?: string) => (string ? `"${string.slice(1, -1)}"` : ''),
  );
  for (const block of source.replace(/^(@.*)\r?\n/gm, '$1 ').split(/\n(?=[^\s)\]}])/)) {
    const code = block.replace(/\s+/g, '').replace(/,([)\]}])/g, '$1');
    const hook = /^(?:@.* )?def (pytest_(?!addoption|report_header|generate_tests|configure\b)\w+)/.exec(block)?.[1];
    if (hook) put(settings, hook, code);
    else if (/\bcollect_ignore/.test(block) && !/^(if|try|el)/.test(block)) {
      for (const [, path = ''] of block.matchAll(/"(.*?)"/g)) put(settings, 'collect_ignore', path);
    } else if (/\bcollect_ignore/.test(block)) put(settings, 'conditional_ignore', code);
    else if (/^(pytest\.(skip|exit)|(sys\.|os\._)exit)\(|autouse=True.*pytest\.(skip|xfail)\(/.test(code)) {
      put(settings, 'pytest_skip', code);
    }
  }
  return settings;
}

function unquote(token: string): string {
  return /^["'`]./s.test(token) ? token.slice(1, -1).replace(/\\([\\"'/])/g, '$1') : token;
}
