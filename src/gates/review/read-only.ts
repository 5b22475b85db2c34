import { lstatSync } from 'node:fs';
import { diskPath } from '../../git/run/names.ts';
import type { Snapshot } from '../../git/snapshots/work-tree.ts';
import { unique } from '../../system/text.ts';
import { GateAgentFailed, type GateInput } from '../gate.ts';

const LOOKS = { review: 'review', evaluate: 'evaluation', 'wave-test': 'test' };

/**
 * Voids a judge's verdict if any path moved under it, which ends the gate. A gate that allows a second look
 * says which `look` this was, and goes on after the first.
 */
export function voidIfMoved(
  input: GateInput,
  role: keyof typeof LOOKS,
  paths: string[],
  look?: 'first' | 'second',
): void {
  if (paths.length === 0) return;
  input.emit({ type: 'notice', notice: { kind: 'review-void', paths } });
  if (look === 'first') return;
  const during = look ? `two ${LOOKS[role]}s in a row, so both are` : `the ${LOOKS[role]}, so its verdict is`;
  throw new GateAgentFailed(role, {
    kind: 'void',
    detail: `The tree changed during ${during} void: ${paths.join(', ')}`,
  });
}

/** Tells whether the tree stayed still while an agent that may not write looked at it. */
export class ReadOnlyCheck {
  private readonly input: GateInput;
  /** Files that changed under an earlier look. Writing the same bytes again shows only in their times. */
  private watched = new Map<string, bigint | undefined>();

  constructor(input: GateInput) {
    this.input = input;
  }

  /** Call it just before the agent starts. */
  mark(): void {
    for (const path of this.watched.keys()) this.watched.set(path, this.timeOf(path));
  }

  async changedSince(before: Snapshot): Promise<string[]> {
    const { tree, excluded } = this.input;
    const tampered = (await this.input.guard()).flatMap((item) => item.file ?? []);
    const after = await tree.snapshot(this.input.base());
    const paths = unique([
      ...(await tree.changes(before.tree, after.tree))
        .map(({ path }) => path)
        .filter((path) => !excluded.includes(path)),
      ...[...after.hidden, ...after.nested].filter((path) => ![...before.hidden, ...before.nested].includes(path)),
      ...[...this.watched].filter(([path, time]) => this.timeOf(path) !== time).map(([path]) => path),
      ...tampered,
    ]);
    this.watched = new Map(paths.map((path) => [path, undefined]));
    return paths;
  }

  private timeOf(path: string): bigint | undefined {
    return lstatSync(diskPath(this.input.tree.root, path), { bigint: true, throwIfNoEntry: false })?.mtimeNs;
  }
}
