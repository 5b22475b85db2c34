import { parserFor } from '../tests/parser.ts';
import type { Syntax } from '../tests/syntax.ts';

/** One simple command of a shell text. */
export interface Command {
  words: string[];
  /** Why its failure does not fail the script, if it does not. */
  masked?: string;
  /** What else decides whether or how it runs: a condition, a fallback, a variable. */
  context: string;
  inLoop?: boolean;
  inSubshell?: boolean;
}

/** One operand of `&&`, `||` or `|`. */
interface Part {
  commands: Command[];
  /** The operator that follows it. */
  next: string;
}

/** The placeholders of CI files, justfiles and tox, which are not shell syntax. */
const PLACEHOLDER = /\$?\{\{.*?\}\}|(?<!\$)\{[\w[][^{}\n]*\}/g;
const CHAIN = /^(list|pipeline|redirected_statement|heredoc_redirect)$/;
const BLOCK = /^(subshell|compound_statement|do_group|else_clause|ERROR)$/;
const CONDITIONAL = /^(if_statement|elif_clause|while_statement|case_statement|case_item)$/;
const REDIRECT = /^(file_redirect|file_descriptor|herestring_redirect|heredoc_(start|body|end))$/;
const IDLE =
  /^(true|:|echo|printf|exit|return|sleep|cd|pwd|ls|cat|tee|tail|head|set|export|trap|mkdir|rm|cp|touch|fi|done|esac|wait|for|case|shift|local|unset)$/;

/** The commands of a shell text, each with whether its failure reaches the exit status. */
export async function readShell(
  script: string,
  options: { errexit?: boolean; pipefail?: boolean } = {},
): Promise<Command[]> {
  const text = script.replaceAll('\r\n', '\n').replaceAll('\\\n', ' ');
  const { root } = (await parserFor('bash'))(`${text.replace(PLACEHOLDER, ({ length }) => '_'.repeat(length))}\n`);
  let { errexit = false, pipefail = false } = options;
  errexit ||= /^#!.* -\w*e/.test(text);
  const keepsStatus = /\bexit +"?\$|\[ +"?\$\?/.test(text) && /\$\?|PIPESTATUS/.test(text);
  const waits = /\bwait\b/.test(text);
  const exitsWithFailure = /\bexit +[^0\s]/.test(text);
  let alwaysPasses = /\btrap +['"][^'"]*exit 0\W+(EXIT|ERR|0)/.test(text) ? 'a trap that exits 0' : undefined;
  return block(root.type === 'program' ? root.children : [root]);

  /** Without `set -e`, only the last statement of a block decides its status. */
  function block(nodes: Syntax[]): Command[] {
    const statements = nodes.flatMap((node, at) => {
      if (!node.isNamed) return [];
      const parts = partsOf(nodes[at + 1]?.type === '&' ? nodes.slice(at, at + 2) : [node]);
      maskWithin(parts, pipefail || keepsStatus, waits);
      return { commands: parts.flatMap((part) => part.commands), errexit };
    });
    return statements.flatMap(({ commands, errexit }, at) => {
      const following = statements[at + 1]?.commands[0]?.words.join(' ');
      const handled = errexit || keepsStatus || commands.some(fails);
      return following === undefined || following === 'exit' || handled
        ? commands
        : mask(commands, `"${following}" after it`);
    });
  }

  function partsOf(nodes: Syntax[], parts: Part[] = []): Part[] {
    for (const node of nodes) {
      const last = parts.at(-1);
      if (CHAIN.test(node.type)) partsOf(node.children, parts);
      else if (REDIRECT.test(node.type)) last?.commands.at(-1)?.words.push(...wordsOf(node));
      else if (node.isNamed) parts.push({ commands: commandsOf(node), next: '' });
      else if (last && /^[&|]+$/.test(node.type)) last.next = node.type;
    }
    return parts;
  }

  function commandsOf(node: Syntax): Command[] {
    if (BLOCK.test(node.type)) return block(node.children);
    if (CONDITIONAL.test(node.type)) return conditional(node);
    if (node.type === 'negated_command') return withContext(block(node.children), '!');
    const body = node.field('body');
    if (body) return block([body]);
    const words = wordsOf(node);
    const command: Command = { words, context: '', masked: alwaysPasses };
    for (let outer = node.parent; outer; outer = outer.parent) {
      if (outer.type === 'do_group') command.inLoop = true;
      if (outer.type === 'subshell') command.inSubshell = true;
    }
    const line = words.join(' ');
    if (words[0] === 'set') {
      if (/ [-+]\w*e|errexit/.test(line)) errexit = / -\w*e|-o errexit/.test(line);
      if (line.includes('pipefail')) pipefail = !/\+\w*o pipefail/.test(line);
    }
    if (/^exit( 0)?$/.test(line) && startsTopStatement(node)) alwaysPasses ??= '"exit 0" before it';
    return [command];
  }

  function conditional({ type, children }: Syntax): Command[] {
    const bodyAt = children.findIndex((child) => /^(then|in|\)|do_group)$/.test(child.type));
    const head = children.slice(0, Math.max(0, bodyAt));
    const test = type.startsWith('case_') ? [] : block(head);
    if (!exitsWithFailure) mask(test, 'an "if" around it');
    const rest = children.slice(head.length);
    const isBranch = (child: Syntax): boolean => /^(elif_clause|else_clause|case_item)$/.test(child.type);
    const body = [...block(rest.filter((child) => !isBranch(child))), ...rest.filter(isBranch).flatMap(commandsOf)];
    const condition = head
      .filter((child) => child.type !== ';')
      .flatMap(wordsOf)
      .join(' ');
    return [...test, ...withContext(condition === 'if false' ? mask(body, '"if false"') : body, condition)];
  }

  function wordsOf(node: Syntax): string[] {
    // In `pytest > log -q`, the grammar takes `-q` for a second destination.
    if (REDIRECT.test(node.type))
      return node.children
        .filter(({ role }) => role === 'destination')
        .slice(1)
        .flatMap(wordsOf);
    if (/^(\w*command|\w+ary_expression|variable_assignments)$/.test(node.type)) return node.children.flatMap(wordsOf);
    return [text.slice(node.start, node.end).replace(/"((?:\\.|[^"\\])*)"|'([^']*)'/g, '$1$2')];
  }
}

function startsTopStatement({ parent, start }: Syntax): boolean {
  return !parent?.parent || (CHAIN.test(parent.type) && parent.start === start && startsTopStatement(parent));
}

function withContext(commands: Command[], context: string): Command[] {
  for (const command of commands) command.context = context + command.context;
  return commands;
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

/** Records why a failure of these commands would not fail the script. The first reason stays. */
export function mask(commands: Command[], why: string): Command[] {
  for (const command of commands) command.masked ??= why;
  return commands;
}

function maskWithin(parts: Part[], pipefail: boolean, waits: boolean): void {
  parts.forEach(({ commands, next }, index) => {
    const after = parts[index + 1]?.commands ?? [];
    const reason = `"${next} ${after[0]?.words.join(' ') ?? ''}"`;
    const earlier = parts.slice(0, index + 1).flatMap((each) => each.commands);
    if (/^\|&?$/.test(next) && !pipefail) mask(commands, reason);
    if (next === '&' && !waits) mask(earlier, '"&"');
    if (next !== '||') return;
    const rest = parts.slice(index + 1).flatMap((each) => each.commands);
    if (rest.some(fails)) return;
    if (after.every(isIdle)) mask(earlier, reason);
    else if (commands.every(({ words }) => /^(true|:|echo|exit)$/.test(words[0] ?? ''))) mask(rest, '"true ||"');
    else for (const command of [...earlier, ...after]) command.context += reason;
  });
}

function fails({ words }: Command): boolean {
  return words[0] === 'false' || (/^(exit|return)$/.test(words[0] ?? '') && words[1] !== '0');
}
