import { defineConfig } from 'vitest/config';

const conditions = ['@tepui/source'];

export default defineConfig({
  resolve: { conditions },
  ssr: { resolve: { conditions } },
  test: {
    include: ['{packages/*,tools}/src/**/*.test.ts'],
    // No package has global state, so test files can share their loaded modules.
    isolate: false,
    testTimeout: 60_000,
  },
});
