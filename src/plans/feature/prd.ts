import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { isFolder } from '../../project/folders.ts';
import { collecting } from '../../system/errors.ts';
import { isInside } from '../../system/files.ts';
import { oneLine } from '../../system/text.ts';
import { namesInOrder } from '../ids.ts';
import { bareText } from '../inline.ts';
import type { Block } from '../markdown.ts';
import type { Feature } from './feature.ts';
import { idNumber } from './names.ts';
import { blocksUnder, readOutline, type Section, slug } from './outline.ts';

const SUMMARY_LENGTH = 600;

/** The PRD that the progress file names, else the nearest `PRD*.md` between the feature and the root. */
export function findPrd(
  folder: string,
  root: string,
  progressPath: string | null,
  prdPath: string | null,
): string | null {
  const isFile = (path: string): boolean => existsSync(path) && !isFolder(path);
  const bases = progressPath ? [root, dirname(progressPath), dirname(dirname(progressPath))] : [root];
  // A child app's progress file means the app's own docs/PRD.md, even where the root has one too.
  if (progressPath && isInside(root, bases[2] as string)) bases.unshift(bases[2] as string);
  const named = prdPath ? bases.map((base) => resolve(base, prdPath.replaceAll('\\', '/'))).find(isFile) : undefined;
  if (named) return named;
  const places = [resolve(folder)];
  for (let at = dirname(resolve(folder)); isInside(root, at) && !places.includes(at); at = dirname(at)) places.push(at);
  const near = [...places, resolve(root, 'docs')].flatMap((place) => {
    const names = namesInOrder(place).filter((name) => /^prd.*\.md$/i.test(name));
    return names.toSorted((a, b) => a.length - b.length).map((name) => join(place, name));
  });
  return near.find(isFile) ?? null;
}

/** The opening of the PRD's section on this feature, as plain text. */
export function prdSummary(prd: string | null, feature: Feature): string | null {
  if (!prd) return null;
  const outline = collecting([], () => readOutline(prd));
  if (!outline) return null;
  const number = idNumber(feature.id);
  const byId = outline.sections.filter(({ name }) => {
    const ids = name.match(/\bF-?\d+\b/gi) ?? [];
    return number !== null && ids.length > 0 && idNumber(ids[0] as string) === number;
  });
  const byTitle = outline.sections.filter(({ name }) => slug(name).replace(/^(?:\d+-)+/, '') === slug(feature.title));
  // A PRD may head its stories and its criteria with the feature's name too, and those make a poor summary.
  const isList = ({ above }: Section): boolean =>
    above.some(({ name }) => /stories|histórias|criteri|critéri/i.test(name));
  const sections = (byId.length > 0 ? byId : byTitle).toSorted((a, b) => Number(isList(a)) - Number(isList(b)));
  return sections.map((section) => summaryOf(blocksUnder(outline, section))).find(Boolean) ?? null;
}

function summaryOf(blocks: Block[]): string {
  const prose = blocks.filter(({ kind, text }) => (kind === 'paragraph' || kind === 'item') && !text.startsWith('|'));
  const texts = prose.map((block) => bareText(block.text).replace(/^\[[ xX]\] /, '')).filter(Boolean);
  const whole = texts.map((text) => (/[.!?:;]$/.test(text) ? text : `${text}.`)).join(' ');
  const clipped = oneLine(whole, SUMMARY_LENGTH);
  const lastSentence = clipped.lastIndexOf('. ');
  return whole.length > SUMMARY_LENGTH && lastSentence > SUMMARY_LENGTH / 3
    ? clipped.slice(0, lastSentence + 1)
    : clipped;
}
