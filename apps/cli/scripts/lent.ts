// Upstream's installation lets plugins import its own zod, and the schemas of storage domains are zod's.
// A plugin that brings none gets this copy.
import { join } from 'node:path'
import { build, type BuildOptions, type Metafile } from 'esbuild'
import { DIST, PACKAGES } from './packages.ts'

const FILE = 'lent/zod.js'

/** Entries for the installation's table of files. */
export const LENT_FILES: [name: string, file: string][] = [
  ['@dsh-keel/dsh/lent/zod', FILE],
  ['@dsh-keel/dsh/lent/zod/v4', FILE],
]

export async function buildLent(options: BuildOptions): Promise<Metafile> {
  const { dir } = PACKAGES.find(({ manifest }) => manifest.name === '@dsh-keel/dsh-storage')!
  const stdin = { contents: "export * from 'zod'; export { default } from 'zod'", resolveDir: dir }
  const output = { format: 'esm', outfile: join(DIST, FILE), minifyWhitespace: true, lineLimit: 500 } as const
  return (await build({ ...options, ...output, stdin, metafile: true })).metafile
}
