import { commandLines } from '../../system/shell-lines.ts';
import { bareText, codeSpans, literalSpans, withoutNotes } from '../inline.ts';

// Decides which code in a "Quality gates" section is a command to run. Doubtful code is not run.

export interface Picked {
  label: string;
  commands: string[];
}

/** Code spans with only "and", "then" or a comma between them. */
interface Run {
  codes: string[];
  start: number;
  end: number;
}

const PROGRAMS =
  'npm npx pnpm yarn bun bunx deno node make just task cargo go python3? pytest uv poetry tox ruff mypy sh bash cd tsc ' +
  'eslint biome vitest jest mvn gradle dotnet bundle rake rspec composer php mix swift flutter docker';
const RUNNABLE = new RegExp(
  `^(?:\\w+=\\S* +)*(?:(?:${PROGRAMS.replaceAll(' ', '|')})(?: |$)|\\./|\\S+\\.(?:sh|mjs)(?: |$))`,
);
const DATA = /^-|^\S+\.(?:json|ya?ml|toml|md|lock|xml)$|^(?!\.\/)\S+\.[jt]sx?$|^\S+\/$/;
const JOINER = /^[\s*]*(?:[,;+]|&&?|[,;]?\s*(?:and then|and|then|e))[\s*]*$/i;
const PASSES =
  /\b(?:pass(?:es|ing|am?|ar)?|succeeds?|green|clean(?:ly)?|exits?|(?:no|zero|without) (?:\w+ )?errors)\b/i;
const FORBIDS =
  /(?:\b(?:never|not|avoid|nunca|não)|n['’]t)\s+(?:(?:ever|to|be)\s+)*(?:run(?:ning)?|execut\w+|us(?:e|ing)|call|invoke|rod[ea]r?)\b|\b(?:forbidden|prohibited|banned|disallowed|not allowed|proibido)\b(?!\s+\p{L})/iu;
// "Run" as an instruction, unlike in "only the admin may run".
const ORDER = /(?:^|[,:–—-]|\*\*|\b(?:and|then|always|must|also))[\s*]*(?:runs?|execute|command|rodar?):?\s*$/i;
const NEGATION = /\b(?:no|none|not|never|nobody)\b/i;
const DEMAND = /^[\s*]*(?:must|should|reports|completes|finishes|returns|(?:has|finds|shows) (?:no|zero)|with no)\b/i;
const DENIED_BEFORE = /\b(?:no|not|never|avoid|without|instead of|rather than|nunca|não)[\s:*]*$/i;
const DENIED_AFTER =
  /^\W*(?:(?:must|should|may|is|are) (?:never|not) (?:to )?(?:be )?(?:run|executed|used|allowed)|(?:is |are )?(?:forbidden|prohibited|banned)\b(?!\s+\p{L})|(?:never|do not|don['’]t) (?:run|execute)(?: (?:it|this|that|these|on|against)\b|\W*$))/iu;

/** The commands of a bullet or a table row, which may also quote a name, a file or a flag. */
export function pick(bullet: string): Picked | null {
  const text = bullet.replace(/^\[[ xX]\]\s+/, '').replace(/\s*\n\s*/g, ' ');
  const runs = runsIn(text).filter((run) => !isDenied(text, run));
  const scored = runs.map((run) => ({ run, ...judge(text, run, runs.length > 1) }));
  const [best] = scored.filter(({ score }) => score > 0).toSorted((a, b) => b.score - a.score);
  if (!best) return null;
  const commands = scored.filter((one) => one === best || one.mustPass).flatMap((one) => one.commands);
  return { label: commands.length > 1 ? '' : labelOf(text.slice(0, best.run.start)), commands };
}

/** A fence is one command, since a line may set up the next. Null if it is not shell. */
export function fenced(code: string, isLabelled: boolean): string | null {
  const language = /^\s*(?:`{3,}|~{3,})[ \t]*([\w-]*)/.exec(code)?.[1] ?? '';
  const isShell = /^(?:sh|bash|zsh|shell|console|shell-?session)$/i.test(language);
  if (!isShell && !/^(?:|text|txt)$/i.test(language)) return null;
  const lines = code.split('\n').flatMap((line) => (/^\s*(?:```|~~~)/.test(line) ? [] : line.trim()));
  const isSession = lines.some((line) => line.startsWith('$ '));
  const typed = lines.filter(
    (line, at) => !isSession || /^\$ /.test(line) || /(?:\\|&&|\|)$/.test(lines[at - 1] ?? ''),
  );
  const commands = commandLines(typed.map((line) => line.replace(/^\$ /, '')).join('\n'));
  if (!commands[0] || !(isShell || isLabelled || RUNNABLE.test(commands[0]))) return null;
  if (commands.length === 1) return commands[0];
  if (commands.some((line) => /(?:\b(?:do|then|in)|[{(&;])$|<</.test(line))) return ['set -e', ...commands].join('\n');
  // Bare, `b || true` would also excuse the failure of the line before it.
  return commands.map((line) => (/\|\||;/.test(line) ? `{ ${line}; }` : line)).join(' && ');
}

/** The code spans that look like commands, but for those that the text says not to run. */
export function mentioned(markdown: string): string[] {
  const text = markdown.replace(/\s*\n\s*/g, ' ');
  return runsIn(text).flatMap((run) => (isDenied(text, run) ? [] : run.codes.filter(isRunnable)));
}

export function isRunnable(code: string): boolean {
  return RUNNABLE.test(code);
}

/** As in "Never run these:". */
export function forbids(text: string): boolean {
  return FORBIDS.test(bareText(text));
}

export function labelOf(before: string): string {
  const bold = /^(\*\*|__)(.+?)\1/.exec(before)?.[2];
  const label = withoutNotes(bareText(bold ?? before)).split(/:(?: |$)| [–—-](?: |$)/)[0] ?? '';
  return /^run$/i.test(label) ? '' : label;
}

function runsIn(text: string): Run[] {
  const runs: Run[] = [];
  for (const { start, end } of literalSpans(text).filter((span) => span.kind === 'code')) {
    const code = codeSpans(text.slice(start, end))[0]?.replace(/^\$ /, '') ?? '';
    const last = runs.at(-1);
    if (last && JOINER.test(text.slice(last.end, start))) Object.assign(last, { end, codes: [...last.codes, code] });
    else runs.push({ codes: [code], start, end });
  }
  return runs;
}

function isDenied(text: string, { start, end }: Run): boolean {
  const [before, after] = [sentenceBefore(text, start), text.slice(end)];
  // In "`a`; never run `b`", only b is forbidden.
  return forbids(before) || DENIED_BEFORE.test(before) || DENIED_AFTER.test(after.replace(/`.*/, 'code'));
}

function sentenceBefore(text: string, offset: number): string {
  return text
    .slice(0, offset)
    .replace(/`[^`]*`/g, 'code')
    .replace(/^.*[.;] /, '');
}

function judge(text: string, run: Run, hasRivals: boolean): { score: number; commands: string[]; mustPass: boolean } {
  const [before, after] = [text.slice(0, run.start), text.slice(run.end)];
  const sentence = sentenceBefore(text, run.start);
  const opens = /^\**$/.test(before);
  const setOff = opens || /(?:[:–—→-]|\*\*)[\s*]*$/.test(before);
  const closed = /^[\s*]*(?:$|[:;.,(–—-])/.test(after);
  const isAside = hasRivals && before.lastIndexOf('(') > before.lastIndexOf(')');
  const isConditional = /^\W*(?:if|when|unless|to|se)\b/i.test(sentence);
  const isDetail = /[–—] .*`/.test(before);
  const introduced = ORDER.test(sentence) && !NEGATION.test(sentence.replace(/^.*[:–—]\s(?=\S)/, '')) && !isDetail;
  const passes = PASSES.test(after.split(/[`;]|\. /)[0] ?? '') && !isDetail;
  const isMeans =
    /(?:\b(?:with|via|using|by|com)|\()\s*$/i.test(before) &&
    (PASSES.test(sentence) || /^\s*\S+(?: \S+)? (?:via |\()$/.test(sentence));

  const codes = run.codes.filter((code) => code && !DATA.test(code));
  const known = codes.filter(isRunnable);
  // An unknown word that opens a bullet may be a label, or the thing that a rule is about.
  const isSubject = opens && (/^\**\s*(?::|[–—-]\s*`)/.test(after) || NEGATION.test(after));
  const anyProgram = (setOff && (closed || (passes && known.length > 0)) && !isSubject) || introduced;
  const isLabel = opens && codes.length === 1 && !codes[0]?.includes(' ') && /^\**\s*[:–—-]\s*`/.test(after);
  const isInvoked =
    anyProgram || (setOff && !isDetail && (closed || !opens || DEMAND.test(after))) || passes || isMeans;
  const meant = isConditional || isLabel || !isInvoked ? [] : anyProgram ? codes : known;
  if (meant.length === 0) return { score: 0, commands: [], mustPass: false };
  const looks = (known.length > 0 ? 2 : 0) + (meant.some((code) => code.includes(' ')) ? 1 : 0);
  return {
    score: looks + (setOff && closed ? 4 : 2) - (isAside ? 2 : 0),
    commands: meant.some((code) => /^cd /.test(code)) ? [meant.join(' && ')] : meant,
    mustPass: passes && known.length > 0 && !isAside,
  };
}
