// Writes phase-run.schema.json and docs/reference/commands.md from the code. `npm run generate`
import { writeFileSync } from 'node:fs';
import { bundle } from '../bench/support.mjs';

const { configJsonSchema, reference } = await import(await bundle(['src/project/schema.ts', '.ci/reference.mjs']));
writeFileSync(new URL('../phase-run.schema.json', import.meta.url), `${JSON.stringify(configJsonSchema(), null, 2)}\n`);
writeFileSync(new URL('../docs/reference/commands.md', import.meta.url), reference());
