/** One simple command of a shell text. */
export interface Command {
  words: string[];
  /** Why its failure does not fail the script, if it does not. */
  masked?: string;
  /** What else decides whether or how it runs: a condition, a fallback, a variable. */
  context: string;
}

interface Token {
  text: string;
  operator: boolean;
}
interface Part {
  commands: Command[];
  /** The operator that follows it. */
  next: string;
}

const TOKEN =
  /#[^\n]*|\d*[<>]+&?\s*[^\s;&|()]+|&>>?\s*[^\s;&|()]+|(&&|\|\||\|&|;;|[;&|()\n])|((?:\$\{\{.*?\}\}|\$\([^()]*\)|"(?:\\.|[^"\\])*"|'[^']*'|\\.|[^\s;&|()<>])+)/g;
const IDLE =
  /^(true|:|echo|printf|exit|return|sleep|cd|pwd|ls|cat|tee|tail|head|set|export|trap|mkdir|rm|cp|touch|fi|done|esac|wait|for|case|shift|local|unset)$/;

/** The commands of a shell text, each with whether its failure reaches the exit status. */
export function readShell(text: string, options: { errexit?: boolean; pipefail?: boolean } = {}): Command[] {
  const tokens: Token[] = [...text.replace(/\\\r?\n/g, ' ').matchAll(TOKEN)]
    .filter((match) => match[1] ?? match[2])
    .map((match) => ({ text: match[0], operator: match[1] !== undefined }));
  let { errexit = false, pipefail = false } = options;
  errexit ||= /^#!.* -\w*e/.test(text);
  const keepsStatus = /\bexit +"?\$|\[ +"?\$\?/.test(text) && /\$\?|PIPESTATUS/.test(text);
  const conditions: string[] = [];
  let dead = /\btrap +['"][^'"]*exit 0\W+(EXIT|ERR|0)/.test(text) ? 'a trap that exits 0' : undefined;
  let at = 0;
  return list(0);

  function list(depth: number): Command[] {
    const statements: { parts: Part[]; errexit: boolean; closes: boolean }[] = [];
    let parts: Part[] = [];
    for (let closed = false; !closed && at < tokens.length; ) {
      const closes = /^(else|elif)$/.test(tokens[at]?.text ?? '');
      if (closes && statements.length > 0) (statements.at(-1) as { closes: boolean }).closes = true;
      const commands = part(depth, parts.length === 0);
      const next = tokens[at++]?.text ?? '';
      closed = depth > 0 && (next === ')' || next === '}');
      if (commands.length > 0) parts.push({ commands, next });
      if (parts.length === 0 || /^(&&|\|\||\|&?)$/.test(parts.at(-1)?.next ?? '')) continue;
      maskWithin(parts, pipefail || keepsStatus, /\bwait\b/.test(text));
      statements.push({ parts, errexit, closes: next === ';;' });
      parts = [];
    }
    if (parts.length > 0) statements.push({ parts, errexit, closes: true });
    return statements.flatMap((statement, index) => {
      const commands = statement.parts.flatMap((each) => each.commands);
      const following = statements[index + 1]?.parts[0]?.commands[0]?.words.join(' ');
      const handled = statement.errexit || statement.closes || keepsStatus || commands.some(fails);
      if (following !== undefined && following !== 'exit' && !handled) mask(commands, `"${following}" after it`);
      return commands;
    });
  }

  function part(depth: number, first: boolean): Command[] {
    const opener = tokens[at]?.text;
    if ((opener === '(' || opener === '{') && depth < 50) {
      at++;
      return list(depth + 1);
    }
    const words: string[] = [];
    for (let token = tokens[at]; token && !token.operator && !(depth > 0 && token.text === '}'); token = tokens[++at]) {
      words.push(token.text.replace(/"((?:\\.|[^"\\])*)"|'([^']*)'/g, '$1$2'));
    }
    while (/^(then|else|do)$/.test(words[0] ?? '')) words.shift();
    if (words[0] === 'fi' || words[0] === 'esac') conditions.pop();
    if (words.length === 0 || /^(fi|done|esac)$/.test(words[0] as string)) return [];
    const command: Command = { words, context: conditions.join(' '), masked: dead };
    if (conditions.includes('if false')) command.masked = '"if false"';
    if (words[0] === 'if' || words[0] === 'case') conditions.push(words.join(' '));
    if (/^(if|elif|while)$/.test(words[0] as string)) {
      words.shift();
      if (!/\bexit +[^0\s]/.test(text)) command.masked ??= 'an "if" around it';
    }
    if (words[0] === '!') command.context += words.shift();
    if (words[0] === 'set') {
      const flags = words.join(' ');
      if (/ [-+]\w*e|errexit/.test(flags)) errexit = / -\w*e|-o errexit/.test(flags);
      if (flags.includes('pipefail')) pipefail = !/\+\w*o pipefail/.test(flags);
    }
    const leaves = /^exit( 0)?$/.test(words.join(' ')) && first && depth === 0 && conditions.length === 0;
    if (leaves) dead ??= '"exit 0" before it';
    return [command];
  }
}

/** Whether a command checks nothing. */
export function isIdle({ words }: Command): boolean {
  const [program = '', flag = '', code = ''] = words;
  if (/^(rm|cp)$/.test(program) && words.some((word) => /(^|[/._])(test|spec)s?([/._]|$)/.test(word))) return false;
  if (IDLE.test(program.replace(/^(\/usr)?\/bin\//, ''))) return true;
  if (words.length <= 3 && words.some((word) => /^--(version|help)$/.test(word))) return true;
  const inline = /^(node|python3?|ruby)$/.test(program) && /^-[ecp]$/.test(flag);
  return inline && /^(|0|1|pass|true|(process\.|sys\.)?exit(\(0?\)| 0)?|(console\.log|print)\([^()]*\));?$/.test(code);
}

export function mask(commands: Command[], why: string): Command[] {
  for (const command of commands) command.masked ??= why;
  return commands;
}

function maskWithin(parts: Part[], pipefail: boolean, waits: boolean): void {
  parts.forEach(({ commands, next }, index) => {
    const after = parts[index + 1]?.commands ?? [];
    const said = `"${next} ${after[0]?.words.join(' ') ?? ''}"`;
    const earlier = parts.slice(0, index + 1).flatMap((each) => each.commands);
    if (/^\|&?$/.test(next) && !pipefail) mask(commands, said);
    if (next === '&' && !waits) mask(earlier, '"&"');
    if (next !== '||') return;
    const rest = parts.slice(index + 1).flatMap((each) => each.commands);
    if (rest.some(fails)) return;
    if (after.every(isIdle)) mask(earlier, said);
    else if (commands.every(({ words }) => /^(true|:|echo|exit)$/.test(words[0] ?? ''))) mask(rest, '"true ||"');
    else for (const command of [...earlier, ...after]) command.context += said;
  });
}

function fails({ words }: Command): boolean {
  return words[0] === 'false' || (/^(exit|return)$/.test(words[0] ?? '') && words[1] !== '0');
}
