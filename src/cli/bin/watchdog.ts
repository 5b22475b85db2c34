// An internal program. It ends the calls that were running when phase-run was killed.
import { text } from 'node:stream/consumers';
import type { ProcessTree } from '../../system/process/process-tree.ts';
import { endProcessTree } from '../../system/process/terminate.ts';

const GRACE_MS = 2000;

void text(process.stdin).then((input) =>
  Promise.all((JSON.parse(input) as ProcessTree[]).map((tree) => endProcessTree(tree, { current: true }, GRACE_MS))),
);
