import { defineConfig } from 'vitest/config'

// These checks need llama.cpp's server, so `npm test` leaves them out. `.ci/run llama` installs it and runs them.
export default defineConfig({
  ssr: { resolve: { conditions: ['keel-source', 'node'] } },
  test: { include: ['test/llama/*.check.ts'], testTimeout: 120_000, hookTimeout: 120_000, reporters: ['verbose'] },
})
