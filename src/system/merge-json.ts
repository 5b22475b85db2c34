import { getNodeValue, type Node, parseTree } from 'jsonc-parser';
import { parseJson } from './json.ts';

/** A value, and the text of the document that it is in. */
interface Value {
  node: Node;
  text: string;
}

interface Property {
  value: Value;
  /** The white space before it. */
  gap: string;
  /** Its key and colon, as written. */
  head: string;
}

const CONFLICT = Symbol('conflict');

/**
 * Merges two edits of a JSON document key by key, keeping the text of what it takes from each. An array is one value.
 * Null if both changed the same key differently, or if a side is not JSON.
 */
export function mergeJson(base: string, ours: string, theirs: string): string | null {
  if ([base, ours, theirs].some((text) => parseJson(text) === undefined)) return null;
  const root = (text: string): Value => ({ node: parseTree(text) as Node, text });
  const own = root(ours);
  const merged = mergeValues(root(base), own, root(theirs));
  return typeof merged === 'string' ? ours.slice(0, own.node.offset) + merged + ours.slice(endOf(own.node)) : null;
}

/** Undefined stands for a key that is not there. */
function mergeValues(base?: Value, ours?: Value, theirs?: Value): string | undefined | typeof CONFLICT {
  const [was, left, right] = [base, ours, theirs].map((value) => value && JSON.stringify(getNodeValue(value.node)));
  if (left === right || was === right) return ours && textOf(ours);
  if (was === left) return theirs && textOf(theirs);
  if (!ours || !theirs || [base, ours, theirs].some((value) => value && value.node.type !== 'object')) return CONFLICT;
  return mergeObjects(base, ours, theirs);
}

function mergeObjects(base: Value | undefined, ours: Value, theirs: Value): string | typeof CONFLICT {
  const [was, left, right] = [propertiesOf(base), propertiesOf(ours), propertiesOf(theirs)];
  const layout = textOf(left.size > 0 ? ours : theirs);
  const parts: string[] = [];
  for (const key of mergeKeys([...left.keys()], [...right.keys()])) {
    const merged = mergeValues(was.get(key)?.value, left.get(key)?.value, right.get(key)?.value);
    if (merged === CONFLICT) return CONFLICT;
    const { gap, head } = (left.get(key) ?? right.get(key)) as Property;
    if (merged !== undefined) parts.push(gap + head + merged);
  }
  return parts.length > 0 ? `{${parts.join(',')}${spaceAtEnd(layout.slice(0, -1))}}` : '{}';
}

/** Sorted keys stay sorted, as package managers keep them. Otherwise a new key follows the one that it followed. */
function mergeKeys(ours: string[], theirs: string[]): string[] {
  const compare = (a: string, b: string): number => a.localeCompare(b, 'en');
  const isSorted = (keys: string[]): boolean => keys.toSorted(compare).every((key, at) => key === keys[at]);
  const keys = [...ours];
  for (const [at, key] of theirs.entries())
    if (!keys.includes(key)) keys.splice(keys.indexOf(theirs[at - 1] as string) + 1, 0, key);
  return isSorted(ours) && isSorted(theirs) ? keys.sort(compare) : keys;
}

function propertiesOf(object?: Value): Map<string, Property> {
  const { node, text = '' } = object ?? {};
  return new Map(
    (node?.children ?? []).map(({ children, offset }) => {
      const [key, value] = children as [Node, Node];
      const [gap, head] = [spaceAtEnd(text.slice(0, offset)), text.slice(offset, value.offset)];
      return [key.value, { value: { node: value, text }, gap, head }];
    }),
  );
}

function spaceAtEnd(text: string): string {
  return text.slice(text.trimEnd().length);
}

function textOf({ node, text }: Value): string {
  return text.slice(node.offset, endOf(node));
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}
