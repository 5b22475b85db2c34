/** The esbuild options for any bundle of src/: the CLI's, a test's or a benchmark's. */
export const bundling = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  format: 'esm',
  // Each lazy import becomes its own chunk, so a command loads only the libraries that it uses.
  splitting: true,
  chunkNames: 'chunks/[name]-[hash]',
  // Playwright finds its own files at run time, and is the package's one dependency. Temporal is optional.
  external: ['playwright-core', '@temporalio/*'],
  // Its default entry is UMD, whose imports a bundler cannot follow.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
  // The CommonJS libraries in the bundle call require(), which an ES module lacks.
  banner: {
    js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
  },
};
