import { availableParallelism } from 'node:os'
import { defineConfig } from 'vitest/config'

// The `keel-source` export condition makes in-process tests run on the sources.
// Tests that start `dsh` run the built CLI.
export default defineConfig({
  ssr: { resolve: { conditions: ['keel-source', 'node'] } },
  test: {
    include: ['{packages,apps}/*/test/**/*.test.ts', 'test/**/*.test.ts'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Many tests mostly wait for a process or a browser.
    maxWorkers: availableParallelism() + 1,
  },
})
