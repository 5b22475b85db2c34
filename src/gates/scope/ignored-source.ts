import { posix } from 'node:path';
import { ignoredAmong } from '../../git/files/queries.ts';
import type { Repo } from '../../git/repo.ts';
import { changedAt, createdAt } from '../../git/snapshots/left-out.ts';
import { listFiles } from '../../git/snapshots/objects.ts';
import type { Change, Snapshot } from '../../git/snapshots/work-tree.ts';
import type { Finding } from '../../model/records.ts';
import { changedTexts } from '../changed-texts.ts';
import { finding } from '../findings.ts';
import type { GateInput } from '../gate.ts';
import type { FileChange } from '../integrity/flag.ts';
import type { Ownership } from '../ownership.ts';
import { builtFrom, isCode, isNamedBy, sensitivity } from './kinds.ts';

const DATA = /\.(json|ya?ml|toml|xml|md|txt|csv|svg)$/;

// Ignored on purpose: one person's settings and scratch files.
const PRIVATE_NAME = /(^|[/._-])(local|secrets?|private)[._-][^/]*$/i;
const PRIVATE_FOLDER =
  /^(\.[^/]+|te?mp|logs?|scratch)\/|(^|\/)(local|secrets?|private)\/[^/]*(local|secret|private)[^/]*$/i;

const IMPORT = /\b(import|require|include(_str|_bytes)?|embed)\b/;

/** Finds source files that the snapshot lacks. Those that git would commit go in `capture`; ignored ones become findings. */
export async function sourceLeftOut(
  input: GateInput,
  repo: Repo,
  { before, worked, ownership }: { before: Snapshot; worked: Change[]; ownership: Ownership },
): Promise<{ capture: string[]; findings: Finding[] }> {
  const { root } = repo;
  const { takenAt = Number.POSITIVE_INFINITY } = input.base();
  const units = input.work.map(({ unit }) => unit);
  const isNamed = (path: string): boolean => isNamedBy(units, ownership.inApp(path));
  const wasWritten = (path: string): boolean => ownership.writers(path).length > 0;
  const isSourceType = (path: string): boolean => isCode(path) || DATA.test(path) || wasWritten(path);
  const files = (await input.tree.leftOut()).filter(
    (path) =>
      !before.hidden.includes(path) &&
      !input.excluded.includes(path) &&
      !['an env file', 'auth or security config'].includes(isCode(path) ? '' : (sensitivity(path) ?? '')) &&
      (isNamed(path) || (!PRIVATE_FOLDER.test(path) && (isSourceType(path) || changedAt(root, path) >= takenAt))),
  );
  if (files.length === 0) return { capture: [], findings: [] };

  const [visible, texts] = await Promise.all([listFiles(repo, before.tree), changedTexts(repo, worked)]);
  const isBuilt = builtFrom(root, visible);
  const isWorkOfAnyAge = input.base().takenAt === undefined || input.base().confidence === 'low';
  const visibleFolders = new Set(visible.map((path) => posix.dirname(path)));
  const sources = files.flatMap((path) => {
    const isChanged = changedAt(root, path) >= takenAt;
    const mentions = isChanged && !isCode(path) ? texts.flatMap((text) => newLinesNaming(text, path)) : [];
    const isUsed = isCode(path)
      ? texts.some((text) => newlyRefersTo(text, path))
      : mentions.some((line) => IMPORT.test(line));
    // Where the whole folder is ignored, a name such as local-storage.js is not the reason.
    const isPrivate = PRIVATE_NAME.test(path) && (!isUsed || visibleFolders.has(posix.dirname(path)));
    if (isPrivate && !isNamed(path)) return [];
    const isOwned = isSourceType(path) && ownership.owners(path).length > 0 && (isChanged || isWorkOfAnyAge);
    if (
      !(isNamed(path) || isUsed || isOwned || mentions.length > 0 || (isChanged && (isCode(path) || wasWritten(path))))
    )
      return [];
    if (!wasWritten(path) && isBuilt(path)) return [];
    const isNew = isWorkOfAnyAge || createdAt(root, path) >= takenAt;
    return { path, isNew, isNeeded: isNamed(path) || (isNew && (isUsed || (isOwned && isCode(path)))) };
  });

  const ignored = new Set(
    await ignoredAmong(
      root,
      sources.map(({ path }) => path),
    ),
  );
  const capture = sources
    .filter(({ path, isNew, isNeeded }) => !ignored.has(path) && (isNeeded || (isNew && wasWritten(path))))
    .map(({ path }) => path);
  const findings = sources
    .filter(({ path }) => !capture.includes(path))
    .map(({ path, isNeeded }) =>
      finding('', {
        check: 'scope',
        kind: 'ignored-source',
        blocking: isNeeded,
        // Unless the plan names the file, it may be a tool's output, so the reviewer may excuse it.
        flag: isNeeded && !isNamed(path) ? 'suspect' : undefined,
        units: ownership.charged(path),
        file: path,
        message: ignored.has(path)
          ? `${path} looks like source, but git ignores it, so it is neither reviewed nor committed; move it, or change the ignore rule (\`git check-ignore -v\` names it)`
          : `${path} looks like source, but it is left out as build output or as a file that was ignored, so it is neither reviewed nor committed; move it, or name it in the plan`,
      }),
    );
  return { capture, findings };
}

/** The lines that name the file by its folder and full name, if none did before. */
function newLinesNaming({ path: from, before, after }: FileChange, path: string): string[] {
  const name = path.split('/').slice(-2).join('/');
  if (!name.includes('/') || !isCode(from) || before?.includes(name) || !after?.includes(name)) return [];
  return after.split('\n').filter((line) => line.includes(name));
}

/** Whether the change adds an import of the path, or the like: its folder and name, with a slash, a dot or `::` between. */
function newlyRefersTo({ path: from, before, after }: FileChange, path: string): boolean {
  if (from.endsWith('.gitignore') || from.endsWith('.md')) return false;
  const parts = path.replace(/\.\w+$/, '').split('/');
  const [name = '', folder] = parts.reverse().map((part) => part.replace(/[^\w]/g, '\\$&'));
  const isEntry = folder && /^(index|__init__|mod)$/.test(name);
  const forms = [
    folder && String.raw`\b${folder}(/|\.|::|\s+import\s+)${name}\b`,
    isEntry && String.raw`[/.]${folder}['"]|\b(from|import|mod) \.*${folder}\b`,
    posix.dirname(from) === posix.dirname(path) && String.raw`(\./|\b(from|import|mod) \.?)${name}\b`,
  ].filter(Boolean);
  const pattern = new RegExp(forms.join('|'));
  return forms.length > 0 && pattern.test(after ?? '') && !pattern.test(before ?? '');
}
