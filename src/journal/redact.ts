import { mask } from '../system/mask.ts';

/** Ids, paths and digests are never masked, since a resume needs their exact values. */
const EXACT = new Set(
  'type kind run ts wave job call key id unit units affected base guarded tree start path root treeRoot cwd dir log file files screenshots branch commit head from to changed wrote hidden nested ignoreRules leftovers buildFiles ref paths conversation commands journal uncommitted'.split(
    ' ',
  ),
);

/** A copy of an event with secrets masked in all of its prose. */
export function redact<T>(value: T, key = ''): T {
  if (typeof value === 'string') return (EXACT.has(key) ? value : mask(value)) as T;
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => redact(item, key)) as T;
  if (EXACT.has(key) && key !== 'units') return value;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, redact(item, name)])) as T;
}
