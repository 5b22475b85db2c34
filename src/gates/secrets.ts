import { extname } from 'node:path';
import { type Repo, treeOf } from '../git/repo.ts';
import { listChanges } from '../git/snapshots/diff.ts';
import type { Finding } from '../model/records.ts';
import { changedTexts } from './changed-texts.ts';
import { finding } from './findings.ts';
import type { FileChange } from './integrity/flag.ts';
import { Ownership } from './ownership.ts';

interface Hit {
  rule: string;
  range: readonly [number, number];
}

/** The part of secretlint's rule interface that its recommended rules use. */
interface Rule {
  meta: { id: string };
  create(context: object, options: object): { file?(source: object): unknown };
}

/** A credential that the diff adds blocks. The finding gives the place, never the value. */
export async function secretFindings(files: FileChange[], ownership: Ownership): Promise<Finding[]> {
  const written = files.filter((file) => file.after);
  if (written.length === 0) return [];
  const scan = await scanner();
  const findings = new Map<string, Finding>();
  for (const { path, after } of written) {
    const text = after as string;
    for (const { rule, range } of await scan(path, text)) {
      const value = text.slice(...range);
      // A credential that was already there, or has only moved, is not reported.
      if (files.some((file) => file.before?.includes(value))) continue;
      const line = text.slice(0, range[0]).split('\n').length;
      const message = `${path}:${line} adds a credential (${rule}); read it from the environment instead`;
      const units = ownership.charged(path);
      const found = finding(value, { check: 'secret', kind: rule, blocking: true, units, file: path, line, message });
      if (!findings.has(found.id)) findings.set(found.id, found);
    }
  }
  return [...findings.values()];
}

/** Whether the text holds a credential, new or old. */
export async function holdsCredential(path: string, text: string): Promise<boolean> {
  const scan = await scanner();
  return (await scan(path, text)).length > 0;
}

/** The credentials that a commit adds. A merge adds only what none of its parents had. */
export async function credentialsAddedBy(repo: Repo, commit: string, parents: string[]): Promise<Finding[]> {
  const nobody = new Ownership([], repo.root, repo.root);
  const sides = parents.length > 0 ? parents : [await treeOf(repo, null)];
  const changes = await Promise.all(sides.map((side) => listChanges(repo, side, commit)));
  const paths = changes.map((side) => new Set(side.map(({ path }) => path)));
  let found: Finding[] | undefined;
  for (const side of changes) {
    const own = side.filter(({ path }) => paths.every((other) => other.has(path)));
    const here = await secretFindings(await changedTexts(repo, own), nobody);
    found = here.filter(({ file, line }) => found?.some((one) => one.file === file && one.line === line) ?? true);
  }
  return found ?? [];
}

/**
 * Runs secretlint's rules without its core, which would quote the secret in its messages,
 * obey a `secretlint-disable` in the scanned text, and slow down with every file.
 */
async function scanner(): Promise<(path: string, text: string) => Promise<Hit[]>> {
  const { rules } = await import('@secretlint/secretlint-rule-preset-recommend');
  let hits: Hit[] = [];
  const handlers = (rules as unknown as Rule[])
    .filter((rule) => !rule.meta.id.endsWith('filter-comments'))
    .map((rule) => {
      const context = {
        sharedOptions: {},
        createTranslator: () => (id: string) => id,
        report({ message, range }: { message: string; range: Hit['range'] }): void {
          if (message !== 'AWSAccountID') hits.push({ rule: rule.meta.id.replace(/.*-rule-/, ''), range });
        },
      };
      return rule.create(context, { enableIDScanRule: true });
    });
  return async (filePath, content) => {
    hits = [];
    // The rule for .p12 files reads from disk, and those are binary anyway.
    const ext = extname(filePath).replace('.p12', '');
    const source = { content, ext, filePath };
    for (const handler of handlers) await handler.file?.(source);
    return hits;
  };
}
