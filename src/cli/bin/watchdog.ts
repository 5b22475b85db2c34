// Not a command for people: it ends the calls that were running when phase-run was killed.
import { text } from 'node:stream/consumers';
import type { Family } from '../../system/process/family.ts';
import { endFamily } from '../../system/process/terminate.ts';

const GRACE_MS = 2000;

void text(process.stdin).then((input) =>
  Promise.all((JSON.parse(input) as Family[]).map((family) => endFamily(family, { current: true }, GRACE_MS))),
);
