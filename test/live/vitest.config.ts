import { defineConfig } from 'vitest/config'

// These checks call hosted services and cost money, so only `npm run test:live` runs them.
export default defineConfig({
  ssr: { resolve: { conditions: ['keel-source', 'node'] } },
  test: { include: ['test/live/*.check.ts'], testTimeout: 300_000, hookTimeout: 300_000, reporters: ['verbose'] },
})
