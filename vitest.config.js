import { defineConfig } from 'vitest/config';

const conditions = ['@tepui/source'];

export default defineConfig({
  resolve: { conditions },
  ssr: { resolve: { conditions } },
  test: {
    include: ['{packages/*,tools}/src/**/*.test.ts'],
    // No package has global state, so test files can share their loaded modules.
    isolate: false,
    // By default one core is left idle, which is half of a small machine.
    maxWorkers: '100%',
    testTimeout: 60_000,
  },
});
