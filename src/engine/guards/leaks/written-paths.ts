import { basename, resolve } from 'node:path';

/** A path that a tool call may have written. */
export interface WrittenPath {
  path: string;
  /** If it is a folder, so may everything in it. */
  recursive: boolean;
}

/** The agent CLIs' names for their shell tool. Their edit tools report the files that they write. */
const SHELL_TOOL = /^(?:Bash|bash|Shell|run_shell_command) /;
const READS_ONLY =
  /^(?:cat|ls|grep|rg|head|tail|wc|diff|cmp|stat|file|test|echo|printf|tree|du|nl|jq|find(?!.* -(?:delete|exec))|sed(?!.* -(?:\w*i|-in-place))|git(?: -C \S+)? (?:diff|log|show|status|grep|blame|ls-files))(?: |$)/;
const WRITES_LAST_ARGUMENT = ['cp', 'rsync', 'ln', 'install'];
const WRITES_FOLDERS = ['rm', 'mv', 'cp', 'rsync'];
/** Stands for a space in one of the roots, while the command is cut into words. */
const SPACE = '\0';

/**
 * The absolute paths that a shell tool call may write, judged by its text. Quotes are ignored, so that a path inside
 * `node -e "…"` or `sh -c '…'` is found too.
 */
export function writtenPaths(toolCall: string, startDir: string, roots: string[]): WrittenPath[] {
  if (!SHELL_TOOL.test(toolCall)) return [];
  const line = roots.reduce(
    (text, root) => text.replaceAll(root, root.replaceAll(' ', SPACE)),
    toolCall.replace(SHELL_TOOL, '').replaceAll('\\ ', SPACE),
  );
  const written: WrittenPath[] = [];
  let cwd = startDir;
  for (const command of line.split(/[;|&\n]+/)) {
    const [beforeRedirects = '', ...redirects] = command.split('>');
    const words = wordsOf(beforeRedirects);
    const [program = '', ...rest] = words;
    const args = rest.filter((word) => !word.startsWith('-'));
    const gitDir = program === 'git' && rest[0] === '-C' ? rest[1] : undefined;
    const absolute = (word: string): string => resolve(cwd, ...[gitDir ?? '', word].map(withSpaces));
    const add = (names: string[], recursive = false): void =>
      void written.push(...names.map((name) => ({ path: absolute(name), recursive })));

    add(redirects.flatMap((text) => wordsOf(text).slice(0, 1)));
    if (program === 'cd' || program === 'pushd') cwd = absolute(args[0] ?? '');
    else if (WRITES_LAST_ARGUMENT.includes(program)) {
      const target = args.at(-1) ?? '';
      const sources = args.slice(0, -1).map((source) => `${target}/${basename(source)}`);
      add([target]);
      add(sources, WRITES_FOLDERS.includes(program));
    } else if (!READS_ONLY.test(words.join(' '))) add(args, WRITES_FOLDERS.includes(program));
  }
  return written;
}

function wordsOf(text: string): string[] {
  return text.split(/[\s"'`=<(),:]+/).filter(Boolean);
}

function withSpaces(word: string): string {
  return word.replaceAll(SPACE, ' ');
}
