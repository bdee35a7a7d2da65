import { defineConfig } from 'vitest/config'

// These checks install from the npm registry and take minutes, so `npm test` leaves them out.
export default defineConfig({
  test: {
    include: ['test/release/*.check.ts'],
    testTimeout: 900_000,
    hookTimeout: 900_000,
    fileParallelism: false,
    reporters: ['verbose'],
  },
})
