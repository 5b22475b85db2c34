import { defineConfig } from 'vitest/config';
import { SlowFirst } from './test/support/order.ts';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['**/node_modules/**'],
    globalSetup: ['test/support/build.ts'],
    testTimeout: 120_000,
    hookTimeout: 300_000,
    // Many tests wait for a timer or a server, so it takes four files at once to keep two cores busy.
    maxWorkers: 4,
    isolate: false,
    setupFiles: ['test/support/fresh-file.ts'],
    sequence: { sequencer: SlowFirst },
  },
});
