// A worker thread cannot reach the bundle's libraries, so each worker's file gets its own copy of those that it needs.
import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { build, type BuildOptions, type Metafile } from 'esbuild'
import { DIST, PACKAGES } from './packages.ts'

/** Replaces the copies of the `assets/*.worker.cjs` files, so it must run after the assets have been copied. */
export async function buildWorkers(options: BuildOptions): Promise<Metafile> {
  const entryPoints = PACKAGES.flatMap(({ dir, outDir }) => {
    const assets = join(dir, 'assets')
    const workers = existsSync(assets) ? readdirSync(assets).filter((name) => name.endsWith('.worker.cjs')) : []
    return workers.map((name) => ({ in: join(assets, name), out: `${outDir}/assets/${name.replace(/\.cjs$/, '')}` }))
  })
  const { metafile } = await build({
    ...options,
    entryPoints,
    // The workers use `require`, so they must get each library's CommonJS build.
    mainFields: ['main'],
    outdir: DIST,
    outExtension: { '.js': '.cjs' },
    minifyWhitespace: true,
    lineLimit: 500,
    metafile: true,
  })
  return metafile
}
