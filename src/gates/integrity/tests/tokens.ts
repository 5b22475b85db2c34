import type { Syntax } from './syntax.ts';

// Normalised tokens are joined by spaces, so a space inside a string is kept as another character.
const SPACE = '\u2420';
const STRING = /^(\w+_)?string(_literal)?$|^(char|character|rune)_literal$|^text_block$/;
const NUMBER = /^-?(\d[\d_]*\.?[\d_]*|\.\d+)(e[-+]?\d+)?$/i;
const LAYOUT = new Set([',', ';', '\n', '']);
const TYPES = new Set(['type_annotation', 'type_arguments']);
const WRAPPERS = /^(parenthesized|as|satisfies|non_null)_expression$/;
const WORDS = new Map(Object.entries({ True: 'true', False: 'false', None: 'null', nil: 'null' }));
const ESCAPES: Record<string, string> = { '\n': '\\n', '\t': '\\t' };

/** A node's tokens, free of comments, layout, separators, needless brackets and quote style. */
export function tokensOf(node: Syntax | undefined, tokens: string[] = []): string[] {
  if (!node || TYPES.has(node.type)) return tokens;
  if (isString(node)) tokens.push(`"${stringValue(node).replace(/\s/g, (space) => ESCAPES[space] ?? SPACE)}"`);
  else if (node.type === 'concatenated_string') {
    tokens.push(`"${node.named.map((part) => tokensOf(part).join('').slice(1, -1)).join('')}"`);
  } else if (node.children.length === 0) {
    const text = node.text.trim();
    if (node.role === 'key' && node.type === 'property_identifier') tokens.push(`"${text}"`);
    else if (node.type === 'shorthand_property_identifier') tokens.push(`"${text}"`, ':', text);
    else if (!LAYOUT.has(text)) tokens.push(word(text));
  } else if (WRAPPERS.test(node.type)) tokensOf(node.named[0], tokens);
  else if (node.type === 'parenthesized_statements') for (const child of node.named) tokensOf(child, tokens);
  else if (node.type === 'formal_parameters') for (const child of node.named) tokensOf(child, tokens);
  else for (const child of node.children) tokensOf(child, tokens);
  return tokens;
}

/** The tokens of one or more nodes as one string: the form of subjects, expected values and rows. */
export function norm(...nodes: (Syntax | undefined)[]): string {
  const tokens: string[] = [];
  for (const node of nodes) tokensOf(node, tokens);
  return tokens.join(' ');
}

export function isString(node: Syntax): boolean {
  return node.isNamed && STRING.test(node.type);
}

/** A string literal without its prefix and quotes. Any other node gives its text. */
export function stringValue(node: Syntax): string {
  if (!isString(node)) return node.text;
  const [, , inner] = /^[\w@$]*#*("""|'''|["'`])([\s\S]*)\1#*$/.exec(node.text) ?? [];
  return (inner ?? node.text).replace(/\\(["'`])/g, '$1').replaceAll('\r', '');
}

/** The expression inside brackets and casts. */
export function unwrap(node: Syntax): Syntax {
  const inner = WRAPPERS.test(node.type) || node.type === 'parenthesized_statements' ? node.named[0] : undefined;
  return inner ? unwrap(inner) : node;
}

export function isLiteral(token: string): boolean {
  return /^["\d]|^(true|false|null|undefined)$/.test(token);
}

export function isName(token: string): boolean {
  return /^[\p{L}_$@]/u.test(token) && !isLiteral(token);
}

/** Whether normalised tokens hold values only, and so are the same whatever the code under test does. */
export function isConstant(text: string): boolean {
  return text !== '' && !text.split(' ').some((token) => isName(token) || /^".*\{.+\}/.test(token));
}

/** Normalised tokens made fit for a message. */
export function display(text: string): string {
  const plain = text.replace(/ ?([.([]) ?| ([)\]:])/g, '$1$2').replaceAll(SPACE, ' ');
  return plain.length > 60 ? `${plain.slice(0, 59)}…` : plain;
}

function word(text: string): string {
  if (NUMBER.test(text) && text.length < 16) return String(Number(text.replaceAll('_', '')));
  return WORDS.get(text) ?? text.replace(/\s/g, SPACE);
}
