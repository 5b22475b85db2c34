// Writes phase-run.schema.json from the config's zod schema. `node .ci/schema.mjs`
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const { outputFiles } = await build({
  entryPoints: [fileURLToPath(new URL('../src/project/schema.ts', import.meta.url))],
  bundle: true,
  format: 'esm',
  platform: 'node',
  write: false,
});
const source = Buffer.from(outputFiles[0].contents).toString('base64');
const { configJsonSchema } = await import(`data:text/javascript;base64,${source}`);
writeFileSync(new URL('../phase-run.schema.json', import.meta.url), `${JSON.stringify(configJsonSchema(), null, 2)}\n`);
