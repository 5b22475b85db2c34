import { isAbsolute } from 'node:path';
import * as z from 'zod';
import { configSchema } from '../../../project/schema.ts';
import { PROTOCOL_VERSION } from '../../../remote/protocol.ts';
import type { TaskRequest } from '../messages.ts';

const objectId = z.string().regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/);
const folder = z.string().refine(isAbsolute);
/** These become the names of folders and files, so none may lead outside. */
const inside = z.string().refine((path) => !isAbsolute(path) && !path.split('/').includes('..'));

const work = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('job'),
    spec: z.object({
      isolated: z.object({}),
      plan: z.object({ path: inside }),
      units: z.array(z.object({ id: z.string(), detailFile: inside.optional() })).length(1),
      gates: z.array(z.object({ kind: z.enum(['verify', 'wave-test']) })),
    }),
  }),
  z.object({ kind: z.literal('check'), check: z.object({ commands: z.array(z.string()), folder: inside }) }),
]);

const requestSchema = z.object({
  version: z.literal(PROTOCOL_VERSION),
  run: inside,
  job: inside.optional(),
  folders: z.object({ store: folder, checkout: folder, workspace: folder.optional() }),
  project: z.object({ workspaceRoot: folder, appRoot: folder, config: configSchema }),
  settings: z.object({ maxAttempts: z.number(), timeoutMs: z.number(), checkTimeoutMs: z.number() }),
  agents: z.record(z.string(), z.string().optional()),
  state: z.object({ jobs: z.map(z.string(), z.object({})) }),
  head: objectId,
  tree: objectId,
  work,
});

/** Throws unless this has the shape of a request. */
export function checkRequest(message: unknown): TaskRequest {
  const { error } = requestSchema.safeParse(message);
  if (error) throw new Error(z.prettifyError(error));
  return message as TaskRequest;
}
