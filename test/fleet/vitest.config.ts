import { defineConfig } from 'vitest/config'

// These tests need PostgreSQL and Temporal, so `npm test` leaves them out. `.ci/run fleet` installs both and runs them.
export default defineConfig({
  ssr: { resolve: { conditions: ['keel-source', 'node'] } },
  test: { include: ['test/fleet/*.fleet.ts'], testTimeout: 120_000, hookTimeout: 120_000, maxWorkers: 2 },
})
