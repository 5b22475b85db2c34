import type { FileChange, Flag } from '../flag.ts';

export const SNAPSHOT =
  /\.(snap|ambr|golden|snapshot)$|\.(approved|verified)\.\w+$|(^|\/)(__snapshots__|[^/]+-snapshots)\//;
const MANY = 5;

/** One flag when many stored snapshots changed. Added and removed ones are not counted. */
export function snapshotFlags(files: FileChange[]): Flag[] {
  const counts = files.map(({ path, before, after }) => {
    const now = entries(after);
    return { path, count: [...entries(before)].filter(([name, text]) => (now.get(name) ?? text) !== text).length };
  });
  const total = counts.reduce((sum, { count }) => sum + count, 0);
  const touched = counts.filter(({ count }) => count > 0);
  if (total < MANY || !touched[0]) return [];
  const message = `${total} snapshots were regenerated${touched.length > 1 ? `, in this and ${touched.length - 1} more files` : ''}`;
  return [{ level: 'suspect', kind: 'snapshots-regenerated', file: touched[0].path, key: 'snapshots', message }];
}

function entries(text: string | null): Map<string, string> {
  if (text === null) return new Map();
  const [head = '', ...parts] = text.replaceAll('\r', '').split(/^(exports\[`.*`\] =|# name: .*)/m);
  if (parts.length === 0) return new Map([['', head.trim()]]);
  return new Map(
    parts.flatMap((part, at): [string, string][] => (at % 2 ? [] : [[part, parts[at + 1]?.trim() ?? '']])),
  );
}
