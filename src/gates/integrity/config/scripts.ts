import { basename } from 'node:path/posix';
import { parseYaml, readSettings } from './settings.ts';
import { type Command, mask, readShell } from './shell.ts';

/** A file's scripts by name. A file that is one script names it ''. */
export type Scripts = Map<string, Command[]>;

export const CI_FILE =
  /(^|\/)(\.github\/workflows\/[^/]+|\.github\/actions\/.+|\.gitlab-ci|\.circleci\/config|\.travis|azure-pipelines|bitbucket-pipelines|\.buildkite\/[^/]+|\.drone)\.ya?ml$/;
export const MAKE_FILE = /(^|\/)((GNU)?[mM]akefile|[jJ]ustfile|[^/]+\.mk)$/;
export const MANIFEST = /(^|\/)(package\.json|deno\.json|tox\.ini|pyproject\.toml|Taskfile\.ya?ml)$/;

export function isShell(path: string, text: string): boolean {
  return /\.(ba|z)?sh$/.test(path) || /^#!.*\b(ba|z|da)?sh\b/.test(text.slice(0, 80));
}

export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf('/') + 1);
}

/** A script between the `pre` and `post` scripts that npm runs around it. */
export function withHooks(scripts: Scripts, name: string): Command[] {
  if (!scripts.has(name)) return [];
  return (name ? [`pre${name}`, name, `post${name}`] : [name]).flatMap((each) => scripts.get(each) ?? []);
}

/** Null for a file that holds no scripts or does not parse. */
export async function readScripts(path: string, text: string): Promise<Scripts | null> {
  if (MAKE_FILE.test(path)) return readMakefile(text);
  if (CI_FILE.test(path))
    return parseYaml(text).then(
      async (root) => new Map([['', await steps(root, triggers(root))]]),
      () => null,
    );
  if (!MANIFEST.test(path)) return isShell(path, text) ? new Map([['', await readShell(text)]]) : null;
  const settings = await readSettings(path, text);
  if (!settings) return null;
  const scripts: Scripts = new Map();
  for (const [key, lines] of settings) {
    const found =
      /^(?:scripts|tasks|tool\.(?:poe\.tasks|taskipy\.tasks|pdm\.scripts|hatch\.envs\.\w+\.scripts))\.([^.]+)(?:\.(?:cmds?|shell))?$|^(testenv.*)\.commands$/.exec(
        key,
      );
    if (!found) continue;
    const commands = await recipe(lines.join('\n').replace(/\\\n/g, ' ').split('\n'));
    const ignored = ['ignore_outcome', 'ignore_error'].find((name) =>
      /^true$/i.test(settings.get(key.replace(/\w+$/, name))?.[0] ?? ''),
    );
    scripts.set(found[1] ?? (found[2] as string), ignored ? mask(commands, ignored) : commands);
  }
  if (basename(path) === 'package.json' && /no test specified/.test(settings.get('scripts.test')?.[0] ?? ''))
    scripts.delete('test');
  return scripts;
}

/** Lines that each run in a shell of their own. */
async function recipe(lines: string[]): Promise<Command[]> {
  const read = lines.map(async (line) => {
    const prefix = /^[\s@+-]*/.exec(line)?.[0] ?? '';
    const commands = await readShell(line.slice(prefix.length));
    return prefix.includes('-') ? mask(commands, 'a "-" before it') : commands;
  });
  return (await Promise.all(read)).flat();
}

async function readMakefile(text: string): Promise<Scripts> {
  const lines = text.replace(/\\\r?\n/g, ' ').split(/\r?\n/);
  const variables = new Map([['MAKE', 'make']]);
  for (const line of lines) {
    const [, name, operator, value = ''] = /^(?:export +)?([\w.]+) *([:?+]*)= *([^#]*)/.exec(line) ?? [];
    if (name) variables.set(name, `${operator === '+' ? (variables.get(name) ?? '') : ''} ${value}`.trim());
  }
  const expand = (line: string, depth = 0): string =>
    line.replace(/\$[({](\w+)[)}]/g, (all, name: string) =>
      depth < 4 && variables.has(name) ? expand(variables.get(name) as string, depth + 1) : all,
    );
  const rules = new Map<string, { needs: string[]; lines: string[] }>();
  let open: string[][] = [];
  for (const line of lines) {
    const rule = /^([^\s#:=][^#:=]*)::?(?![:=])([^#;]*)(?:;(.*))?/.exec(line);
    if (/^\s+\S/.test(line))
      for (const body of open)
        body.push(
          expand(line)
            .replace(/\$\((info|warning) [^)]*\)/g, '')
            .replaceAll('$$', '$'),
        );
    if (!rule) continue;
    open = words(rule[1]).map((target) => {
      const old = rules.get(target);
      // Of two recipes for one target, make runs the later.
      const body = rule[3] ? [expand(rule[3])] : [];
      const needs = [...(old?.needs ?? []), ...words(expand(rule[2] ?? ''))];
      const hasRecipe =
        rule[3] || /^\s+\S/.test(lines[lines.indexOf(line, old ? lines.indexOf(line) + 1 : 0) + 1] ?? '') || !old;
      rules.set(target, { needs, lines: hasRecipe ? body : old.lines });
      return rules.get(target)?.lines ?? body;
    });
  }
  const ignore = rules.get('.IGNORE')?.needs;
  const ignoresAll = ignore?.length === 0 || /(^| )(-i|--ignore-errors)\b/.test(variables.get('MAKEFLAGS') ?? '');
  const scripts: Scripts = new Map();
  for (const [target, { needs, lines: body }] of rules) {
    const calls = needs.filter((need) => rules.has(need)).map((need) => ({ words: ['make', need], context: '' }));
    const commands = [...calls, ...(await recipe(body))];
    if (!target.startsWith('.'))
      scripts.set(target, ignoresAll || ignore?.includes(target) ? mask(commands, 'make ignoring errors') : commands);
  }
  return scripts;
}

function words(text = ''): string[] {
  return text.split(/\s+/).filter(Boolean);
}

function triggers(root: unknown): string {
  const on = JSON.stringify((root as { on?: unknown } | null)?.on ?? 'push');
  return /push|pull_request|workflow_call|merge_group/.test(on) ? '' : 'not on a push';
}

/** The commands of a CI file, whatever its service. A job's conditions pass down to its steps. */
async function steps(node: unknown, inherited: string): Promise<Command[]> {
  if (!node || typeof node !== 'object') return [];
  const fields = node as Record<string, unknown>;
  const says = (key: string, value: RegExp): boolean =>
    value.test(String(fields[key]).replace(/^\$\{\{\s*|\s*\}\}$/g, ''));
  const off =
    ['continue-on-error', 'continueOnError', 'allow_failure', 'soft_fail'].find((key) => says(key, /^true$/)) ??
    ['if', 'condition', 'enabled'].find((key) => says(key, /^(false|0)( *&&|$)|&& *false$/)) ??
    ['when'].find((key) => says(key, /^(manual|never)$/));
  const conditions = ['if', 'rules', 'only', 'except', 'continue-on-error'].map((key) => fields[key] || '');
  const context = inherited + conditions.map((value) => (value ? JSON.stringify(value) : '')).join('');
  const byKey = Object.entries(fields).map(async ([key, value]) => {
    const lines = [value].flat();
    if (!/^(run|script|commands?|bash)$/.test(key) || lines.some((line) => typeof line === 'object'))
      return steps(value, context);
    const read = await readShell(lines.join('\n'), {
      errexit: true,
      pipefail: fields.shell === 'bash' || key === 'script',
    });
    return read.map((command) => ({ ...command, context: context + command.context }));
  });
  const commands = (await Promise.all(byKey)).flat();
  return off ? mask(commands, `"${off}: ${fields[off]}"`) : commands;
}
