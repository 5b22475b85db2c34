import { basename } from 'node:path';
import { type Outline, slug } from './outline.ts';

const FOLDER_ID = /^f-?(\d+)(?![a-z\d])[-_. ]*/i;
const KIND =
  '(?:(?:behaviou?r(?:al)?|feature|technical|implementation|acceptance) )*(?:contract|plan|spec|specification)|' +
  'contrato(?: de comportamento)?|plano(?: de implementação)?|especificação(?: técnica)?';
const KIND_FIRST = new RegExp(`^(?:${KIND})(?:\\s*:\\s*|\\s+(?:[–—-]|for)\\s+|$)`, 'i');
const KIND_LAST = new RegExp(
  `(?:\\s*:|\\s[–—-])\\s*(?:${KIND})$|\\s(?:implementation plan|technical specification)$`,
  'i',
);

/** The id that a folder's name begins with, such as `F03`. */
export function idOfFolder(folder: string): string | null {
  const digits = FOLDER_ID.exec(basename(folder))?.[1];
  return digits ? `F${digits}` : null;
}

/** The number in `F03`, `f3` or `3`. */
export function idNumber(id: string): number | null {
  const digits = /^(?:f-?)?(\d+)$/i.exec(id.trim())?.[1];
  return digits ? Number(digits) : null;
}

export function featureId(folder: string, documents: Outline[]): string {
  const inTitle = documents.map((document) => /\bF\d+\b/.exec(headline(document))?.[0]).find(Boolean);
  const ascii = slug(basename(folder)).replace(/[^a-z\d]+/g, '-');
  return idOfFolder(folder) ?? inTitle ?? (ascii.replace(/^-|-$/g, '') || 'feature');
}

export function featureTitle(folder: string, id: string, documents: Outline[]): string {
  const number = idNumber(id);
  const ownId = `(?:feature )?F-?0*${number}\\b`;
  const idAround = new RegExp(`^[[(]?${ownId}[\\])]?[\\s:.–—-]*|\\s*[[(]${ownId}[\\])]$|\\s[–—-]\\s${ownId}$`, 'gi');
  const titles = documents.map((document) =>
    headline(document)
      .replace(idAround, '')
      .replace(KIND_FIRST, '')
      .replace(KIND_LAST, '')
      .replace(idAround, '')
      .trim(),
  );
  const words = basename(folder)
    .replace(FOLDER_ID, '')
    .split(/[-_\s]+/);
  const fromFolder = words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join(' ');
  return titles.find(Boolean) ?? (fromFolder.trim() || id);
}

function headline({ sections: [first] }: Outline): string {
  return first?.heading.level === 1 && !/^(?:phase|stage|fase)\s*\d/i.test(first.name) ? first.name : '';
}

/** A gate's name, from its label or else its command. It goes into statuses such as `fail-gate-<name>`. */
export function gateName(text: string): string {
  return slug(text).slice(0, 40).replace(/-$/, '') || 'gate';
}
