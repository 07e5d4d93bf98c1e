import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    globalSetup: 'test/support/global-setup.ts',
    // Each end-to-end file runs an API server of its own.
    maxWorkers: 2,
    // These only end a test that hangs: speed is the benchmark's business.
    testTimeout: 360_000,
    hookTimeout: 360_000,
    expect: { poll: { timeout: 150_000, interval: 100 } },
  },
});
