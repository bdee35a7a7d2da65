// Upstream's installation lets plugins import its own libraries. The schemas of storage domains are zod's, and skill
// bundles read front matter with yaml. A plugin that brings no copy of those two gets the one built here.
import { join } from 'node:path'
import { build, type BuildOptions, type Metafile } from 'esbuild'
import { DIST, PACKAGES } from './packages.ts'

/** Each library, with a package that depends on it. */
const LIBRARIES = { zod: '@dsh-keel/dsh-storage', yaml: '@dsh-keel/dsh-skill' }

const fileOf = (library: string): string => `fallback/${library}.js`

/** Entries for the installation's table of files. */
export const FALLBACK_FILES: [name: string, file: string][] = [
  ['@dsh-keel/dsh/fallback/zod', fileOf('zod')],
  ['@dsh-keel/dsh/fallback/zod/v4', fileOf('zod')],
  ['@dsh-keel/dsh/fallback/yaml', fileOf('yaml')],
]

export function buildFallbacks(options: BuildOptions): Promise<Metafile[]> {
  const builds = Object.entries(LIBRARIES).map(async ([library, user]) => {
    const { dir } = PACKAGES.find(({ manifest }) => manifest.name === user)!
    const stdin = { contents: `export * from '${library}'; export { default } from '${library}'`, resolveDir: dir }
    // For Node, yaml offers only CommonJS, whose names `export *` cannot list.
    const output = { format: 'esm', platform: 'neutral', minifyWhitespace: true, lineLimit: 500 } as const
    return (await build({ ...options, ...output, stdin, outfile: join(DIST, fileOf(library)), metafile: true }))
      .metafile
  })
  return Promise.all(builds)
}
