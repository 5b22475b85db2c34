import { namesIn } from '../project/folders.ts';

/** Orders ids part by part, so that 1.2 comes before 1.10 and 1.5 before 1.5b. */
export function compareIds(a: string, b: string): number {
  const [left, right] = [parts(a), parts(b)];
  for (const [index, x] of left.entries()) {
    const y = right[index];
    if (y === undefined) return 1;
    if (x === y) continue;
    if (/^\d/.test(x) && /^\d/.test(y) && x.length !== y.length) return x.length - y.length;
    return x < y ? -1 : 1;
  }
  return left.length - right.length;
}

/** The names in a folder, with 2 before 10. */
export function namesInOrder(folder: string): string[] {
  return namesIn(folder).sort(compareIds);
}

/** One spelling for an id: lower case, and no zeros in front of a number. */
export function normalizeId(id: string): string {
  return id
    .trim()
    .toLowerCase()
    .replace(/(?<!\d)0+(?=\d)/g, '');
}

function parts(id: string): string[] {
  return normalizeId(id).match(/\d+|[^\d]+/g) ?? [];
}
