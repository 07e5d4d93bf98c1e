import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    globalSetup: 'test/support/global-setup.ts',
    // Each end-to-end file runs an API server of its own, so few can run at once. They also wait
    // out timeouts and leases, so it takes three to keep two cores busy.
    maxWorkers: 3,
    // These only end a test that hangs: speed is the benchmark's business.
    testTimeout: 360_000,
    hookTimeout: 360_000,
    expect: { poll: { timeout: 150_000, interval: 100 } },
  },
});
