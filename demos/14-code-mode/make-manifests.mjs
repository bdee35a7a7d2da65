// Writes the 200 package manifests that the task is about. Three of them are not under the MIT licence.
import { mkdirSync, writeFileSync } from 'node:fs'

mkdirSync('manifests', { recursive: true })
for (let n = 1; n <= 200; n++) {
  const manifest = {
    name: `package-${n}`,
    version: `1.${n}.0`,
    license: n % 60 === 0 ? 'GPL-3.0' : 'MIT',
    main: 'dist/index.js',
    scripts: { build: 'tsc', test: 'vitest run' },
  }
  writeFileSync(`manifests/${n}.json`, `${JSON.stringify(manifest, null, 2)}\n`)
}
