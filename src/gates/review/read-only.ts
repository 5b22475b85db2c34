import { lstatSync } from 'node:fs';
import { diskPath } from '../../git/run/names.ts';
import type { Snapshot } from '../../git/snapshots/work-tree.ts';
import { unique } from '../../system/text.ts';
import { GateAgentFailed, type GateInput } from '../gate.ts';

const ACTIVITY = { review: 'review', evaluate: 'evaluation', 'wave-test': 'test' };

/**
 * Throws if `paths` changed while a gate's agent was judging, since its verdict is then about another tree.
 * A gate that may try twice passes `attempt`: the first only emits a notice.
 */
export function voidIfTreeChanged(
  input: GateInput,
  role: keyof typeof ACTIVITY,
  paths: string[],
  attempt?: 'first' | 'second',
): void {
  if (paths.length === 0) return;
  input.emit({ type: 'notice', notice: { kind: 'review-void', paths } });
  if (attempt === 'first') return;
  const during = attempt ? `two ${ACTIVITY[role]}s in a row, so both are` : `the ${ACTIVITY[role]}, so its verdict is`;
  throw new GateAgentFailed(role, {
    kind: 'void',
    detail: `The tree changed during ${during} void: ${paths.join(', ')}`,
  });
}

/** Detects changes to the tree while a read-only agent runs. */
export class ReadOnlyCheck {
  private readonly input: GateInput;
  /** Files that changed during an earlier review, with their mtimes, which reveal a rewrite with the same content. */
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
